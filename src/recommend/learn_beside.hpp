#pragma once

#include <functional>

#include "conet/recommender.hpp"

namespace conet::recommend {

/// Recommender::learn() for a net that is still to be found. The search for a net often leaves
/// cores idle, and the mixtures do not need it, so they are fitted meanwhile.
Recommender learn_beside(const Table& history, const std::function<CoNet()>& find_net,
                         const RecommenderOptions& options, const Monitor& monitor);

}  // namespace conet::recommend
