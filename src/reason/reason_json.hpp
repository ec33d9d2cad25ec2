// The results of `check` and `compare` as JSON, for every front end.
#pragma once

#include "base/json_fwd.hpp"
#include "conet/check.hpp"
#include "conet/dominance.hpp"

namespace conet {

Json check_json(const NetCheck& check, const AnyNet& net);
Json comparison_json(const Comparison& comparison, const Schema& schema);

}  // namespace conet
