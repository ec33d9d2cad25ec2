// One sheet of an xlsx workbook, as the CSV that the other readers take.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "conet/csv.hpp"

namespace conet {

/// The content of a file within the workbook's zip; empty if there is none.
using ReadPart = std::function<std::string(const std::string& path)>;

struct Sheet {
  /// Comma-separated UTF-8 with a record for each row.
  std::string csv;
  /// By the line on which a record starts, and by column: which cells are numbers.
  std::map<std::uint64_t, std::vector<bool>> numbers;
};

Sheet read_sheet(const ReadPart& read_part, const std::string& name, const CsvOptions& options);

}  // namespace conet
