// Which workers a request waits for.
#pragma once

#include <string_view>

#include "conet/schema.hpp"

namespace conet::server {

/// Each lane has workers of its own, so that a request never waits behind a costlier kind.
enum class Lane { plain, costly, batch, wish };
inline constexpr std::size_t lane_count = 4;

Lane lane_of(std::string_view body, const Schema& schema);

}  // namespace conet::server
