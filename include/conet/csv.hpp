// CSV as people save it. docs/tables.md describes what is accepted.
//
//   CsvReader reader(source);
//   for (CsvChunk chunk; reader.read(chunk);) use(chunk.cell(0, 0));
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "conet/io.hpp"

namespace conet {

struct CsvOptions {
  /// An encoding's name, such as "windows-1252"; detected when empty.
  std::string encoding;
  /// Detected when 0.
  char delimiter = 0;
  /// Keeps rows whose cells are all empty: in a file of queries or codes they mean "all open".
  bool keep_empty_rows = false;
  /// Told what a reader guessed or passed over. Histories gather these in their `notes` instead.
  std::function<void(const std::string&)> on_note;
  /// The line of the column names; detected when 0.
  std::uint64_t header_line = 0;
  /// Names that the header is likely to have, which help to find it.
  std::vector<std::string> expected_names;
  /// The sheet of a workbook; when empty, the only one that holds a table.
  std::string sheet;
  /// "point" or "comma", for numbers such as 1.200. Found from the column when empty.
  std::string decimal;
  /// "dmy", "mdy" or "ymd", for dates such as 01/02/03. Found from the column when empty.
  std::string date_order;
  /// Whether these options were given for tables of several kinds. The separator and the sheet then
  /// hold only for the files that have them, and `expected_names` win over the header's line.
  bool is_shared = false;
};

/// Consecutive rows of UTF-8 cells, each row as wide as the header.
struct CsvChunk {
  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const std::size_t index = first_cells[row] + column;
    return {text.data() + starts[index], starts[index + 1] - starts[index]};
  }
  /// Whether the cell is a number in its workbook. It then has a decimal point in any country, and
  /// no thousands separators.
  [[nodiscard]] bool is_number(std::size_t row, std::size_t column) const {
    return row < numbers.size() && column < numbers[row].size() && numbers[row][column];
  }

  std::string text;
  /// Where each cell starts in `text`.
  std::vector<std::uint32_t> starts;
  /// Where each row starts in `starts`.
  std::vector<std::uint32_t> first_cells;
  /// The line of the file on which each row starts.
  std::vector<std::uint64_t> lines;
  /// By row and column. Empty for a text file.
  std::vector<std::vector<bool>> numbers;
};

/// Passes over titles, repeats of the header, totals and blank rows, and notes them at the end.
class CsvReader {
 public:
  explicit CsvReader(Source& source, const CsvOptions& options = {});
  ~CsvReader();

  /// Trimmed column names, distinct but for empty ones.
  [[nodiscard]] const std::vector<std::string>& header() const;
  [[nodiscard]] std::uint64_t header_line() const;
  [[nodiscard]] std::string name() const;
  /// Replaces `chunk` with the next rows; false at the end. Cells are as written: clean_cell()
  /// trims them.
  bool read(CsvChunk& chunk, std::size_t max_rows = SIZE_MAX);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// A cell as a category: trimmed, accents composed, and without append_csv_cell()'s apostrophe.
std::string clean_cell(std::string_view cell);

/// The position of the column that the user named. The Error gives the nearest names.
std::size_t require_column(const std::vector<std::string>& header, std::string_view name);

enum class Formulas {
  /// An apostrophe goes before text that a spreadsheet would run.
  guard,
  verbatim
};

/// Appends one cell of comma-separated output, quoted where it must be.
void append_csv_cell(std::string& out, std::string_view cell, Formulas formulas = Formulas::guard);

}  // namespace conet
