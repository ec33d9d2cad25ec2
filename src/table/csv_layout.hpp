// Finds the separator and the header in the start of a file.
#pragma once

#include <cstdint>
#include <string_view>

namespace conet {

struct CsvLayout {
  char delimiter;
  /// Records that start before this line are titles.
  std::uint64_t header_line;
};

/// `delimiter` is 0 unless the user named one.
CsvLayout detect_layout(std::string_view start, bool is_whole_file, char delimiter);

}  // namespace conet
