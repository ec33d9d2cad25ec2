// A table's plan, cells and text to bytes, and those bytes back to the file's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codec/table/plan.hpp"
#include "conet/archive.hpp"

namespace conet::codec {

struct PlannedTable {
  TablePlan plan;
  StringList header;
  std::vector<Column> columns;

  /// The columns of plan.sweep.
  std::vector<Column*> sweep();
};

std::string encode_table(PlannedTable table, std::size_t block_bytes, CompressionLevel level,
                         const Monitor& monitor);

/// Throws an Error unless `payload` is a table of `block_bytes` bytes.
std::string decode_table(std::string_view payload, std::size_t block_bytes, const Monitor& monitor);

}  // namespace conet::codec
