// Cells that were not recorded are filled by stochastic expectation-maximisation (Celeux and
// Diebolt, 1985): each is drawn from what a model says of it, given the rest of its order, and the
// model is learnt again. The first model is kinds of customer without a net, which need no whole
// order. Drawing, and not taking the likeliest value, keeps the shares true.
#pragma once

#include "conet/learn.hpp"

namespace conet::learn {

/// Merged.
Table fill_unrecorded(const Table& history, const LearnOptions& options, const Monitor& monitor);

}  // namespace conet::learn
