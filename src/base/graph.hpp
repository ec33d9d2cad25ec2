#pragma once

#include <vector>

#include "conet/ids.hpp"

namespace conet {

/// The strongly connected components of the graph given by each attribute's parents. A component
/// comes after those that hold its parents, and its members are sorted.
std::vector<std::vector<AttributeId>> components_in_order(
    const std::vector<std::vector<AttributeId>>& parents);

}  // namespace conet
