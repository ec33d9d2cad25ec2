// Which choices made a value likely. Dropping one choice at a time would blame neither of two that
// say the same, such as `line = cargo` and `child_seat = yes` for the big rack. So the choices that
// the value can do without are dropped for good, weakest first, and only the rest are weighed. The
// method is our own, after the deletion method for minimal conflicts.
//
// Invariant: under the choices that are kept, the value has nearly all of its probability, and its
// first place if it had that.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "conet/recommender.hpp"

namespace conet::recommend {

/// The probabilities of one attribute's values under some of the choices.
using SharesGiven = std::function<std::span<const double>(const std::vector<Choice>& choices)>;

/// `choices` are those of the other attributes.
std::vector<Influence> find_influences(const SharesGiven& shares_given,
                                       const std::vector<Choice>& choices, ValueId wanted);

/// The first of the greatest, or open_value if all are zero.
ValueId likeliest_of(std::span<const double> shares);

}  // namespace conet::recommend
