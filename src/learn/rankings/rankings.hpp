// Learners for the paper's other two models. docs/toolkit.md has their methods.
#pragma once

#include "conet/cp_net.hpp"
#include "conet/learn.hpp"
#include "conet/lp_tree.hpp"

namespace conet::learn {

/// Orders each rule's values by their shares, and joins the cases that then agree.
CpNet learn_cp_net(const CoNet& learnt);

/// A tree in which the history's products have a low mean rank. Open cells count for nothing.
/// Contexts come first, and then `options.order`; with `options.separable`, the tree is linear.
LpTree learn_lp_tree(const Table& history, const LearnOptions& options, const Monitor& monitor);

}  // namespace conet::learn
