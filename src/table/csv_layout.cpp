#include "table/csv_layout.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "conet/error.hpp"
#include "table/csv_tokenizer.hpp"

namespace conet {
namespace {

constexpr std::size_t sampled_records = 100;

/// The first records under one separator.
struct Sample {
  Sample(std::string_view text, bool is_whole_file, char separator) : delimiter(separator) {
    CsvTokenizer tokenizer(separator);
    try {
      while (!text.empty() && tokenizer.complete_records() < sampled_records) {
        const std::string_view piece = text.substr(0, 4096);
        tokenizer.feed(piece);
        text.remove_prefix(piece.size());
      }
      if (text.empty() && is_whole_file) tokenizer.finish();
    } catch (const Error&) {
      // Either this is not the file's separator, or the real pass will report the fault.
      is_broken = true;
    }
    tokenizer.take(records);
    std::map<std::size_t, std::size_t> records_of_width;
    for (std::size_t record = 0; record < std::min(records.rows(), sampled_records); ++record) {
      if (records.reach(record) == 0) continue;
      filled.push_back(record);
      const std::size_t cells = records.width(record);
      if (cells > 1 && ++records_of_width[cells] > agreeing) {
        agreeing = records_of_width[cells];
        usual_width = cells;
      }
    }
  }

  [[nodiscard]] bool is_table() const { return agreeing > 0 && 3 * agreeing > filled.size(); }
  [[nodiscard]] auto merit() const { return std::tuple(agreeing, !is_broken, usual_width); }

  char delimiter;
  Records records;
  /// The records that are not blank.
  std::vector<std::size_t> filled;
  std::size_t usual_width = 1;
  /// How many records have that width.
  std::size_t agreeing = 0;
  bool is_broken = false;
};

/// Excel's first line `sep=;`.
std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.size() < 6 || !(text.starts_with("sep=") || text.starts_with("SEP="))) return {};
  if (text[5] != '\r' && text[5] != '\n' && text[5] != '"' && text[5] != text[4]) return {};
  return text[4];
}

/// A title stops well short of the table's right edge, or stops short and has a gap below it. A
/// row that only just falls short is a header with a name missing, which is reported.
bool is_title(const Sample& sample, std::size_t position, std::size_t table_reach) {
  const Records& records = sample.records;
  const std::size_t record = sample.filled[position];
  std::size_t filled_cells = 0;
  for (std::size_t column = 0; column < records.width(record); ++column) {
    filled_cells += tidy(records.cell(record, column)).empty() ? 0 : 1;
  }
  if (records.reach(record) >= table_reach) return false;
  const bool has_gap = records.lines[sample.filled[position + 1]] > records.lines[record] + 1;
  return has_gap || 2 * filled_cells <= table_reach;
}

std::uint64_t find_header_line(const Sample& sample, std::size_t first_position) {
  if (first_position >= sample.filled.size()) return first_position + 1;
  std::size_t table_reach = 0;
  for (const std::size_t record : sample.filled) {
    if (sample.is_table() && sample.records.width(record) == sample.usual_width) {
      table_reach = std::max(table_reach, sample.records.reach(record));
    }
  }
  std::size_t position = first_position;
  while (position + 1 < sample.filled.size() && is_title(sample, position, table_reach)) ++position;
  return sample.records.lines[sample.filled[position]];
}

}  // namespace

CsvLayout detect_layout(std::string_view start, bool is_whole_file, char delimiter) {
  const std::optional<char> declared = declared_separator(start);
  if (delimiter == 0) delimiter = declared.value_or(0);
  Sample best(start, is_whole_file, delimiter == 0 ? ',' : delimiter);
  for (const char candidate : std::string_view(delimiter == 0 ? ";\t|" : "")) {
    Sample sample(start, is_whole_file, candidate);
    if (sample.is_table() && sample.merit() > best.merit()) best = std::move(sample);
  }
  return {best.delimiter, find_header_line(best, declared ? 1 : 0)};
}

}  // namespace conet
