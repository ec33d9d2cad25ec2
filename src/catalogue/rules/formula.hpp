// Constraints of every format as one Boolean circuit over tests of attributes, in which equal parts
// are shared. The diagram's compiler and the SAT solver both start from it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "conet/schema.hpp"

namespace conet {

/// A gate's inputs have smaller ids than it has.
using GateId = std::uint32_t;

struct Circuit {
  enum class Kind : std::uint8_t { test, all, any, negation };
  struct Gate {
    Kind kind;
    /// Of a test.
    AttributeId attribute;
    std::uint32_t first;
    std::uint32_t size;
  };

  /// The sorted values that pass a test, or the inputs of another gate.
  [[nodiscard]] std::span<const std::uint32_t> operands_of(const Gate& gate) const {
    return {operands.data() + gate.first, gate.size};
  }
  /// The gates that `root` depends on, sorted, so that it comes last.
  [[nodiscard]] std::vector<GateId> cone(GateId root) const;
  /// The attributes that `root` tests, sorted.
  [[nodiscard]] std::vector<AttributeId> scope(GateId root) const;
  /// For a product that has all those attributes.
  [[nodiscard]] bool holds(GateId root, RowView product) const;

  std::vector<Gate> gates;
  std::vector<std::uint32_t> operands;
  /// The constraints: a product is buildable when all of these hold.
  std::vector<GateId> roots;
};

std::vector<std::uint32_t> to_numbers(const Circuit& circuit);
/// Throws an Error unless the numbers are a circuit over the schema.
Circuit circuit_from_numbers(std::span<const std::uint32_t> numbers, const Schema& schema);

class CircuitBuilder {
 public:
  static constexpr GateId always = 0;
  static constexpr GateId never = 1;

  CircuitBuilder();
  CircuitBuilder(const CircuitBuilder&) = delete;
  CircuitBuilder& operator=(const CircuitBuilder&) = delete;

  GateId test(AttributeId attribute, std::vector<std::uint32_t> values);
  /// A gate of any other kind.
  GateId combine(Circuit::Kind kind, std::vector<GateId> inputs);
  GateId all(std::vector<GateId> inputs) { return combine(Circuit::Kind::all, std::move(inputs)); }
  GateId any(std::vector<GateId> inputs) { return combine(Circuit::Kind::any, std::move(inputs)); }
  GateId negation(GateId input);
  GateId implies(GateId premise, GateId conclusion);
  GateId equivalent(GateId left, GateId right);
  /// The gate `root` of another circuit.
  GateId copy(const Circuit& from, GateId root);
  /// `root` with each of its tests replaced by what `replace` gives for it.
  GateId substitute(GateId root, const std::function<GateId(GateId test)>& replace);

  /// Holds when some row does. `cells` has the rows one after another, each cell a test of its
  /// column's attribute or `always`. Rows that start or end alike, with the columns taken in the
  /// order given, share gates.
  GateId table(std::span<const GateId> cells, std::span<const std::size_t> column_order);

  [[nodiscard]] const Circuit& circuit() const { return circuit_; }
  /// A copy of the circuit, with these as its constraints.
  [[nodiscard]] Circuit with_roots(std::vector<GateId> roots) const {
    return {circuit_.gates, circuit_.operands, std::move(roots)};
  }

 private:
  /// Hashes and compares gates by what they hold.
  struct ByContent {
    std::size_t operator()(GateId id) const;
    bool operator()(GateId left_id, GateId right_id) const;
    const Circuit* circuit;
  };
  struct TableView;
  GateId add(Circuit::Kind kind, AttributeId attribute, std::span<const std::uint32_t> operands);
  GateId rebuild(const Circuit& from, GateId root, const std::function<GateId(GateId)>& for_test);
  GateId merge_tests(const std::vector<GateId>& tests);
  GateId subtable(const TableView& table, std::span<std::uint32_t> rows, std::size_t depth);

  Circuit circuit_;
  std::unordered_set<GateId, ByContent, ByContent> unique_table_;
};

}  // namespace conet
