// The stored products as the model file holds them.
#pragma once

#include <string>

#include "recommend/product_index.hpp"

namespace conet::recommend {

/// The file gives values by position, so it must notice when someone edits the lists of values.
std::string fingerprint(const Schema& schema);

/// How many numbers pack_columns() makes.
std::size_t packed_size(std::size_t products, const ValueNumbering& numbering);

/// Column after column. A number holds as many values as fit, each in the fewest bits that its
/// attribute needs, starting from the lowest.
std::vector<std::uint32_t> pack_columns(const std::vector<std::vector<ValueId>>& columns,
                                        const ValueNumbering& numbering);

/// Throws an Error if the numbers are too few or hold a value that its attribute lacks.
std::vector<std::vector<ValueId>> unpack_columns(std::span<const std::uint32_t> numbers,
                                                 std::size_t products,
                                                 const ValueNumbering& numbering);

}  // namespace conet::recommend
