// Reports put more than orders below their header: blank rows, the title and the header again on
// each page, and totals. Each is dropped only where it cannot well be an order. The rules are our
// own.
#include "table/csv/row_filter.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace conet {
namespace {

/// A cheap spelling_key(), since every row's first cell goes through it.
std::string lower_case(std::string_view cell) {
  std::string text = is_ascii(cell) ? std::string(cell) : spelling_key(cell);
  text.erase(text.find_last_not_of(' ') + 1);
  text.erase(0, text.find_first_not_of(' '));
  // The attribute A may well have the value a.
  if (text.size() < 3) return text;
  for (char& byte : text) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte;
  return text;
}

/// "812", "1,204.50 €" or "100%"
bool is_amount(std::string_view cell) {
  const auto is_letter = [](char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; };
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         std::ranges::none_of(cell, is_letter);
}

enum class Label { none, total, has_total };

/// "Grand total:" is a total's label. "city Total" and "Total (12)" may be, and so may a paint be.
Label label_of(std::string_view cell) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"total",         "totals",        "subtotal",      "sub-total",   "grand total",
       "sum",           "summe",         "gesamt",        "gesamtsumme", "gesamtergebnis",
       "zwischensumme", "total général", "total general", "sous-total",  "somme",
       "totale",        "totaal",        "totalt",        "summa",       "suma",
       "razem",         "celkem",        "итого",         "всего",       "合計",
       "合计",          "总计"});
  std::string text = lower_case(cell);
  text.erase(text.find_last_not_of(": ") + 1);
  if (std::ranges::count(words, text) > 0) return Label::total;
  return text.starts_with("total ") || text.ends_with(" total") ? Label::has_total : Label::none;
}

}  // namespace

RowFilter::RowFilter(const CsvLayout& layout, bool keep_empty_rows)
    : keep_empty_rows_(keep_empty_rows) {
  const Records& sample = layout.sample;
  read_header(sample, layout.header);
  for (std::size_t record = 0; record < layout.header; ++record) {
    if (!is_blank(sample.cell(record, 0))) titles_.push_back(tidy(sample.cell(record, 0)));
  }

  std::size_t rows = 0;
  std::vector<std::size_t> filled(header.size());
  bool ticks_with_names = false;
  for (std::size_t record = layout.header + 1; record < sample.rows(); ++record) {
    if (sample.width(record) < header.size() || sample.filled_width(record) == 0) continue;
    std::size_t cells = 0;
    std::size_t own_names = 0;
    bool is_labelled = false;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const std::string_view cell = sample.cell(record, column);
      if (is_blank(cell)) continue;
      if (cells++ == 0) is_labelled = label_of(cell) != Label::none;
      if (is_labelled) break;
      ++filled[column];
      own_names += cell == header[column] ? 1 : 0;
    }
    rows += is_labelled ? 0 : 1;
    ticks_with_names = ticks_with_names || (own_names == cells && cells < names_.size());
  }
  if (ticks_with_names) names_.clear();
  for (std::size_t column = 0; column < header.size(); ++column) {
    // A tenth may be gaps, for titles and footers among the rows.
    if (rows > 0 && 10 * filled[column] >= 9 * rows) required_.push_back(column);
  }
}

void RowFilter::read_header(const Records& sample, std::size_t record) {
  header_line = sample.lines[record];
  // Columns without a name count, unless they are empty too.
  std::size_t width = 0;
  for (std::size_t below = record; below < sample.rows(); ++below) {
    width = std::max(width, std::min(sample.filled_width(below), sample.width(record)));
  }
  // Room for the columns that pass through or are left out, beside the attributes.
  if (width > 2 * limits::attributes) {
    fail("line {}: {} columns are more than the limit of {}", header_line, with_commas(width),
         with_commas(2 * limits::attributes));
  }
  std::unordered_set<std::string> seen;
  for (std::size_t column = 0; column < width; ++column) {
    const std::string& name = header.emplace_back(clean_cell(sample.cell(record, column)));
    if (name.empty()) continue;
    if (!seen.insert(name).second) {
      fail("line {}: the column name {} is repeated", header_line, quote(name));
    }
    names_.insert(lower_case(name));
  }
}

/// Exports that were joined end to end repeat their header.
bool RowFilter::repeats_header(const Records& records, std::size_t record) const {
  bool is_in_order = true;
  std::unordered_set<std::string> seen;
  for (std::size_t column = 0; column < header.size(); ++column) {
    std::string name = lower_case(records.cell(record, column));
    if (name.empty() && header[column].empty()) continue;
    if (!names_.contains(name)) return false;
    is_in_order = is_in_order && name == lower_case(header[column]);
    seen.insert(std::move(name));
  }
  if (!is_in_order && seen.size() == names_.size() && seen.size() > 2 && has_other_row_) {
    fail(
        "line {}: the header comes again with its columns in another order; give the exports as "
        "separate files",
        records.lines[record]);
  }
  return is_in_order;
}

bool RowFilter::repeats_title(const Records& records, std::size_t record) const {
  return !titles_.empty() && records.filled_width(record) < header.size() &&
         std::ranges::count(titles_, tidy(records.cell(record, 0))) > 0;
}

/// Reports have rows such as "Total,,,812". Since Total is also a brand, the row must leave empty
/// a column that others fill, or else be the last row and the only one of its kind.
bool RowFilter::is_total(const Records& records, std::size_t record,
                         const std::function<bool()>& is_last) {
  std::size_t column = 0;
  while (is_blank(records.cell(record, column))) ++column;
  const std::string_view first = records.cell(record, column);
  if (first.size() < 3 || is_amount(first)) return false;
  bool has_amount = false;
  while (++column < header.size()) {
    const std::string_view cell = records.cell(record, column);
    if (is_blank(cell)) continue;
    if (!is_amount(cell)) return false;
    has_amount = true;
  }
  const Label label = label_of(first);
  if (label == Label::none || (label == Label::has_total && !has_amount)) return false;
  // A subtotal names the group above it, or counts it. "Total Care" does neither.
  if (const std::string text = lower_case(first);
      label == Label::has_total && text.starts_with("total ")) {
    bool names_group = is_amount(text.substr(6));
    for (std::size_t above = 0; record > 0 && above < records.width(record - 1); ++above)
      names_group =
          names_group || lower_case(records.cell(record - 1, above)) == lower_case(first.substr(6));
    if (!names_group) return false;
  }
  const auto is_gap = [&](std::size_t required) {
    return is_blank(records.cell(record, required));
  };
  if (std::ranges::any_of(required_, is_gap)) return true;
  if (label == Label::total && has_amount && !has_total_as_value_ && is_last()) return true;
  has_total_as_value_ = true;
  return false;
}

bool RowFilter::accepts(const Records& records, std::size_t record,
                        const std::function<bool()>& is_last) {
  const std::size_t width = records.width(record);
  const std::size_t filled = records.filled_width(record);
  const std::uint64_t line = records.lines[record];
  if (filled == 0) {
    if (keep_empty_rows_ && width >= header.size()) return true;
    blanks_.add(line);
    return false;
  }
  if (repeats_title(records, record)) return false;
  if (width < header.size() || filled > header.size()) {
    fail("line {}: the row has {}, but the header on line {} has {}", line,
         count_of(width < header.size() ? width : filled, "cell"), header_line, header.size());
  }
  if (repeats_header(records, record)) {
    headers_.add(line);
    return false;
  }
  has_other_row_ = has_other_row_ || !names_.contains(lower_case(records.cell(record, 0)));
  if (!is_total(records, record, is_last)) return true;
  totals_.add(line);
  return false;
}

std::vector<std::string> RowFilter::notes() const {
  std::vector<std::string> notes;
  const auto add = [&](const LeftOutRows& rows, std::string_view noun, std::string_view kind) {
    if (rows.count == 0) return;
    notes.push_back(fmt::format("left out {}{} ({}line {})", count_of(rows.count, noun), kind,
                                rows.count > 1 ? "first on " : "", rows.first_line));
  };
  add(blanks_, "blank row", "");
  add(headers_, "repeat", " of the header");
  add(totals_, "row", " of totals");
  return notes;
}

}  // namespace conet
