// A history as its distinct products, which can be counted under any weighting of its orders.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "learn/shares/tree_source.hpp"
#include "recommend/learnt.hpp"

namespace conet::learn {

using recommend::HalfLife;

class WeightedHistory {
 public:
  /// In `history`, which must outlive it, the rows of one product stand together.
  explicit WeightedHistory(const Table& history);

  [[nodiscard]] const Table& products() const { return distinct_ ? *distinct_ : history_; }
  [[nodiscard]] const Schema& schema() const { return *history_.schema; }

  /// Whether there are enough earlier and later orders to learn how fast tastes change.
  [[nodiscard]] bool has_past() const { return ends_.size() > 1; }
  /// From no forgetting at all to the fastest that leaves enough orders.
  [[nodiscard]] std::vector<HalfLife> half_lives() const;

  /// All the orders, as of the last day.
  [[nodiscard]] Counts present(HalfLife half_life) const;
  /// How many stretches at the end of the history are there to be predicted.
  [[nodiscard]] std::size_t stretches() const { return ends_.size() - 1; }
  /// The orders of one of those. The latest is the first.
  [[nodiscard]] Counts latest(std::size_t stretch = 0) const;
  /// The orders before it, as of the day before.
  [[nodiscard]] Counts past(HalfLife half_life, std::size_t stretch = 0) const;

  /// Each value's orders in up to twelve stretches of time, none with fewer than `min_orders`.
  [[nodiscard]] std::vector<recommend::Period> periods(std::uint64_t min_orders) const;

 private:
  template <typename Weigh>
  [[nodiscard]] Counts count(const Weigh& weigh_day) const;

  const Table& history_;
  std::optional<Table> distinct_;
  /// By row of a dated history.
  std::vector<std::uint32_t> product_of_;
  std::int32_t first_day_ = 0;
  std::int32_t last_day_ = 0;
  /// The last day of each stretch, and of the past before them all.
  std::vector<std::int32_t> ends_{0};
};

std::uint64_t total_of(const Counts& counts);

}  // namespace conet::learn
