#pragma once

#include <cstdint>
#include <vector>

#include "recommend/net/share_tree.hpp"

namespace conet::recommend {

/// By attribute: of several that tests tie together, the one with the highest rank is decided
/// first.
std::vector<std::uint32_t> decision_ranks(const Net& net, const KeptTests& kept,
                                          const Schema& schema);

}  // namespace conet::recommend
