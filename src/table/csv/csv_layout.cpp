// The header is the row with most of the expected names, or else the first row that is no title. A
// title, such as "Orders 2024,,,", stops short of the table's right edge, and the row after it
// holds names and not values. These rules are our own.
#include "table/csv/csv_layout.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/csv/separator.hpp"

namespace conet {
namespace {

/// Enough to get past any titles, and to see the values of a column come again.
constexpr std::size_t sampled_records = 100;

/// Excel's first line `sep=;`.
std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.size() < 6 || !(text.starts_with("sep=") || text.starts_with("SEP="))) return {};
  if (text[5] != '\r' && text[5] != '\n' && text[5] != '"' && text[5] != text[4]) return {};
  return text[4];
}

CsvSample choose_separator(const FileStart& start) {
  std::vector<CsvSample> best = guess_separator(start);
  if (best.size() > 1) {
    fail("both '{}' and '{}' could be its separator; name the right one with --delimiter",
         best[0].delimiter, best[1].delimiter);
  }
  return best.empty() ? CsvSample(start, ',') : std::move(best[0]);
}

/// Tells titles from the header, among the filled records of a sample.
class HeaderFinder {
 public:
  explicit HeaderFinder(const CsvSample& sample)
      : records_(sample.records), filled_(sample.filled) {
    for (const std::size_t record : filled_) {
      if (sample.is_table() && records_.width(record) == sample.usual_width) {
        table_width_ = std::max(table_width_, records_.filled_width(record));
      }
    }
  }

  /// Of the rows from `position` on, the one with most of the names, if any has one.
  [[nodiscard]] std::optional<std::size_t> find_names(std::size_t position,
                                                      const std::vector<std::string>& names) const {
    std::set<std::string> expected;
    for (const std::string& name : names) expected.insert(spelling_key(name));
    std::size_t most = 0;
    std::optional<std::size_t> best;
    for (std::size_t next = position; next < filled_.size() && !expected.empty(); ++next) {
      const std::size_t record = filled_[next];
      // A value may be spelt like a name, so only a row that titles alone precede can win.
      if (next > position && !falls_short(next - 1)) break;
      std::size_t found = 0;
      for (std::size_t column = 0; column < records_.filled_width(record); ++column) {
        found += expected.count(spelling_key(records_.cell(record, column)));
      }
      if (found > most) std::tie(most, best) = std::pair(found, next);
    }
    return best;
  }

  [[nodiscard]] std::size_t skip_titles(std::size_t position) const {
    while (position + 1 < filled_.size() && is_title(position)) ++position;
    return position;
  }

 private:
  [[nodiscard]] std::string cell(std::size_t position, std::size_t column) const {
    const std::size_t record = filled_[position];
    return column < records_.width(record) ? tidy(records_.cell(record, column)) : std::string();
  }

  [[nodiscard]] bool falls_short(std::size_t position) const {
    return records_.filled_width(filled_[position]) < table_width_ || has_gap_below(position);
  }

  [[nodiscard]] bool has_gap_below(std::size_t position) const {
    return records_.lines[filled_[position + 1]] > records_.lines[filled_[position]] + 1;
  }

  enum class Look { unclear, names, values };

  /// A row holds values if one of its cells comes again below. It holds names if none does although
  /// the cells below repeat, or if it has text above a number.
  [[nodiscard]] Look look_of(std::size_t position) const {
    Look look = Look::unclear;
    for (std::size_t column = 0; column < table_width_; ++column) {
      const std::string own = cell(position, column);
      const std::size_t other = (column + 1) % table_width_;
      std::set<std::string> seen;
      for (std::size_t below = position + 1; below < filled_.size() && !own.empty(); ++below) {
        const std::string text = cell(below, column);
        // The whole header may come again, where exports were joined.
        if (text == own && cell(below, other) != cell(position, other)) return Look::values;
        if (text.empty() || text == own || parse_number(own)) continue;
        if (!seen.insert(text).second || parse_number(text)) look = Look::names;
      }
    }
    return look;
  }

  /// A title stops short of the table's right edge. So does a header whose last names are missing.
  [[nodiscard]] bool is_title(std::size_t position) const {
    const std::size_t record = filled_[position];
    if (records_.filled_width(record) >= table_width_) return false;
    std::size_t cells = 0;
    for (std::size_t column = 0; column < table_width_; ++column) {
      cells += cell(position, column).empty() ? 0 : 1;
    }
    const bool is_narrow = 2 * cells <= table_width_;
    if (!is_narrow && !has_gap_below(position)) return false;
    // What follows a title is another title, or the header.
    std::size_t next = position + 1;
    while (next + 1 < filled_.size() && 2 * records_.filled_width(filled_[next]) <= table_width_)
      ++next;
    const Look look = look_of(next);
    if (look == Look::unclear && cells > 1 && !has_gap_below(position)) {
      fail("both line {} and line {} could be its header; name the right one with --header-line",
           records_.lines[record], records_.lines[filled_[next]]);
    }
    return look != Look::values || (cells == 1 && has_gap_below(position));
  }

  const Records& records_;
  const std::vector<std::size_t>& filled_;
  std::size_t table_width_ = 0;
};

}  // namespace

CsvLayout detect_layout(std::string_view start, bool is_whole_file, const CsvOptions& options) {
  const std::optional<char> declared = declared_separator(start);
  const char named = options.delimiter != 0 ? options.delimiter : declared.value_or(0);
  const FileStart file{start, is_whole_file, sampled_records};
  CsvSample sample = named != 0 ? CsvSample(file, named) : choose_separator(file);
  if (options.is_shared && !sample.is_table()) sample = choose_separator(file);
  const std::size_t first = declared ? 1 : 0;
  std::size_t position = first;
  while (position < sample.filled.size() &&
         sample.records.lines[sample.filled[position]] < options.header_line) {
    ++position;
  }
  const HeaderFinder finder(sample);
  if (options.header_line == 0) {
    const std::optional<std::size_t> found = finder.find_names(first, options.expected_names);
    position = found ? *found : finder.skip_titles(first);
  } else if (options.is_shared && finder.find_names(position, options.expected_names) != position) {
    position = finder.find_names(first, options.expected_names).value_or(position);
  }
  const std::size_t header =
      position < sample.filled.size() ? sample.filled[position] : sample.records.rows();
  return {sample.delimiter, std::move(sample.records), header};
}

}  // namespace conet
