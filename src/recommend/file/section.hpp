// The "recommender" section of the model file. docs/recommending.md has its keys.
#pragma once

#include "base/json_fwd.hpp"
#include "conet/recommender.hpp"

namespace conet {

Json recommender_json(const Recommender& recommender);
/// Reads every version. `net` is the file's, as it stands after any edits.
Recommender read_recommender(const Json& section, const CoNet& net,
                             const Catalogue* catalogue = nullptr);

}  // namespace conet
