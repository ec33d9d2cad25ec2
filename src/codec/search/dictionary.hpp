#pragma once

#include <optional>

#include "codec/table/column.hpp"

namespace conet::codec {

/// Numbers the distinct cells: by size where most are numbers, else as they first appear. Nothing
/// comes of more than `most_values` distinct cells.
std::optional<Column> build_dictionary(const StringList& cells, std::size_t most_values);

}  // namespace conet::codec
