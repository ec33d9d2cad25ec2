// From a block's bytes to a table that is ready to be encoded.
#pragma once

#include <optional>
#include <string_view>

#include "codec/search/effort.hpp"
#include "codec/table/table_codec.hpp"

namespace conet::codec {

/// Learns a net and contexts for the block. Nothing comes of bytes that are no table.
std::optional<PlannedTable> plan_table(std::string_view bytes, bool has_header,
                                       const Effort& effort, const Monitor& monitor);

/// Spells out every cell. That wins where the rows are too few to learn each column from, so
/// nothing comes of a block that is neither small nor wider than it is long.
std::optional<PlannedTable> plan_plain_text(std::string_view bytes, const Effort& effort);

}  // namespace conet::codec
