// Finds the attributes under whose values most of a net changes.
#pragma once

#include <span>
#include <vector>

#include "learn/counting/row_index.hpp"

namespace conet::learn {

/// Returns the few candidates that stand out, the best first. The test needs no order of the
/// attributes, so unlike the net found so far it does not mistake a switch's children for it.
std::vector<AttributeId> find_global_switches(const RowIndex& index,
                                              std::span<const AttributeId> candidates,
                                              std::span<const AttributeId> probes,
                                              WorkMeter& meter);

}  // namespace conet::learn
