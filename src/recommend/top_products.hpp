#pragma once

#include "conet/recommender.hpp"
#include "recommend/completer.hpp"

namespace conet::recommend {

/// Advisor::top_products()
std::vector<LikelyProduct> find_top_products(ValueOdds& values, Completer& completer,
                                             RowView choices, std::size_t count);

}  // namespace conet::recommend
