// Minima and sums over a circuit. A product costs the sum of its values' costs: its price, or the
// number of choices that it goes against.
//
//   CostPass pass(circuit);
//   if (pass.up(costs) < CostPass::infinite) pass.cheapest(product);
//   pass.down(costs, lowest);       // the cost of the cheapest product with each value
#pragma once

#include <cstdint>
#include <vector>

#include "circuit/circuit.hpp"
#include "circuit/value_table.hpp"

namespace conet {

/// Working memory: one per thread. The circuit must outlive it.
class CostPass {
 public:
  using Cost = std::int64_t;
  /// The cost of a value that is not allowed. No product's cost lies further than 2^60 from zero.
  static constexpr Cost infinite = Cost{1} << 62;

  explicit CostPass(const Circuit& circuit) : circuit_(&circuit) {}

  /// The lowest cost of a product, or `infinite`.
  Cost up(const ValueTable<Cost>& costs);

  // These follow up(), and take the same costs.

  /// By node: the lowest cost of its own attributes.
  [[nodiscard]] const std::vector<Cost>& below() const { return below_; }
  /// Writes the circuit's attributes. There must be a product.
  void cheapest(const ValueTable<Cost>& costs, RowSpan product) const;
  /// Lowers each entry of `lowest` to the cost of the cheapest product with that value.
  void down(const ValueTable<Cost>& costs, ValueTable<Cost>& lowest);

 private:
  const Circuit* circuit_;
  std::vector<Cost> below_;
  /// By node: the lowest cost of a whole product through it.
  std::vector<Cost> through_;
};

}  // namespace conet
