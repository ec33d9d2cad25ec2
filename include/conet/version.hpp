#pragma once

#include <string_view>

namespace conet {

std::string_view version();

}  // namespace conet
