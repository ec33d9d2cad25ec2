// What the steps of one `learn` share: the history, the options, and what has been chosen so far.
#pragma once

#include <cmath>
#include <functional>

#include "conet/learn.hpp"
#include "learn/shares/net_order.hpp"
#include "learn/shares/weighted_history.hpp"

namespace conet::learn {

/// An even sample that is small enough to fit kinds on.
Counts thin_for_kinds(const Counts& counts, const Schema& schema, const LearnOptions& options);

class Training {
 public:
  /// All three must outlive it. `table` has a value in every cell.
  Training(const Table& table, const LearnOptions& learn_options, const Monitor& its_monitor);

  using CountsFor = std::function<Counts(HalfLife)>;

  /// A source for each attribute, over the orders under its half-life.
  TreeSources sources(const CountsFor& counts_for, bool is_searched = false);
  /// The same over samples that are small enough to grow trees on.
  TreeSources samples(const CountsFor& counts_for, bool is_searched = false);

  const LearnOptions& options;
  const Monitor& monitor;
  const WeightedHistory history;
  /// For one search over orders.
  const Work budget;
  WorkMeter meter;
  /// What suits whole products best, and each attribute.
  HalfLife half_life = HUGE_VAL;
  std::vector<HalfLife> half_lives;
  /// Of the shown net.
  AttributeOrder order;
  /// Empty unless the table is very wide.
  Candidates candidates;
};

}  // namespace conet::learn
