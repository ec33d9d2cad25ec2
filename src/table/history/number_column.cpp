// Recognises a column of measurements, and turns it into an attribute whose values rise. Too many
// numbers are binned at a round step. Codes and order numbers are numbers too, so the column's
// name, units and range must tell them apart. The rules are our own.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"
#include "table/history/column_kinds.hpp"

namespace conet::reading {
namespace {

std::vector<Code> number_codes(const RawColumn& column) {
  std::vector<Code> codes = column.used_codes();
  std::erase_if(codes, [&](Code code) {
    return column.texts[code] == none_text || says_missing(column.texts[code]);
  });
  return codes;
}

/// The rising `numbers`, rounded down to the finest round step that leaves at most `most` of them.
/// A round threshold such as 900 then still parts the same orders. The ends stay, as the range.
std::vector<double> bin_numbers(const std::vector<double>& numbers, std::size_t most,
                                bool keeps_seen) {
  if (numbers.size() <= most) return numbers;
  std::vector<double> kept;
  // Outliers stretch the range, so the first step goes by the middle half.
  const double spread = numbers[3 * numbers.size() / 4] - numbers[numbers.size() / 4];
  for (double power = std::pow(10, std::floor(std::log10(spread / static_cast<double>(most))));;
       power *= 10) {
    for (const double step : {power, 2 * power, 5 * power}) {
      kept.assign(1, numbers.front());
      for (const double number : numbers) {
        // The quotient of 0.3 and 0.1 falls just short of 3.
        const double rounded = std::min(number, std::floor(number / step + 1e-9) * step);
        if (rounded > kept.back() + 1e-6 * step) kept.push_back(keeps_seen ? number : rounded);
      }
      if (kept.back() + 1e-6 * step < numbers.back()) kept.push_back(numbers.back());
      if (kept.size() <= most) return kept;
    }
  }
}

struct NumberSigns {
  std::size_t numbers = 0;
  std::size_t others = 0;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  /// What divides all differences between the numbers.
  std::int64_t step = 0;
  bool has_fraction = false;
  bool has_leading_zero = false;
  std::set<std::string> units;
};

NumberSigns number_signs(const RawColumn& column) {
  NumberSigns signs;
  for (const Code code : number_codes(column)) {
    const std::string& text = column.texts[code];
    const NumberReadings reading = column.number(code);
    ++(reading.is_number() ? signs.numbers : signs.others);
    // A column of words shows itself early.
    if (signs.others > signs.numbers + 10) break;
    if (!reading.is_number()) continue;
    const double number = reading.with_point.value_or(reading.with_comma.value_or(0));
    if (signs.numbers > 1) signs.step = std::gcd(signs.step, std::llround(number - signs.least));
    signs.least = std::min(signs.least, number);
    signs.most = std::max(signs.most, number);
    signs.has_fraction = signs.has_fraction || number != std::floor(number);
    signs.has_leading_zero =
        signs.has_leading_zero || (text.size() > 1 && text[0] == '0' && is_digit(text[1]));
    if (!reading.unit.empty()) signs.units.insert(reading.unit);
  }
  return signs;
}

/// For plain whole numbers under a name that says nothing.
Verdict judge_whole_numbers(const RawColumn& column, const NumberSigns& signs) {
  constexpr std::size_t many = 13;
  // Codes count from about 0. Order and customer numbers are nearly all distinct, or long, or
  // fill their range.
  const double range = signs.most - signs.least;
  const bool are_codes = signs.least <= 1 + range / 20 && signs.most < 1'000;
  const bool are_serial =
      (signs.numbers >= 1'000 && range < 2 * static_cast<double>(signs.numbers)) ||
      signs.least >= 10'000 || is_identifier(signs.numbers, column.filled());
  if (signs.numbers < many || are_serial) return Verdict::no;
  // A long history shows the first codes too.
  const bool starts_late = signs.least > 3 && column.filled() > 20 * signs.numbers;
  if (are_codes) return starts_late ? Verdict::perhaps : Verdict::no;
  // The codes of a colour chart are all equally long, and lie scattered or are few.
  const bool is_scale =
      range < 8 * static_cast<double>(signs.step * static_cast<std::int64_t>(signs.numbers)) &&
      (signs.step > 1 || signs.numbers > 2 * many);
  const bool has_one_length = number_text(signs.least).size() == number_text(signs.most).size();
  if (names_option(column.name) || (has_one_length && !is_scale)) return Verdict::perhaps;
  return Verdict::yes;
}

}  // namespace

Verdict looks_like_measurements(const RawColumn& column) {
  // Fewer values are sizes to choose from, and each can have rules of its own.
  constexpr std::size_t several = 8;
  if (column.is_truncated || column.texts.size() < RawColumn::first_text + several)
    return Verdict::no;
  const NumberSigns signs = number_signs(column);
  if (signs.numbers < several || 4 * signs.others > signs.numbers || signs.has_leading_zero)
    return Verdict::no;
  const auto is_unit = [](const std::string& unit) {
    return is_measure(unit) || is_currency(unit) || unit == "%";
  };
  const bool says_measurement = names_measurement(column.name) && !names_code(column.name);
  if (!says_measurement && (names_code(column.name) || signs.units.size() > 1 ||
                            !std::ranges::all_of(signs.units, is_unit)))
    return Verdict::no;
  if (!says_measurement && !signs.has_fraction && signs.units.empty()) {
    if (const Verdict verdict = judge_whole_numbers(column, signs); verdict != Verdict::yes)
      return verdict;
  }
  return signs.others == 0 && signs.units.size() <= 1 ? Verdict::yes : Verdict::perhaps;
}

Numbers read_numbers(const RawTable& table, const RawColumn& column, std::string_view decimal) {
  NumberColumn notation(decimal);
  std::vector<NumberReadings> readings(column.texts.size());
  const std::vector<Code> codes = number_codes(column);
  for (const Code code : codes) notation.see(readings[code] = column.number(code));
  std::vector<double> numbers(readings.size(), NAN);
  for (const Code code : codes) {
    table.at_cell(column, code, [&](const std::string& cell) {
      if (!readings[code].is_number())
        fail("{} is no number; if it was not recorded, name it with --unknown", cell);
      numbers[code] = notation.value_of(readings[code], cell);
      notation.check_unit(readings[code], cell);
    });
  }
  return {std::move(numbers), notation.unit().empty() ? column.unit : notation.unit()};
}

Encoded encode_numbers(const RawTable& table, RawColumn& column, std::string_view decimal,
                       bool is_declared) {
  // Whole millimetres over a metre stay as they are. Beyond that, finer steps than a few hundred
  // find no better thresholds, and slow the learner down, but a catalogue's rules are about exact
  // numbers.
  const std::size_t most_exact = is_declared ? 2'048 : 1'024;
  const std::size_t most_rounded = is_declared ? 2'048 : 256;
  const auto [numbers, unit] = read_numbers(table, column, decimal);
  const std::vector<Code> codes = number_codes(column);
  if (codes.empty()) fail("column {} has no numbers", quote(column.name));
  std::set<double> distinct;
  for (const Code code : codes) distinct.insert(numbers[code]);
  const std::vector<double> kept =
      bin_numbers({distinct.begin(), distinct.end()},
                  distinct.size() <= most_exact ? most_exact : most_rounded, is_declared);

  assert(std::ranges::is_sorted(kept) && kept.front() == *distinct.begin());
  Attribute attribute{.name = column.name, .kind = AttributeKind::number, .unit = unit};
  // Numbers that differ only beyond 15 digits are one value.
  std::vector<ValueId> value_of_kept;
  for (const double number : kept) {
    std::string text = number_text(number);
    if (attribute.values.empty() || text != attribute.values.back())
      attribute.values.push_back(std::move(text));
    value_of_kept.push_back(static_cast<ValueId>(attribute.values.size() - 1));
  }
  Encoded encoded{.role = fmt::format("a number from {} to {}", attribute.values.front(),
                                      attribute.values.back())};
  if (kept.size() < distinct.size()) {
    encoded.role += fmt::format(", with its {} rounded down to {}",
                                count_of(distinct.size(), "value"), kept.size());
  }
  std::vector<ValueId> values(column.texts.size(), static_cast<ValueId>(attribute.values.size()));
  values[RawColumn::unrecorded] = open_value;
  for (const Code code : codes) {
    values[code] = value_of_kept[std::ranges::upper_bound(kept, numbers[code]) - kept.begin() - 1];
  }
  bool has_none = column.uses[RawColumn::empty] > 0;
  for (const Code code : column.used_codes()) {
    has_none = has_none || column.texts[code] == none_text;
    if (!says_missing(column.texts[code])) continue;
    values[code] = open_value;
    encoded.notes.push_back(fmt::format("column {}: took {} as not recorded, in {}",
                                        quote(column.name), quote(column.texts[code]),
                                        count_of(column.uses[code], "row")));
  }
  if (has_none) attribute.values.emplace_back(none_text);
  encoded.attributes.push_back(std::move(attribute));
  encoded.cells.push_back(column.take_cells(values));
  return encoded;
}

}  // namespace conet::reading
