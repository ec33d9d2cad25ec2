// The "recommender" section of the model file. docs/recommending.md describes it.
#pragma once

#include "base/json_fwd.hpp"
#include "conet/recommender.hpp"

namespace conet {

Json recommender_json(const Recommender& recommender);

/// Throws an Error if the section is damaged, or was learnt for other attributes or values.
Recommender read_recommender(const Json& section, const CoNet& net);

}  // namespace conet
