// How far the take rates of a coming period may lie from the model's, besides the chance of its own
// orders. Both the model's few orders and changes of taste add to that, each as a share of p(1 −
// p).
#pragma once

#include "conet/model.hpp"

namespace conet {

/// By attribute. `share` is that of the history's orders which have the question's choices.
std::vector<double> model_spreads(const Recommender& recommender, double share);

}  // namespace conet
