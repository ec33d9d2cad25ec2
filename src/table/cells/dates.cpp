// A text is cut into numbers and words, and the first of them are tried as year, month and day.
#include "table/cells/dates.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <vector>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"

namespace conet::reading {
namespace {

using Day = std::optional<std::int32_t>;
using Date = std::chrono::year_month_day;

constexpr std::array<std::string_view, 3> order_names{"dmy", "mdy", "ymd"};
constexpr auto month_names = std::to_array<std::string_view>(
    {" january januar janvier enero gennaio januari",
     " february februar février febrero febbraio februari", " march märz mrz mars marzo maart mrt",
     " april avril abril aprile", " may mai mayo maggio mei", " june juni juin junio giugno",
     " july juli juillet julio luglio", " august août agosto augustus",
     " september septembre septiembre settembre", " october oktober octobre octubre ottobre",
     " november novembre noviembre", " december dezember décembre diciembre dicembre"});

Date date_of(std::int32_t day) {
  return {std::chrono::sys_days(std::chrono::days(day))};
}

std::int32_t number_of(Date date) {
  return static_cast<std::int32_t>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// Databases write the ends of their calendars, 1753 and 9999, for "always" and "never".
Day day_of(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year < 1753 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return {};
  const Date date(std::chrono::year(static_cast<int>(year)),
                  std::chrono::month(static_cast<unsigned>(month)),
                  std::chrono::day(static_cast<unsigned>(day)));
  return date.ok() ? Day(number_of(date)) : Day();
}

DateReadings one_reading(Day day, int months = 0) {
  return {day, day, day, months, true};
}

std::array<Day, 3> by_order(const DateReadings& cell) {
  return {cell.day_first, cell.month_first, cell.year_first};
}

/// From 1 to 12 for a month's name in a Western language, or three letters or more of it; else 0.
int month_named(std::string_view word) {
  const std::string start = " " + spelling_key(word);
  for (std::size_t month = 0; month < month_names.size() && word.size() >= 3; ++month) {
    if (month_names[month].find(start) != std::string_view::npos)
      return static_cast<int>(month) + 1;
  }
  return 0;
}

struct Piece {
  std::int64_t number = 0;
  /// 0 for a month's name.
  std::size_t digits = 0;

  /// As in POSIX, 69 is 1969 and 68 is 2068.
  [[nodiscard]] std::int64_t year() const {
    return digits != 2 ? number : number + (number < 69 ? 2000 : 1900);
  }
};

/// Whether the first digits start a time, as those of "T10:06", "at 9.30 AM" and "10h06" do.
bool has_time(std::string_view text) {
  const std::size_t hour = text.find_first_of("0123456789");
  const std::size_t mark = text.find_first_not_of("0123456789", hour);
  return hour > 0 && mark < text.size() - 2 && mark <= hour + 2 && is_digit(text[mark + 1]) &&
         is_digit(text[mark + 2]) && (text[mark] == ':' || text[mark] == '.' || text[mark] == 'h');
}

/// The pieces of the date; none if the text has anything but these and a time.
std::vector<Piece> pieces_of(std::string_view text) {
  constexpr std::string_view marks = " -/.,";
  std::vector<Piece> pieces;
  while (pieces.size() < 3 || text.size() < 4 || !has_time(text)) {
    text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
    if (text.empty()) break;
    const auto ends_piece = [&](char byte) {
      return is_digit(byte) != is_digit(text[0]) || marks.find(byte) != std::string_view::npos;
    };
    const std::string_view word(text.begin(), std::ranges::find_if(text, ends_piece));
    text.remove_prefix(word.size());
    if (text.starts_with(':') && pieces.size() == 2 && word.size() <= 2) {
      // Java and C put the year last: Sun Jan 01 10:06:00 UTC 2023.
      text = text.substr(std::min(text.rfind(' '), text.size()));
      if (text.size() != 5) return {};
    } else if (is_digit(word[0]) && word.size() <= 4) {
      std::from_chars(word.data(), word.data() + word.size(),
                      pieces.emplace_back(Piece{0, word.size()}).number);
    } else if (const int month = month_named(word); month != 0) {
      pieces.push_back({month, 0});
    } else if (!is_among(spelling_key(word),
                         " st nd rd th of de 年 月 日 년 월 일 mon tue wed thu fri sat sun monday "
                         "tuesday wednesday thursday friday saturday sunday ")) {
      return {};
    }
  }
  return pieces;
}

/// 2024-01, 01/2024, Jan 2024 or Jan-24, but neither the number 2024.01 nor the day Jan 24.
DateReadings read_month(Piece first, Piece second, std::string_view text) {
  if (first.digits == 0) {
    if (second.digits != 4 && text.find('-') == std::string_view::npos) return {};
    DateReadings readings = one_reading(day_of(second.year(), first.number, 1), 1);
    readings.may_lack_year = second.number <= 31;
    return readings;
  }
  if (second.digits == 4 && (first.digits == 2 || text.find('.') == std::string_view::npos))
    std::swap(first, second);
  else if (second.digits != 0 && text.find_first_of(".,") != std::string_view::npos)
    return {};
  const bool is_year = first.digits == 4 && first.number < 2200;
  return one_reading(is_year ? day_of(first.number, second.number, 1) : Day(), 1);
}

}  // namespace

DateReadings read_date(std::string_view text) {
  // Room for a weekday, a time and a zone's name. Longer cells are passed over quickly.
  constexpr std::size_t longest = 80;
  if (text.size() > longest) return {};
  const std::string plain = narrow(std::string(text));
  if (plain.size() == 7 && plain[5] == 'Q') {
    const auto year = static_cast<std::int64_t>(parse_number(plain.substr(0, 4)).value_or(0));
    return one_reading(day_of(year, 3 * (plain[6] - '1') + 1, 1), 3);
  }
  const std::vector<Piece> pieces = pieces_of(plain);
  if (pieces.size() == 2) return read_month(pieces[0], pieces[1], plain);
  if (pieces.size() != 3) return {};
  const Piece first = pieces[0];
  const Piece second = pieces[1];
  const Piece third = pieces[2];
  const Day year_first = day_of(first.year(), second.number, third.number);
  const Day month_first = day_of(third.year(), first.number, second.number);
  if (first.digits == 4) return one_reading(year_first);
  if (first.digits == 0) return one_reading(month_first);
  const Day day_first = day_of(third.year(), second.number, first.number);
  if (second.digits == 0 && third.digits == 4) return one_reading(day_first);
  return {.day_first = day_first,
          .month_first = second.digits == 0 ? day_first : month_first,
          .year_first = year_first,
          .is_usually_day_first = second.digits == 0 || (second.digits == 1 && !month_first) ||
                                  plain.find('.') < plain.find(' ')};
}

DateReadings read_date_or_number(std::string_view text) {
  // 20240131T120000
  if (text.size() > 8 && text[8] == 'T' && is_digit(text[4])) text = text.substr(0, 8);
  const std::optional<double> parsed = parse_number(narrow(std::string(text)));
  if (!parsed || *parsed < 1'900 || *parsed >= 1e14) return read_date(text);
  const auto number = static_cast<std::int64_t>(*parsed);
  constexpr std::int64_t seconds_a_day = 86'400;
  // The count of digits tells the form: a year, a spreadsheet's day, 202401, 20240131, seconds,
  // milliseconds, or 20240131120000.
  switch (std::to_string(number).size()) {
    case 4:
      return one_reading(static_cast<double>(number) == *parsed ? day_of(number, 1, 1) : Day(), 12);
    case 5:
      return one_reading(static_cast<std::int32_t>(number) - spreadsheet_day_of_1970);
    case 6:
      return one_reading(day_of(number / 100, number % 100, 1), 1);
    case 8:
      return one_reading(day_of(number / 10'000, number / 100 % 100, number % 100));
    case 10:
      return one_reading(static_cast<std::int32_t>(number / seconds_a_day));
    case 13:
      return one_reading(static_cast<std::int32_t>(number / 1000 / seconds_a_day));
    case 14:
      return read_date_or_number(text.substr(0, 8));
    default:
      return {};
  }
}

void DateColumn::see(const DateReadings& cell, std::string_view what) {
  if (!cell.is_date()) fail("{} is no date such as 2024-01-31", what);
  const std::array<Day, 3> days = by_order(cell);
  for (std::size_t order = 0; order < days.size(); ++order) {
    const Day day = days[order];
    fits_[order] = fits_[order] && day && (given_.empty() || given_ == order_names[order]);
    if (day) years_[order].insert(static_cast<int>(date_of(*day).year()));
    has_choice_ = has_choice_ || day != days[0];
  }
  if (std::ranges::count(fits_, true) == 0) {
    fail("{} does not have its day, month and year in the order of {}", what,
         given_.empty() ? "the dates before it" : "--date-order " + given_);
  }
  if (cell.may_lack_year) months_.emplace(date_of(cell.day_first.value_or(0)).month());
  is_usually_day_first_ = is_usually_day_first_ && cell.is_usually_day_first;
}

std::array<bool, 3> DateColumn::likely_orders() const {
  std::array<bool, 3> likely = fits_;
  // Days that are read as years scatter over decades, where the true years are few.
  constexpr std::size_t scattered = 12;
  for (std::size_t order = 0; order < likely.size(); ++order) {
    for (std::size_t other = 0; other < likely.size(); ++other) {
      if (fits_[other] && years_[order].size() >= std::max(scattered, 3 * years_[other].size()))
        likely[order] = false;
    }
  }
  for (std::size_t order = 0; order < likely.size(); ++order) {
    if (likely[order] && usual_ == order_names[order]) return {order == 0, order == 1, order == 2};
  }
  return likely[0] && is_usually_day_first_ ? std::array{true, false, false} : likely;
}

std::string_view DateColumn::order() const {
  const std::array<bool, 3> likely = likely_orders();
  if (!has_choice_ || std::ranges::count(likely, true) != 1) return {};
  return order_names[std::ranges::find(likely, true) - likely.begin()];
}

DateSpan DateColumn::period_of(const DateReadings& cell, std::string_view what) const {
  if (cell.may_lack_year && years_[0].size() > months_.size())
    fail("{} may be a day without a year; write dates as 2024-01-31", what);
  const std::array<bool, 3> likely = likely_orders();
  std::set<std::int32_t> days;
  std::vector<std::string> options;
  for (std::size_t order = 0; order < likely.size(); ++order) {
    if (!likely[order]) continue;
    days.insert(by_order(cell)[order].value_or(0));
    options.push_back(fmt::format("--date-order {}", order_names[order]));
  }
  const std::int32_t first = *days.begin();
  if (days.size() > 1) {
    fail("{} may be {} or {}; say which with {}", what, date_text(first), date_text(*days.rbegin()),
         join_words(options, "or"));
  }
  if (cell.months == 0) return {first, first};
  return {first, number_of(date_of(first) + std::chrono::months(cell.months)) - 1};
}

std::string date_text(std::int32_t day) {
  const Date date = date_of(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string month_name(unsigned month) {
  const std::string_view names = month_names.at(month - 1);
  return static_cast<char>(names[1] & ~0x20) + std::string(names.substr(2, names.find(' ', 1) - 2));
}

}  // namespace conet::reading
