#pragma once

#include <nlohmann/json_fwd.hpp>

namespace conet {

using Json = nlohmann::ordered_json;

}  // namespace conet
