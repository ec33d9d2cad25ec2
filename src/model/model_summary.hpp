#pragma once

#include "base/json_fwd.hpp"
#include "conet/model.hpp"

namespace conet {

/// The attributes, values, parents and rules in words. It holds nothing of the recommender, and so
/// no past product; of the counts, only each rule's total and share.
Json model_summary(const Model& model);

}  // namespace conet
