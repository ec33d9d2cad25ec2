// What the model file's section holds.
#pragma once

#include <cstdint>
#include <vector>

#include "recommend/best_sellers.hpp"
#include "recommend/kinds/kinds.hpp"
#include "recommend/periods.hpp"

namespace conet::recommend {

/// In days. An order that is this much older than the latest counts half.
using HalfLife = double;

/// A bell curve: 1/2 after one half-life, and 1/16 after two. Compared with exponential decay, it
/// keeps more of the recent orders, and less of the old ones.
inline double weight_at(double age, HalfLife half_life) {
  return std::exp2(-(age / half_life) * (age / half_life));
}

/// The weights that make a model's shares the history's take rates, under one catalogue or under
/// none. All are logarithms, and a list may be empty where its entries are not known.
struct Balance {
  /// The tests that the catalogue leaves room for.
  KeptTests kept;
  /// For each value of the history.
  std::vector<float> values;
  /// For each kind, or for the net alone: what its circuit is multiplied by.
  std::vector<float> kinds;
  /// Each best seller's weight under the whole model, and then that of the likeliest other product.
  std::vector<float> best_sellers;
};

struct Learnt {
  /// Its counts are the orders that the best sellers leave.
  Net net;
  Kinds kinds;
  SoldProducts best_sellers;
  /// The orders that the best sellers leave, weighed by their age.
  double net_orders = 0;
  Balance balance;

  double orders = 0;
  /// By attribute, and then that of whole products. None for a history without dates.
  std::vector<HalfLife> half_lives;
  /// Oldest first.
  std::vector<Period> periods;

  /// By attribute: a checksum of each learnt rule's conditions and best value. Any other rule of
  /// the shown net was written by hand.
  std::vector<std::vector<std::uint32_t>> rule_checksums;
  /// Of the whole shown net with its counts.
  std::uint32_t net_checksum = 0;
};

}  // namespace conet::recommend
