// The one reader of dates. A day is counted from 1970-01-01.
//
//   DateColumn column(options.date_order);
//   for (const auto& cell : cells) column.see(read_date(cell), quote(cell));
//   for (const auto& cell : cells) use(column.period_of(read_date(cell), quote(cell)));
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace conet::reading {

/// The number that spreadsheets give to 1970-01-01.
inline constexpr std::int32_t spreadsheet_day_of_1970 = 25'569;

/// What a text can mean, each as its first day. They differ only for one such as 01/02/03.
struct DateReadings {
  std::optional<std::int32_t> day_first;
  std::optional<std::int32_t> month_first;
  std::optional<std::int32_t> year_first;
  /// The length of a month, a quarter or a year. 0 for a day.
  int months = 0;
  /// As in 01.02.03 and 01-Feb-03, where no country puts the month or the year first.
  bool is_usually_day_first = false;
  /// Jan-24 may also be a day without a year.
  bool may_lack_year = false;

  [[nodiscard]] bool is_date() const { return day_first || month_first || year_first; }
};

/// Reads 2024-01-31, 31.01.2024, 1/31/24, 31 Jan 2024, 2024-01 and 2024-Q1, and ignores a time.
DateReadings read_date(std::string_view text);

/// For a column that is known to hold dates: also 2024, 202401, 20240131, a spreadsheet's 45322,
/// and seconds or milliseconds since 1970.
DateReadings read_date_or_number(std::string_view text);

/// The first and the last day of what a cell names.
struct DateSpan {
  std::int32_t first;
  std::int32_t last;
};

/// 01/02/2024 has two readings, so a column decides as a whole: 13/02/2024 settles all of it.
class DateColumn {
 public:
  /// `given` is as in CsvOptions. `usual` decides where nothing else does.
  explicit DateColumn(std::string_view given = {}, std::string_view usual = {})
      : given_(given), usual_(usual) {}

  /// Throws an Error, which starts with `what`, for a cell that is no date in an order that fits
  /// those before it.
  void see(const DateReadings& cell, std::string_view what);
  /// After all cells were seen. Throws such an Error if the order is in doubt, and matters.
  [[nodiscard]] DateSpan period_of(const DateReadings& cell, std::string_view what) const;
  /// "dmy", "mdy" or "ymd". Empty if it is in doubt, or makes no difference.
  [[nodiscard]] std::string_view order() const;

 private:
  [[nodiscard]] std::array<bool, 3> likely_orders() const;

  std::string given_;
  std::string usual_;
  /// By order: whether all cells have that reading, and the years that it gives.
  std::array<bool, 3> fits_{true, true, true};
  std::array<std::set<int>, 3> years_;
  std::set<unsigned> months_;
  bool has_choice_ = false;
  bool is_usually_day_first_ = true;
};

/// 2024-01-31
std::string date_text(std::int32_t day);
/// "January" for 1.
std::string month_name(unsigned month);

}  // namespace conet::reading
