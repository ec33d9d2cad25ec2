// Recognises and reads a column of dates. 01/02/2024 has two readings, so the column decides as a
// whole: one date such as 13/02/2024 settles all of them, and without one the user must say.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/dates.hpp"
#include "table/cells/words.hpp"
#include "table/history/column_kinds.hpp"

namespace conet::reading {
namespace {

constexpr std::string_view date_words =
    " date datetime timestamp time day month quarter year period when ordered created placed sold "
    "orderdate datum bestelldatum auftragsdatum jahr monat année mois fecha año ";

/// A few texts may look like dates or times by chance, but hardly so many.
constexpr std::size_t many_texts = 12;

}  // namespace

bool looks_like_dates(const RawColumn& column) {
  if (column.kind == ColumnKind::dates) return true;
  const std::vector<Code> codes = column.used_codes();
  // A model year is chosen, and version 1.2.10 is not in 2010.
  if (codes.empty() || names_option(column.name) || names_code(column.name)) return false;
  const bool says_date = has_word(column.name, date_words);
  // So many texts are enough to see whether four in five are dates.
  constexpr std::size_t sampled_texts = 200;
  const std::size_t step = codes.size() / sampled_texts + 1;
  std::uint64_t dates = 0;
  std::uint64_t others = 0;
  for (std::size_t index = 0; index < codes.size(); index += step) {
    const std::string& text = column.texts[codes[index]];
    // 10/12/14 may be three sizes, and 20240131 an article, unless there are many such.
    const bool are_many = codes.size() >= many_texts;
    const bool may_be_number = says_date || (are_many && text.size() == 8);
    const bool has_year = text.size() > 8 || (text.size() == 7 && text[4] == '-');
    const bool is_date = (may_be_number ? read_date_or_number(text) : read_date(text)).is_date();
    (is_date && (says_date || are_many || has_year) ? dates : others) += column.uses[codes[index]];
  }
  return dates >= 4 * others;
}

bool looks_like_times(const RawColumn& column) {
  const auto is_time = [](const std::string& text) {
    const std::size_t colon = text.find(':');
    return (colon == 1 || colon == 2) && text.size() >= colon + 3 &&
           text.find_first_not_of("0123456789:. APMapm") == std::string::npos;
  };
  const std::vector<std::string> texts = column.used_texts();
  // 16:10 is also the shape of a screen.
  return texts.size() >= (has_word(column.name, date_words) ? 1 : many_texts) &&
         std::ranges::all_of(texts, is_time);
}

bool names_order_date(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !has_word(name, " day month quarter year jahr monat ") &&
         std::ranges::all_of(words, [](const std::string& word) {
           return is_among(word, date_words) ||
                  is_among(word, " order sale sales purchase at on of de commande pedido ");
         });
}

Days read_days(const RawTable& table, const RawColumn& column, std::string_view date_order) {
  DateColumn notation(date_order);
  std::vector<DateReadings> readings(column.texts.size());
  for (const Code code : column.used_codes()) {
    readings[code] = read_date_or_number(column.texts[code]);
    table.at_cell(column, code,
                  [&](const std::string& cell) { notation.see(readings[code], cell); });
  }
  if (column.filled() == 0 && table.rows() > 0) fail("column {} has no dates", quote(column.name));
  Days days{{}, std::string(notation.order()), {}};
  std::vector<std::int32_t> day_of_code(readings.size());
  std::vector<std::pair<std::int32_t, std::uint64_t>> uses;
  for (const Code code : column.used_codes()) {
    table.at_cell(column, code, [&](const std::string& cell) {
      day_of_code[code] = notation.period_of(readings[code], cell).first;
    });
    uses.emplace_back(day_of_code[code], column.uses[code]);
  }
  if (const std::uint64_t undated =
          column.uses[RawColumn::empty] + column.uses[RawColumn::unrecorded]) {
    std::ranges::sort(uses);
    auto middle = uses.begin();
    for (std::uint64_t left = column.filled() / 2; left >= middle->second; ++middle)
      left -= middle->second;
    day_of_code[RawColumn::empty] = day_of_code[RawColumn::unrecorded] = middle->first;
    days.note = fmt::format("column {}: gave the middle date, {}, to {} without one",
                            quote(column.name), date_text(middle->first), count_of(undated, "row"));
  }
  days.by_row.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row)
    days.by_row.push_back(day_of_code[column[row]]);
  return days;
}

}  // namespace conet::reading
