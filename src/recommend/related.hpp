// Which attributes say most about each other one.
#pragma once

#include "conet/monitor.hpp"
#include "recommend/product_index.hpp"

namespace conet::recommend {

inline constexpr std::size_t max_related = 16;

/// For each attribute, up to max_related others, the most telling first.
using Related = std::vector<std::vector<AttributeId>>;

Related find_related(const Products& products, const ValueNumbering& numbering,
                     const std::vector<std::vector<AttributeId>>& parents, std::uint64_t seed,
                     const Monitor& monitor);

}  // namespace conet::recommend
