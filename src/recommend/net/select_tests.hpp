// Picks the tests of a net that a circuit of a given size can afford.
#pragma once

#include "conet/monitor.hpp"
#include "recommend/net/compile_net.hpp"

namespace conet::recommend {

/// How many links the tests may add to a circuit that is run for so many vectors of kinds.
std::size_t affordable_links(const NetCompiler& compiler, std::size_t vectors);

KeptTests select_tests(NetCompiler& compiler, std::size_t added_links, const Monitor& monitor = {});

}  // namespace conet::recommend
