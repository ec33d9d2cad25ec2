// The search for the CO-net that describes a history in the fewest bits under the paper's code for
// the data: Tables::full and Tables::rules.
#pragma once

#include "conet/learn.hpp"

namespace conet::learn {

/// learn_net() has checked the history and the options, and limited the threads. Every cell has a
/// value.
CoNet learn_paper_net(const Table& history, const LearnOptions& options, const Monitor& monitor);

}  // namespace conet::learn
