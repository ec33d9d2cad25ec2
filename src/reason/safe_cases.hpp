// A quick start for the search for a witness. Where switches outside a component decide the order
// within it, the solver tends to try their combinations one by one. Facts about single values of
// single switches spare it that, and follow from each other without search.
#pragma once

#include <span>
#include <vector>

#include "reason/net_tables.hpp"

namespace conet {

/// No witness that has this choice leaves the member open.
struct SafeCase {
  AttributeId member;
  Choice choice;
};

/// Some of the cases that hold, with choices of attributes outside `component`.
std::vector<SafeCase> find_safe_cases(const NetTables& tables,
                                      std::span<const AttributeId> component);

}  // namespace conet
