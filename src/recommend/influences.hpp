#pragma once

#include "conet/recommender.hpp"
#include "recommend/value_odds.hpp"

namespace conet::recommend {

/// Advisor::influences()
std::vector<Influence> find_influences(ValueOdds& values, RowView choices, Choice wanted);

}  // namespace conet::recommend
