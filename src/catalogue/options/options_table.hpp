// The options table: what each option is called, when it is on sale, and what it adds to a
// product's price and other totals. docs/prices.md describes its file.
#pragma once

#include <span>
#include <vector>

#include "base/json_fwd.hpp"
#include "catalogue/rules/rule_parser.hpp"
#include "conet/catalogue.hpp"

namespace conet {

/// Ids are those of the catalogue's schema.
struct OptionRow {
  /// open_value in a row that describes the attribute. Absent for the base product.
  std::optional<Choice> option;
  std::size_t line = 0;
  std::string label;
  std::string group;
  std::string image;
  /// The first and the last day on sale, as in "2027-03-01". Empty for no bound.
  std::string from;
  std::string until;
  /// An older value of the attribute, whose customers this one starts with.
  ValueId like = open_value;
  /// For each quantity. An empty cell adds nothing.
  std::vector<std::optional<Decimal>> amounts;
};

struct OptionsTable {
  struct Adjustment {
    std::size_t quantity;
    Amount amount;
  };

  /// The position of the quantity "price".
  [[nodiscard]] std::optional<std::size_t> price() const;

  std::string file;
  /// The names of the columns of numbers.
  std::vector<std::string> quantities;
  std::vector<OptionRow> rows;
  /// For each quantity, the options that lack it though others of their attribute have it.
  std::vector<std::vector<Choice>> missing;
  /// From the catalogue's rules. A discount has a negative amount.
  std::vector<Adjustment> surcharges;
  /// Root i is the condition of surcharge i.
  Formula conditions;
};

/// Null if the catalogue has no options table. It lasts as long as the catalogue.
const OptionsTable* options_of(const Catalogue& catalogue);

struct Like {
  AttributeId attribute;
  ValueId value;
  /// It is like no other value itself: chains are followed to their end.
  ValueId older;
};

/// One for each quantity. The surcharges' conditions are copied into `gates`.
std::vector<NamedSum> totals_of(const OptionsTable& table, std::span<const Attribute> attributes,
                                FormulaBuilder& gates);

/// Throws an Error if values are like each other in a circle.
std::vector<Like> likes_in(const OptionsTable& options);

/// Whether the value is the absence of an option, which needs no price and is always on sale.
bool means_nothing(std::string_view value);

/// Whether the text is a day of the calendar, written as "2027-03-01". Such texts sort by time.
bool is_iso_date(std::string_view text);
/// In that form, in the local time zone.
std::string today();

Json options_json(const OptionsTable& table, const Schema& schema);
OptionsTable read_options(const Json& json, const Schema& schema);

}  // namespace conet
