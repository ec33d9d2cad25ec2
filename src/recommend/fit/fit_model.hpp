// Divides the work of a question between the net and the kinds. A pass costs links times vectors of
// kinds. A history with clusters is best told by a small net and many kinds, and a wide one with
// local dependencies by a large net alone. Held-out orders choose.
#pragma once

#include "recommend/kinds/fit_kinds.hpp"
#include "recommend/learnt.hpp"

namespace conet::recommend {

struct FitOptions {
  std::uint64_t seed = 0;
  std::uint64_t min_orders = 0;
  /// Multiplies the kinds, and the time of a question.
  std::size_t effort = 1;
};

/// The net with the tests that fit beside so many vectors of kinds.
Net fitting_net(const Net& net, const Schema& schema, std::size_t vectors, const Monitor& monitor);

/// Weights are by row of `products`.
struct Trial {
  const Table& products;
  /// The orders that the net has counted.
  std::vector<double> seen;
  std::vector<double> held_out;
  /// What each product weighs as a best seller. Empty without any.
  std::vector<double> own_weights;
  /// All that the net has counted, of which `seen` may be a sample.
  double net_orders;
};

/// Of the held-out orders under the net alone, in bits.
double log_likelihood(const Trial& trial, const Net& net);

/// No runs, if the net does best alone. `net` has not seen the held-out orders.
KindsPlan plan_kinds(const Trial& trial, const Net& net, const FitOptions& options,
                     const Monitor& monitor);
/// How many vectors the net must leave room for.
std::size_t vectors_of(const KindsPlan& plan, std::size_t effort = 1);

/// Once `learnt` has its net, its best sellers and its orders: adds the kinds and the balance.
void finish_fit(Learnt& learnt, const Table& products, std::span<const double> weights,
                KindsPlan plan, const Monitor& monitor);

}  // namespace conet::recommend
