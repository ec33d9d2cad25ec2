#pragma once

#include "conet/monitor.hpp"
#include "recommend/distribution.hpp"

namespace conet::recommend {

/// What the circuit is to give.
struct TakeRates {
  /// For the history's values. Only the proportions within an attribute count.
  ValueTable<double> values;
  /// By kind, or for the net alone.
  std::vector<double> kind_orders;
  /// Whether one set of buildable orders has all these rates. Otherwise they may contradict each
  /// other.
  bool is_consistent = true;
};

/// The weights of the values and of the kinds. It changes those of the model while it works.
Balance fit_take_rates(Distribution& model, const TakeRates& wanted, const Monitor& monitor);

}  // namespace conet::recommend
