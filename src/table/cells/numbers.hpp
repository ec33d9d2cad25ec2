// The one reader of numbers and money, for histories, catalogues' tables and queries.
//
//   NumberColumn column(options.decimal);
//   for (const auto& cell : cells) column.see(read_number(cell));
//   for (const auto& cell : cells) use(column.value_of(read_number(cell), quote(cell)));
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "conet/schema.hpp"

namespace conet::reading {

/// What a text can mean. The two differ only for one such as 1,200 or 1.200.
struct NumberReadings {
  std::optional<double> with_point;
  std::optional<double> with_comma;
  /// The currency before the number, or whatever stands behind it. "€" becomes "EUR".
  std::string unit;

  [[nodiscard]] bool is_number() const { return with_point || with_comma; }
};

/// Reads 1,200.5, 1.200,5, 1’200.5 mm, CHF 12, R$ 1,50, 150,00-, (150.00), 150,- and $-. A typed
/// cell is a number in its workbook or frame, so its mark is a decimal point.
NumberReadings read_number(std::string_view text, bool is_typed = false);

/// "EUR", "$" or "kr"
bool is_currency(std::string_view unit);
/// "mm" or "kWh", but not the "i" of 320i or the "k" of 5k.
bool is_measure(std::string_view unit);

/// No cell can say whether its 1.250 is a thousand and more, so its column decides as a whole.
class NumberColumn {
 public:
  /// `decimal` is as in CsvOptions.
  explicit NumberColumn(std::string_view decimal = {}) : given_(decimal) {}

  void see(const NumberReadings& cell);
  /// After all cells were seen. Throws an Error, which starts with `what`, for a cell that is no
  /// number, or that leaves its decimal mark in doubt.
  [[nodiscard]] double value_of(const NumberReadings& cell, std::string_view what) const;
  /// Throws such an Error if the cell's unit is not the column's. A currency or a measure need not
  /// stand in every cell.
  void check_unit(const NumberReadings& cell, std::string_view what) const;
  /// The first that was seen beside a number other than 0.
  [[nodiscard]] const std::string& unit() const { return unit_; }

 private:
  std::string given_;
  /// The mark of the first cell that has only one reading.
  std::string_view mark_;
  std::string unit_;
  bool has_bare_number_ = false;
};

/// A choice for a numeric attribute as a plain decimal: "1.200,5 mm" gives "1200.5". Other text
/// comes back as it is. Throws an Error for another unit than the attribute's, and for a number
/// such as 1,200 if both of its readings are in range.
std::string plain_number(const Schema& schema, AttributeId attribute, std::string_view text,
                         std::string_view decimal = {}, bool is_typed = false);

/// The shortest plain decimal, such as "-12.5", to 15 digits.
std::string number_text(double number);

}  // namespace conet::reading
