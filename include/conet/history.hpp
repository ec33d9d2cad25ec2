// Past orders: from text to a table to learn from, or to test a model on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "conet/csv.hpp"
#include "conet/monitor.hpp"
#include "conet/table.hpp"

namespace conet {

struct HistoryOptions {
  CsvOptions csv;
  /// The column of quantities, if any.
  std::string count;
  std::vector<std::string> ignore;
  /// Columns to learn from even though they are nearly all distinct.
  std::vector<std::string> keep;
  /// 0 uses every core.
  unsigned threads = 0;
};

struct History {
  /// Merged rows, with each attribute's values in natural order.
  Table table;
  /// What was merged or left out, for the user.
  std::vector<std::string> notes;
};

History read_history(Source& source, const HistoryOptions& options = {},
                     const Monitor& monitor = {});

/// A dictionary-coded column of a data frame. A negative code is an empty cell.
struct CodedColumn {
  std::string name;
  std::vector<std::string> spellings;
  std::vector<std::int32_t> codes;
};

/// The same history that read_history() gives for the same cells.
History make_history(const std::vector<CodedColumn>& columns, const HistoryOptions& options = {});

/// Whether a column with so many distinct values among its filled cells names orders or people.
bool is_identifier(std::uint64_t distinct, std::uint64_t filled);

/// Orders in a model's own terms, in the file's order and not merged.
struct Observations {
  /// open_value stands where the schema lacks the order's value.
  Table table;
  /// Each row's line in the file, or its position in the frame.
  std::vector<std::uint64_t> lines;
};

/// Columns are matched by name; others are passed over, and a missing one is an Error.
Observations read_observations(Source& source, const SchemaPtr& schema,
                               const HistoryOptions& options = {});
Observations make_observations(const std::vector<CodedColumn>& columns, const SchemaPtr& schema,
                               const HistoryOptions& options = {});

}  // namespace conet
