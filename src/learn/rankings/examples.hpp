// The orders that an LP-tree is grown on.
//
// A tree completes a half-chosen product from the root down, and gives each open attribute its best
// value. So it soon walks where no order has been: if tow bar and roof rack always sell together, a
// customer who has chosen only the rack gets to "no tow bar, but a rack". Sold products say nothing
// about that branch. Half-chosen copies of them do: each goes down the tree as that customer would,
// and still counts with the values that it really has.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/table.hpp"

namespace conet::learn {

struct Example {
  /// Whether the customer has chosen the attribute yet.
  [[nodiscard]] bool has_chosen(AttributeId attribute) const {
    return open.empty() || !open[attribute];
  }

  std::uint32_t row;
  /// In orders.
  double weight;
  /// Kept for pruning. So are the copies of a held-out order.
  bool is_held_out;
  /// By attribute, for a half-chosen copy. Empty for a sold product.
  std::vector<bool> open;
};

/// An order's copies together weigh at most this much of it.
inline constexpr double weight_of_copies = 0.75;

std::vector<Example> make_examples(const Table& history, std::uint64_t seed);

}  // namespace conet::learn
