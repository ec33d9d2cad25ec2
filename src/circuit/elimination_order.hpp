// The order in which a compiler decides its variables.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/monitor.hpp"

namespace conet {

/// For each vertex of a hypergraph, its position in a minimum-degree elimination order. The last
/// ones separate the others.
std::vector<std::uint32_t> elimination_ranks(std::size_t vertices,
                                             std::vector<std::vector<std::uint32_t>> edges,
                                             const Monitor& monitor);

}  // namespace conet
