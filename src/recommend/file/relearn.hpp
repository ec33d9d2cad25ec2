#pragma once

#include "recommend/learnt.hpp"

namespace conet::recommend {

/// Gives `learnt` a net, kinds and a balance. `history` has the orders that its best sellers leave,
/// and the net tests only what the rules of `shown` do.
void relearn(const Table& history, const CoNet& shown, bool tries_hubs, Learnt& learnt);

}  // namespace conet::recommend
