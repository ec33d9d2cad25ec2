// The number formats of a workbook.
#pragma once

#include <string>
#include <string_view>

namespace conet {

struct ShownCell {
  std::string text;
  /// As CsvChunk::is_number() says.
  bool is_number = false;
};

/// The code of a format that workbooks name by its number alone, as far as it changes a cell.
std::string_view built_in_format(int id);

/// What a format makes of a number: "RAL 3020", "70%", "10:06:00" or "2024-01-31". A number keeps
/// up to six decimals, however few are shown. `day_of_1970` is what the workbook calls that day.
ShownCell show_number(double number, std::string_view format, int day_of_1970);

}  // namespace conet
