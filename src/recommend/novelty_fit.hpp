#pragma once

#include <span>

#include "recommend/parts.hpp"

namespace conet::recommend {

/// How a held-out order ended, given some of its values.
struct Ending {
  /// How many of those values the nearest other products lack.
  std::size_t distance;
  Tally voters;
  /// The voters that agree with the order on all the other attributes.
  Tally same_ending;
  /// Binary logarithms of the mixtures' chances for the given values, and for the whole order.
  double log_start;
  double log_whole;
};

/// Makes the endings likely. `history` is the tally of all stored products.
Novelty fit_novelty(std::span<const Ending> endings, Tally history);

}  // namespace conet::recommend
