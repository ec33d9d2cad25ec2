// What is left of some gates on the way down a diagram.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "catalogue/diagram/diagram.hpp"
#include "catalogue/rules/formula.hpp"

namespace conet {

/// A residual lists what is left of the required gates together, and then of each watched gate.
/// Residuals go by numbers, and the root has the first.
class Residuals {
 public:
  /// A required gate has failed.
  static constexpr std::uint32_t broken = UINT32_MAX;
  struct Step {
    std::uint32_t residual;
    std::uint32_t event;
  };

  Residuals(const Diagram& diagram, const Formula& formula, std::span<const GateId> required,
            std::span<const GateId> watched);

  /// Once this is true, steps mean nothing.
  [[nodiscard]] bool is_too_large() const;
  void begin_level(AttributeId attribute);
  /// Along the level's edge with `value`, which leads to `child`.
  Step step(std::uint32_t from, ValueId value, Diagram::NodeId child);
  /// For each event, the watched gates that become true in it. The first is empty.
  std::vector<std::vector<GateId>> events() && { return std::move(events_.lists); }

 private:
  using List = std::vector<std::uint32_t>;
  template <typename Key, typename Item>
  using Map = std::unordered_map<Key, Item, boost::hash<Key>>;

  /// Gives equal lists one number.
  struct Numbering {
    std::uint32_t number_of(List list);
    std::vector<List> lists;
    Map<List, std::uint32_t> numbers;
  };

  void find_lookaheads(const Diagram& diagram);
  GateId residual_of(GateId gate, std::uint32_t substitution, ValueId value,
                     std::uint32_t lookahead);

  std::span<const GateId> watched_;
  FormulaBuilder gates_;
  /// Sorted.
  std::vector<GateId> tests_;
  Numbering residuals_;
  Numbering events_;
  /// A lookahead says for each test whether the paths below a node can pass it, and fail it.
  Numbering lookaheads_;
  std::vector<std::uint32_t> lookahead_of_;
  std::size_t work_ = 0;

  // The current level. A substitution is a value, where that is tested, together with the child's
  // lookahead.
  AttributeId attribute_{};
  bool is_tested_ = false;
  Map<std::pair<ValueId, std::uint32_t>, std::uint32_t> substitutions_;
  Map<std::pair<std::uint32_t, std::uint32_t>, Step> steps_;
  Map<std::pair<GateId, std::uint32_t>, GateId> gate_residuals_;
};

}  // namespace conet
