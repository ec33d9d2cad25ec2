// The net that `show` prints: for each attribute, a decision tree on those before it, grown while
// the code of the orders gets shorter by more than the tests cost.
//
// With dates, an order's weight falls with its age, to a half at the half-life. Each
// attribute gets the half-life under which the earlier orders best predict several later stretches.
#pragma once

#include "learn/shares/training.hpp"

namespace conet::learn {

/// Sets the training's half-lives and its order. Returns the orders to grow the net on.
TreeSources choose_order(Training& training);

/// With all the tests that pay, whether they compile or not.
recommend::Net learn_whole_net(Training& training);
/// As rules, with the counts of all the orders.
CoNet show_net(Training& training, recommend::Net net);

}  // namespace conet::learn
