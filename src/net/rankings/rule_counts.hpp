// What the counts of a CO-net's rules say beyond its best values.
#pragma once

#include <span>
#include <vector>

#include "conet/co_net.hpp"

namespace conet {

/// By value: the counts of all the attribute's rules together. All zero in a hand-written net.
std::vector<double> overall_counts(const CoNet& net, AttributeId attribute);

/// Every value, by its count or share. Equal ones come as they are declared.
std::vector<ValueId> commonest_first(std::span<const double> counts);

/// Every value: the rule's best one, and then the others by the rule's counts. Equal ones go by
/// `overall`, and then as they are declared.
std::vector<ValueId> rank_by_counts(const Rule& rule, std::span<const double> overall);

}  // namespace conet
