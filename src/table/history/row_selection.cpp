// --rows: each comparison is decided once for each distinct cell, and a row only looks that up.
#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/dates.hpp"
#include "table/history/column_kinds.hpp"
#include "table/history/row_rule.hpp"
#include "table/history/rows.hpp"

namespace conet::reading {
namespace {

/// By code. An empty cell meets only "= (none)".
std::vector<bool> decide(RawTable& table, const RawColumn& column, const CellTest& comparison,
                         const std::string& value, const CsvOptions& csv) {
  const std::vector<Code> codes = column.used_codes();
  const bool is_equality = comparison.sign == "=";
  std::vector<bool> holds(column.texts.size());
  const auto is_date = [&](Code code) { return read_date(column.texts[code]).is_date(); };
  const bool has_dates = !codes.empty() && is_date(codes[0]);
  const DateReadings day = has_dates ? read_date_or_number(value) : read_date(value);
  if (is_equality && !(day.is_date() && has_dates)) {
    holds[RawColumn::empty] = value == none_text || value.empty();
    for (const Code code : codes)
      holds[code] = spelling_key(column.texts[code]) == spelling_key(value);
    if (std::ranges::count(holds, true) > 0) return holds;
    for (const std::string& text : column.used_texts()) {
      if (is_typo_for(text, value))
        fail("no row has {}; did you mean {}?", quote(value), quote(text));
    }
    table.notes.push_back(fmt::format("--rows: no {} is {}", quote(column.name), quote(value)));
    return holds;
  }
  // A month is a span of days, and a number a span of one.
  double least = parse_number(value).value_or(0);
  double most = least;
  std::vector<double> numbers;
  if (day.is_date()) {
    DateColumn notation(csv.date_order);
    notation.see(day, quote(value));
    least = notation.period_of(day, quote(value)).first;
    most = notation.period_of(day, quote(value)).last;
    const std::vector<std::int32_t> days =
        read_dates(table, column, DateColumn(csv.date_order)).days;
    numbers.assign(days.begin(), days.end());
  } else {
    if (!parse_number(value)) fail("{} is neither a number nor a date", quote(value));
    numbers = read_numbers(table, column, csv.decimal).numbers;
  }
  for (const Code code : codes) {
    const char sign = numbers[code] < least ? '<' : (numbers[code] <= most ? '=' : '>');
    holds[code] = !std::isnan(numbers[code]) && comparison.sign.find(sign) != std::string::npos;
  }
  return holds;
}

}  // namespace

std::vector<std::string> columns_of_rule(const std::string& rule) {
  std::vector<std::string> names;
  const auto parse = [&] { return parse_row_rule(rule); };
  for (const CellTest& each : at_place([] { return "--rows"; }, parse).comparisons)
    names.push_back(each.column);
  return names;
}

void select_rows(RawTable& table, const HistoryOptions& options) {
  const RowRule condition = parse_row_rule(options.rows);
  if (condition.comparisons.empty()) return;
  std::vector<std::pair<const RawColumn*, std::vector<bool>>> facts;
  for (const CellTest& comparison : condition.comparisons) {
    at_place([] { return "--rows"; },
             [&] {
               const RawColumn& column = table.column(comparison.column);
               std::vector<bool>& holds = facts.emplace_back(&column, column.texts.size()).second;
               for (const std::string& value : comparison.values) {
                 const std::vector<bool> more =
                     decide(table, column, comparison, value, options.csv);
                 std::transform(more.begin(), more.end(), holds.begin(), holds.begin(),
                                std::logical_or());
               }
             });
  }
  std::vector<std::size_t> left_out;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!condition.holds(
            [&](std::size_t at) -> bool { return facts[at].second[(*facts[at].first)[row]]; }))
      left_out.push_back(row);
  }
  if (left_out.empty()) table.notes.emplace_back("left out 0 rows by --rows");
  if (!left_out.empty() && left_out.size() == table.rows()) fail("no row meets --rows");
  table.leave_out(left_out, "row", " by --rows");
}

}  // namespace conet::reading
