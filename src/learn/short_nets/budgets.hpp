#pragma once

#include "conet/learn.hpp"
#include "learn/ordering/order_search.hpp"

namespace conet::learn {

/// What an effort comes to for one history.
struct Budgets {
  /// The search runs on a sample of the orders where they need more entries than this.
  std::size_t sample_entries;
  OrderOptions order;
  OrderOptions switches;
};

Budgets budgets_for(const Table& history, const LearnOptions& options);

}  // namespace conet::learn
