// A condition on the cells of a row, in the words of a catalogue's rules:
//
//   status not in {cancelled, test} and (order date >= 2024-01-01 or market = NO)
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace conet::reading {

struct CellTest {
  std::string column;
  /// "=", "<", "<=", ">" or ">=". Only "=" may have several values, of which one must match.
  std::string sign;
  std::vector<std::string> values;
};

struct RowRule {
  /// Whether the comparison at a position holds.
  using Facts = std::function<bool(std::size_t)>;
  using Test = std::function<bool(const Facts&)>;

  std::vector<CellTest> comparisons;
  Test holds;
};

/// An empty text always holds. Throws an Error that shows where the text goes wrong.
RowRule parse_row_rule(std::string_view text);

}  // namespace conet::reading
