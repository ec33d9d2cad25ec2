// What a row of a CP-net or LP-tree says: a strict order on one attribute's values. It is linear in
// the paper, and may be partial in nets that come from XML.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "conet/co_net.hpp"

namespace conet {

namespace limits {
/// In one partial order, the values that are above another. Linear orders have no such limit.
inline constexpr std::size_t partially_ordered_values = 4'096;
}  // namespace limits

struct Preference {
  ValueId better;
  ValueId worse;
  auto operator<=>(const Preference&) const = default;
};

class ValueOrder {
 public:
  /// Throws an Error unless each of the values from 0 up appears once.
  static ValueOrder linear(std::vector<ValueId> best_first);
  /// The transitive closure of `pairs`. Throws an Error if they put a value above itself.
  static ValueOrder from_pairs(std::size_t domain_size, std::span<const Preference> pairs);
  /// `best`, then the others as they are declared.
  static ValueOrder with_best(std::size_t domain_size, ValueId best);

  [[nodiscard]] std::size_t size() const { return ranking_.size(); }
  [[nodiscard]] bool is_linear() const { return below_.empty(); }
  [[nodiscard]] bool prefers(ValueId better, ValueId worse) const {
    if (is_linear()) return positions_[better] < positions_[worse];
    return ((below_[rows_[better] * row_words() + worse / 64] >> (worse % 64)) & 1U) != 0;
  }
  /// The value that is above all others, or open_value.
  [[nodiscard]] ValueId best() const;
  /// Best first. Values that the order leaves unranked come as they are declared.
  [[nodiscard]] const std::vector<ValueId>& ranking() const { return ranking_; }
  [[nodiscard]] std::size_t position(ValueId value) const { return positions_[value]; }
  /// The fewest pairs that give this order.
  [[nodiscard]] std::vector<Preference> pairs() const;
  [[nodiscard]] std::size_t memory_bytes() const;

  auto operator<=>(const ValueOrder&) const = default;

 private:
  ValueOrder() = default;
  [[nodiscard]] std::size_t row_words() const { return (size() + 63) / 64; }

  std::vector<ValueId> ranking_;
  std::vector<std::uint16_t> positions_;
  /// For a partial order, each value's row of bits: those below it. Row 0 is empty.
  std::vector<std::uint16_t> rows_;
  std::vector<std::uint64_t> below_;
};

struct OrderRule {
  When when;
  ValueOrder order;
  bool operator==(const OrderRule&) const = default;
};

}  // namespace conet
