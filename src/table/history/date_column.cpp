// Recognises a column of dates, and gives each order its day.
#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"
#include "table/history/column_kinds.hpp"

namespace conet::reading {
namespace {

constexpr std::string_view day_words =
    " date datetime timestamp time day when ordered created placed sold orderdate datum "
    "bestelldatum auftragsdatum fecha ";
constexpr std::string_view month_words = " month quarter period monat mois ";

/// A few texts may look like dates or times by chance, but hardly so many.
constexpr std::size_t many_texts = 12;

/// The days that belong to the history. A slip such as 2042 for 2024 would stretch it, and make all
/// other orders equally old. At most one order in a hundred, or a single one, can be such a stray.
DateSpan usual_span(const std::vector<std::int32_t>& sorted) {
  constexpr std::size_t least_rows = 20;
  constexpr std::int32_t year = 366;
  std::size_t first = sorted.size() < least_rows ? 0 : sorted.size() / 100 + 1;
  std::size_t last = sorted.size() - 1 - first;
  const std::int32_t gap = std::max((sorted[last] - sorted[first]) / 2, year);
  while (first > 0 && sorted[first] - sorted[first - 1] <= gap) --first;
  while (last + 1 < sorted.size() && sorted[last + 1] - sorted[last] <= gap) ++last;
  return {sorted[first], sorted[last]};
}

}  // namespace

Verdict looks_like_dates(const RawColumn& column) {
  const std::vector<Code> codes = column.used_codes();
  const bool is_order_date = names_order_date(column.name) > 0;
  // A handful of frequent ones are a choice, as the sizes 10/12/14 and the version 1.2.10 are.
  const bool is_choice = codes.size() < many_texts && column.filled() >= 2 * codes.size() &&
                         !has_word(column.name, day_words) && !is_order_date;
  if (codes.empty() || is_choice || names_option(column.name) || names_code(column.name))
    return Verdict::no;
  // So many texts are enough to see whether four in five are dates.
  constexpr std::size_t sampled_texts = 200;
  std::size_t tried = 0;
  std::size_t dates = 0;
  std::size_t numbers = 0;
  for (std::size_t at = 0; at < codes.size(); at += codes.size() / sampled_texts + 1, ++tried) {
    const std::string& text = column.texts[codes[at]];
    dates += read_date(text).is_date() ? 1 : 0;
    numbers += text.size() > 4 && read_date_or_number(text).is_date() ? 1 : 0;
  }
  if (5 * dates >= 4 * tried) return Verdict::yes;
  if (is_order_date && 5 * numbers >= 4 * tried) return Verdict::perhaps;
  // Reading them will say what is wrong with them.
  return is_order_date && has_word(column.name, " date datum fecha ") ? Verdict::yes : Verdict::no;
}

bool looks_like_times(const RawColumn& column) {
  const auto is_time = [](const std::string& text) {
    const std::size_t colon = text.find(':');
    return (colon == 1 || colon == 2) && text.size() >= colon + 3 &&
           text.find_first_not_of("0123456789:. APMapm") == std::string::npos;
  };
  const std::vector<std::string> texts = column.used_texts();
  // 16:10 is also the shape of a screen.
  return texts.size() >= (has_word(column.name, day_words) ? 1 : many_texts) &&
         std::ranges::all_of(texts, is_time);
}

int names_order_date(std::string_view name) {
  const bool has_no_other = std::ranges::all_of(words_of(name), [](const std::string& word) {
    return is_among(word, day_words) || is_among(word, month_words) ||
           is_among(word, " order sale sales purchase at on of de commande pedido ");
  });
  if (has_no_other && has_word(name, month_words)) return 1;
  return has_no_other && has_word(name, day_words) ? 2 : 0;
}

Days read_dates(const RawTable& table, const RawColumn& column, DateColumn notation) {
  std::vector<DateReadings> readings(column.texts.size());
  for (const Code code : column.used_codes()) {
    readings[code] = read_date_or_number(column.texts[code]);
    table.at_cell(column, code, [&](const std::string& cell) {
      if (!readings[code].is_date())
        fail("{} is no date such as 2024-01-31; if it was not recorded, name it with --unknown",
             cell);
      notation.see(readings[code], cell);
    });
  }
  Days result{std::vector<std::int32_t>(readings.size()), std::string(notation.order())};
  for (const Code code : column.used_codes()) {
    table.at_cell(column, code, [&](const std::string& cell) {
      result.days[code] = notation.period_of(readings[code], cell).first;
    });
  }
  return result;
}

Days read_days(const RawTable& table, const RawColumn& column, const HistoryOptions& options) {
  Days result =
      read_dates(table, column, DateColumn(options.csv.date_order, options.remembered.date_order));
  const std::vector<std::int32_t> by_code = std::exchange(result.days, {});
  if (table.rows() == 0) return result;
  if (column.filled() == 0) fail("column {} has no dates", quote(column.name));
  // Very long histories are thinned evenly.
  const std::uint64_t step = column.filled() / 1'000'000 + 1;
  std::vector<std::int32_t> sorted;
  for (const Code code : column.used_codes())
    sorted.insert(sorted.end(), (column.uses[code] - 1) / step + 1, by_code[code]);
  std::ranges::sort(sorted);
  const DateSpan usual = usual_span(sorted);
  const std::int32_t middle = sorted[sorted.size() / 2];
  std::vector<std::size_t> strays;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const bool is_dated = column[row] >= RawColumn::first_text;
    const std::int32_t day = is_dated ? by_code[column[row]] : middle;
    if (day < usual.first || day > usual.last) strays.push_back(row);
    result.days.push_back(day < usual.first || day > usual.last ? middle : day);
  }
  const auto note = [&](std::uint64_t rows, const std::string& which) {
    result.notes.push_back(fmt::format("column {}: gave the middle date, {}, to {} {}",
                                       quote(column.name), date_text(middle), count_of(rows, "row"),
                                       which));
  };
  if (const auto undated = column.uses[RawColumn::empty] + column.uses[RawColumn::unrecorded])
    note(undated, "without one");
  if (!strays.empty()) {
    note(strays.size(), fmt::format("far from all others ({}: {})", table.place(strays[0]),
                                    quote(column.text_at(strays[0]))));
  }
  return result;
}

}  // namespace conet::reading
