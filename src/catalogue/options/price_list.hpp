// What the options tables and the stored rules come to on one day: the totals as sums, the
// conditions that every product must meet, and the lines of a product's price.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalogue/options/options_table.hpp"
#include "catalogue/rules/statements.hpp"

namespace conet {

class PriceList {
 public:
  /// No repair gives one up.
  struct Condition {
    Citation source;
    /// It keeps an option off sale, and is no rule.
    bool is_sale_date;
    bool is_dated;
    GateId gate;
  };

  struct Preference {
    const Citation* source;
    Choice value;
    GateId condition;
    /// The condition's attributes.
    std::vector<AttributeId> scope;
  };

  struct Line {
    /// With neither this nor a rule, the line is the base product's.
    std::optional<Choice> option;
    /// Its text is empty in a model file that does not have it.
    const Citation* rule;
    Decimal amount;
  };

  /// The catalogue need not have an options table. All gates are made in `gates`, which must
  /// outlive the list.
  PriceList(const Catalogue& catalogue, std::string day, Conditions& gates);

  /// One for each quantity.
  [[nodiscard]] const std::vector<NamedSum>& totals() const { return totals_; }
  [[nodiscard]] const std::vector<Condition>& conditions() const { return conditions_; }
  [[nodiscard]] const std::vector<Preference>& preferences() const { return preferences_; }
  [[nodiscard]] bool holds(GateId gate, RowView product) const {
    return gates_.holds(gate, product);
  }

  /// What the quantity depends on and no customer chooses, as far as `row` leaves it open:
  /// contexts, and for the price whatever decides its currency.
  [[nodiscard]] std::vector<AttributeId> needs(std::size_t quantity, RowView row) const;
  /// Empty if none is named, or if it depends on what `row` leaves open.
  [[nodiscard]] std::string currency(RowView row) const;
  /// For each value of the attribute, its own price, if the other choices settle that.
  [[nodiscard]] std::vector<std::optional<Decimal>> prices_of(AttributeId attribute,
                                                              RowView choices) const;

  // These take a product that has all the attributes that the quantity depends on.

  /// They add up to the total, and none is 0.
  [[nodiscard]] std::vector<Line> lines(std::size_t quantity, RowView product) const;
  /// The product's options that the total leaves out for want of an amount.
  [[nodiscard]] std::vector<Choice> missing(std::size_t quantity, RowView product) const;

 private:
  struct Change {
    const Citation* source;
    PriceRule rule;
  };

  GateId gate_of(std::span<const OneOf> tests);
  void add_rows(std::size_t quantity);
  void add_sale_dates();
  void add_rules();
  void add_change(const Change& change);
  [[nodiscard]] Amount amount_of(const OptionRow& row, std::size_t quantity, RowView product) const;

  Catalogue catalogue_;
  const OptionsTable* table_;
  std::string day_;
  Conditions& gates_;
  std::vector<NamedSum> totals_;
  std::vector<Condition> conditions_;
  std::vector<Preference> preferences_;
  std::vector<Change> changes_;
  /// [quantity][segment], or null.
  std::vector<std::vector<const OptionRow*>> winners_;
  /// For each quantity, sorted.
  std::vector<std::vector<AttributeId>> contexts_;
};

}  // namespace conet
