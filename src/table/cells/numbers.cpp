// A text is cut into sign, currency, digits and unit. The digits are then read twice, with a point
// and with a comma as the decimal mark, and each reading stands if its other marks group thousands.
#include "table/cells/numbers.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/ucurr.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"

namespace conet::reading {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr auto npos = std::string_view::npos;

/// Digits, in which any marks but `decimal_mark` must stand between thousands, or India's lakhs.
std::optional<double> read_digits(std::string_view text, char decimal_mark,
                                  std::string_view exponent) {
  const std::size_t point = std::min(text.find(decimal_mark), text.size());
  std::string whole(text.substr(0, point));
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (fraction.find_first_not_of(decimal_digits) != npos) return {};
  if (const std::size_t first = whole.find_first_not_of(decimal_digits); first != npos) {
    const char mark = whole[first];
    const std::size_t step = mark == ',' && whole.find(mark, first + 1) == first + 3 ? 3 : 4;
    if (first == 0 || first >= step || whole[0] == '0' || whole.size() < first + 4) return {};
    for (std::size_t at = first; at < whole.size(); ++at) {
      const std::size_t left = whole.size() - at;
      if (left >= 4 && (left - 4) % step == 0 ? whole[at] != mark : !is_digit(whole[at])) return {};
    }
    std::erase(whole, mark);
  }
  whole.append(".").append(fraction).append(exponent);
  double number = 0;
  const auto [end, error] = std::from_chars(whole.data(), whole.data() + whole.size(), number);
  // Beyond 15 digits, a double no longer holds every whole number.
  if (error != std::errc() || end != whole.data() + whole.size() || number >= 1e15) return {};
  return number;
}

/// Takes `mark` off either end, with the spaces beside it.
bool take_mark(std::string& text, char mark) {
  if (!text.starts_with(mark) && !text.ends_with(mark)) return false;
  text = tidy(text.erase(text.starts_with(mark) ? 0 : text.size() - 1, 1));
  return true;
}

std::string in_ascii(std::string_view text) {
  std::string plain = narrow(std::string(text));
  if (is_ascii(plain)) return plain;
  for (const auto& [from, to] :
       {std::pair("−", "-"), {"–", "-"}, {"’", "'"}, {"\u2009", " "}, {"€", "EUR"}, {"£", "GBP"}}) {
    boost::replace_all(plain, from, to);
  }
  return tidy(plain);
}

/// The stored unit, or else the one that ends a name such as "length_cm".
std::string unit_of(const Attribute& attribute) {
  const std::vector<std::string> words = words_of(attribute.name);
  const bool is_named = attribute.unit.empty() && words.size() > 1 && is_measure(words.back());
  return is_named ? words.back() : attribute.unit;
}

}  // namespace

bool is_currency(std::string_view unit) {
  if (unit.empty()) return false;
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(std::string(unit));
  UErrorCode status = U_ZERO_ERROR;
  if (unit.size() == 3 && is_ascii(unit) && unit.back() != '$')
    return unit == "lei" || spelling_key(unit) == "kr." || unit == "Fr." ||
           ucurr_isAvailable(wide.getTerminatedBuffer(), U_DATE_MIN, U_DATE_MAX, &status) != 0;
  return (wide.length() <= 3 && u_charType(wide[wide.length() - 1]) == U_CURRENCY_SYMBOL) ||
         is_among(unit, " kr Kr zł Kč Ft 円 元 원 ");
}

bool is_measure(std::string_view unit) {
  return is_among(spelling_key(unit),
                  " mm cm m km m2 m² m3 m³ in inch \" ft g kg t lb lbs ml l L cc ccm W kw wh kwh V "
                  "ah mah hp ps nm bar psi hz rpm km/h mph h min ° °c °f ");
}

NumberReadings read_number(std::string_view text, bool is_typed) {
  // Room for 15 grouped digits and a unit such as "kWh/km". A longer tail is prose.
  constexpr std::size_t longest = 40;
  constexpr std::size_t longest_unit = 8;
  if (text.size() > longest) return {};
  const std::string plain = in_ascii(text);
  std::size_t begin = plain.find_first_of(decimal_digits);
  if (begin == npos) {
    // Accountants' zero.
    std::string rest = plain;
    return take_mark(rest, '-') && is_currency(rest) ? NumberReadings{0, 0, rest}
                                                     : NumberReadings();
  }
  const bool has_mark = begin > 0 && (plain[begin - 1] == '.' || plain[begin - 1] == ',');
  if (has_mark && (begin == 1 || !is_letter(plain[begin - 2]))) --begin;
  const std::size_t end =
      plain.find_last_of(decimal_digits, plain.find_first_not_of("0123456789.,' ", begin) - 1) + 1;
  std::string digits = plain.substr(begin, end - begin);
  std::string before = tidy(plain.substr(0, begin));
  std::string behind = tidy(plain.substr(end));
  std::string exponent;
  if (behind.size() > 2 && (behind[0] | 0x20) == 'e' && (behind[1] == '+' || behind[1] == '-'))
    exponent = std::exchange(behind, {});
  // 150,- has no cents, whereas 150,00- is negative.
  if (behind.starts_with(",-") || behind.starts_with(".-")) {
    digits += behind[0];
    behind = tidy(behind.substr(std::min(behind.find_first_not_of('-', 1), behind.size())));
  }
  const bool is_negative = take_mark(before, '(')
                               ? take_mark(behind, ')')
                               : take_mark(before, '-') || take_mark(behind, '-');
  if (!is_negative && plain.find('(') < begin) return {};
  take_mark(before, '+');
  if (!before.empty() && (!behind.empty() || !is_currency(before))) return {};
  // A unit may end in a digit, as m2 does. 10x20 and 10-20 are no numbers.
  if (behind.size() > longest_unit ||
      (behind.find_first_of(decimal_digits) != npos && !is_measure(behind)))
    return {};

  const auto read = [&](char decimal_mark) {
    std::optional<double> number = read_digits(digits, decimal_mark, exponent);
    if (number && is_negative) number = 0 - *number;
    return number;
  };
  return {read('.'), read(is_typed ? '.' : ','), before + behind};
}

void NumberColumn::see(const NumberReadings& cell) {
  if (!cell.is_number()) return;
  if (mark_.empty() && !(cell.with_point && cell.with_comma))
    mark_ = cell.with_point ? "point" : "comma";
  if (cell.with_point == 0 || cell.with_comma == 0) return;
  has_bare_number_ = has_bare_number_ || cell.unit.empty();
  if (unit_.empty()) unit_ = cell.unit;
}

double NumberColumn::value_of(const NumberReadings& cell, std::string_view what) const {
  if (!cell.is_number()) fail("{} is no number", what);
  const bool has_two = cell.with_point && cell.with_comma && cell.with_point != cell.with_comma;
  const std::string_view mark = mark_.empty() ? given_ : mark_;
  if (has_two && (mark.empty() || (!given_.empty() && given_ != mark))) {
    fail("{} may be {} or {}; {}", what, number_text(cell.with_point.value_or(0)),
         number_text(cell.with_comma.value_or(0)),
         mark.empty() ? "say which with --decimal point or --decimal comma"
                      : "the column's other numbers contradict --decimal");
  }
  const std::optional<double> number = mark == "comma" ? cell.with_comma : cell.with_point;
  if (!number) fail("{} has no decimal {}, as the column's other numbers have", what, mark);
  return *number;
}

void NumberColumn::check_unit(const NumberReadings& cell, std::string_view what) const {
  if (cell.unit.empty() || cell.with_point == 0 || cell.with_comma == 0) return;
  if (spelling_key(cell.unit) != spelling_key(unit_))
    fail("{} has another unit than the {} of other rows", what, quote(unit_));
  if (has_bare_number_ && !is_currency(unit_) && !is_measure(unit_))
    fail("{} has a unit, and other rows have none; write it as a plain number", what);
}

std::string plain_number(const Schema& schema, AttributeId attribute, std::string_view text,
                         std::string_view decimal, bool is_typed) {
  const std::span<const ValueId> rising = schema.rising(attribute);
  const NumberReadings cell = rising.empty() ? NumberReadings() : read_number(text, is_typed);
  if (!cell.is_number()) return std::string(text);
  const std::string unit = cell.unit.empty() ? "" : unit_of(schema.attributes()[attribute]);
  if (spelling_key(cell.unit) != spelling_key(unit)) {
    fail("{} takes a number {}, not {}", quote(schema.name(attribute)),
         unit.empty() ? "without a unit" : "in " + printable(unit), quote(text));
  }
  const auto number_of = [&](ValueId value) { return schema.number(attribute, value).value_or(0); };
  const double point = cell.with_point.value_or(cell.with_comma.value_or(0));
  const double comma = cell.with_comma.value_or(point);
  if (point == comma || !decimal.empty()) return number_text(decimal == "comma" ? comma : point);
  const bool is_whole = std::ranges::all_of(
      rising, [&](ValueId value) { return number_of(value) == std::floor(number_of(value)); });
  const auto fits = [&](double number) {
    return number >= number_of(rising.front()) && number <= number_of(rising.back()) &&
           (!is_whole || number == std::floor(number));
  };
  // 1.200 is taken as conet itself would write it, but 1,200 has no such claim.
  if (fits(point) && fits(comma) && text.find(',') != npos)
    fail("{} may be {} or {}; write it so", quote(text), number_text(comma), number_text(point));
  return number_text(fits(comma) && !fits(point) ? comma : point);
}

std::string number_text(double number) {
  const int whole_digits =
      std::abs(number) < 1 ? 0 : static_cast<int>(std::log10(std::abs(number))) + 1;
  std::string text = fmt::format("{:.{}f}", number, std::max(15 - whole_digits, 1));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

}  // namespace conet::reading
