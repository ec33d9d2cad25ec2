// A price that is left out, or is in another currency, would pass unseen into budgets and quotes.
// So each segment of the options tables is checked for every day on which it changes. A fault
// counts only if a product in the segment can be built.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/formats/feature_model.hpp"
#include "catalogue/formats/readers.hpp"
#include "catalogue/options/price_list.hpp"

namespace conet {
namespace {

/// From `first` on, the segment's days that differ from one another.
std::set<std::string> days_of(const OptionsTable& table, const Segment& segment,
                              const std::string& first) {
  std::set<std::string> days{first};
  for (const std::uint32_t position : segment.rows) {
    const OptionRow& row = table.rows[position];
    days.insert(std::max(first, row.from));
    if (!row.until.empty()) days.insert(std::max(first, day_after(row.until)));
  }
  return days;
}

/// The segments that are on sale without the quantity, on `first` or later, though it is given for
/// others of their attribute. The items of a list count as one attribute here.
std::vector<const Segment*> gaps_in(const OptionsTable& table, std::size_t quantity,
                                    std::span<const Attribute> attributes,
                                    const std::string& first) {
  const auto group_of = [&](const auto& option) -> std::string {
    if (!option) return "";
    const Attribute& attribute = attributes[option->attribute];
    return attribute.list.empty() ? attribute.name : attribute.list;
  };
  std::set<std::string> given;
  for (const OptionRow& row : table.rows) {
    if (row.amounts[quantity]) given.insert(group_of(row.option));
  }
  std::vector<const Segment*> gaps;
  for (const Segment& segment : table.segments) {
    const auto is_lacking = [&](const std::string& day) {
      return table.winner(segment, quantity, day) == nullptr &&
             table.off_sale(segment, day) == nullptr;
    };
    if (given.contains(group_of(segment.option)) &&
        std::ranges::any_of(days_of(table, segment, first), is_lacking))
      gaps.push_back(&segment);
  }
  return gaps;
}

bool needs_amount(const std::string& value) {
  return !means_nothing(value) && means_selected(value).value_or(true);
}

/// Gives `row` a value for each test, such that it can be built. False if there are none.
bool extend(Row& row, std::span<const OneOf> tests, Feasibility& feasibility) {
  if (tests.empty()) return true;
  const auto& [attribute, values] = tests[0];
  const ValueId earlier = row[attribute];
  const ValueSet valid = feasibility.valid_values_of(attribute, row);
  for (const ValueId value : values) {
    if (!valid.contains(attribute, value) || (earlier != open_value && earlier != value)) continue;
    row[attribute] = value;
    if (extend(row, tests.subspan(1), feasibility)) return true;
  }
  row[attribute] = earlier;
  return false;
}

void refuse_gaps(const OptionsTable& table, std::size_t price, const Schema& schema,
                 Feasibility& feasibility, bool are_others_free) {
  std::vector<std::string> unpriced;
  const auto name = [&](std::vector<OneOf> tests) {
    Row row = schema.open_row();
    if (unpriced.size() > most_listed || !extend(row, tests, feasibility)) return;
    std::vector<std::string> parts;
    parts.reserve(tests.size());
    for (const OneOf& test : tests)
      parts.push_back(schema.name(test.attribute) + " = " +
                      schema.text(test.attribute, row[test.attribute]));
    unpriced.push_back(join(parts, " with "));
  };
  for (const Segment* gap : gaps_in(table, price, schema.attributes(), today())) {
    if (!gap->option) {
      if (gap->when.empty()) fail("the base product is on sale on days for which it has no price");
      name(gap->when);
    } else if (!are_others_free) {
      const auto& [attribute, values] = *gap->option;
      for (const ValueId value : values) {
        std::vector<OneOf> tests{{attribute, {value}}};
        tests.insert(tests.end(), gap->when.begin(), gap->when.end());
        if (needs_amount(schema.text(attribute, value))) name(std::move(tests));
      }
    }
  }
  if (unpriced.empty()) return;
  fail(
      "{}: there is no price for {}. Give each a price, or 0 if it is free, or a last day under "
      "'until'. A row with the value * and the price 0 makes an attribute's other values free, and "
      "with the attribute * those of all.",
      printable(table.file), some_of(std::move(unpriced)));
}

/// A row without a currency is in that of its market, or else in that of the other rows for all.
std::string currency_of(const OptionRow& row, const OptionsTable& table, AttributeId market) {
  if (!row.currency.empty()) return row.currency;
  if (const auto markets = row.values_of(market)) return table.currencies[markets->front()];
  return table.currencies.back();
}

void refuse_other_currencies(const OptionsTable& table, std::size_t price, AttributeId market,
                             const Schema& schema, Feasibility& feasibility) {
  for (const Segment& segment : table.segments) {
    for (const std::string& day : days_of(table, segment, "")) {
      const OptionRow* winner = table.winner(segment, price, day);
      if (winner == nullptr || winner->amounts[price] == Decimal() ||
          table.off_sale(segment, day) != nullptr)
        continue;
      const std::string currency = currency_of(*winner, table, market);
      std::vector<OneOf> tests = segment.when;
      if (segment.option) tests.push_back(*segment.option);
      const auto named = std::ranges::find(tests, market, &OneOf::attribute);
      OneOf others{market, {}};
      for (const ValueId value : schema.value_ids(market)) {
        if (table.currencies[value] != currency &&
            (named == tests.end() || std::ranges::binary_search(named->values, value)))
          others.values.push_back(value);
      }
      tests.push_back(others);
      Row row = schema.open_row();
      if (others.values.empty() || !extend(row, tests, feasibility)) continue;
      const auto in_words = [](const std::string& code) {
        return code.empty() ? "no stated currency" : printable(code);
      };
      fail(
          "{}: the price of {} is in {}, but would be added to prices in {} where {} = {}; give it "
          "a row for that market",
          Document{winner->file, {}}.place(winner->line), printable(describe(*winner, schema)),
          in_words(currency), in_words(table.currencies[row[market]]),
          printable(schema.name(market)), printable(schema.text(market, row[market])));
    }
  }
}

void find_missing(OptionsTable& table, std::size_t quantity, ParsedCatalogue& parsed) {
  const std::vector<Attribute>& attributes = parsed.vocabulary.attributes();
  std::set<std::pair<AttributeId, ValueId>> found;
  for (const Segment* gap : gaps_in(table, quantity, attributes, "")) {
    if (!gap->option) continue;
    const auto& [attribute, values] = *gap->option;
    for (const ValueId value : values) {
      if (needs_amount(attributes[attribute].values[value]) &&
          parsed.vocabulary.is_offered(attribute, value))
        found.emplace(attribute, value);
    }
  }
  std::vector<std::string> texts;
  for (const auto& [attribute, value] : found) {
    table.missing[quantity].push_back({attribute, value});
    texts.push_back(attributes[attribute].name + " = " + attributes[attribute].values[value]);
  }
  if (quantity == table.price()) return;
  parsed.note(table.file,
              fmt::format("options with no {}, which add nothing to it until they get one",
                          printable(table.quantities[quantity])),
              texts);
}

/// The discounts and surcharges that are the same number in every currency.
std::vector<std::string> rules_for_all_markets(const OptionsTable& table,
                                               const std::string& market) {
  std::vector<std::string> places;
  for (const Citation& rule : table.rules) {
    const std::string text = spelling_key(rule.text);
    if (is_price_rule(Statement(rule).tokens) && text.starts_with("price") &&
        text.find('%') == text.npos && text.find(spelling_key(market)) == text.npos) {
      places.push_back(rule.place());
    }
  }
  return places;
}

}  // namespace

void link_options(ParsedCatalogue& parsed) {
  if (!parsed.options) return;
  OptionsTable& table = *parsed.options;
  const std::vector<Attribute>& attributes = parsed.vocabulary.attributes();
  try {
    table.link(attributes);
  } catch (const Error& error) {
    if (parsed.unknown_columns.empty()) throw;
    fail("{}. The model has no attribute {} to tell rows apart.", error.what(),
         join_words(parsed.unknown_columns, "or"));
  }
  // Features need not all have a number, and their readers have said so.
  const std::size_t first = table.missing.size();
  table.missing.resize(table.quantities.size());
  for (std::size_t quantity = first; quantity < table.quantities.size() && !parsed.are_others_free;
       ++quantity)
    find_missing(table, quantity, parsed);
  if (const auto price = table.price(); price && parsed.vocabulary.find("price")) {
    parsed.notes.push_back(
        printable(table.file) +
        ": in comparisons, price is this table's total, and not the attribute of that name");
  }
  if (table.market) {
    parsed.note(table.file, "these rules' amounts count in each market's own currency",
                rules_for_all_markets(table, attributes[*table.market].name));
  }
}

void check_prices(const Catalogue& catalogue, const ParsedCatalogue& parsed, bool has_tables,
                  const Monitor& monitor) {
  const OptionsTable* table = options_of(catalogue);
  if (table == nullptr || catalogue.is_empty()) return;
  // A rule's mistake, or a sum that is too large, must not wait for its day.
  std::vector<std::string> days = table->changes;
  days.emplace_back();
  for (const std::string& day : days) {
    monitor.throw_if_stopped();
    Conditions gates;
    const PriceList list(catalogue, day, gates);
  }
  const std::optional<std::size_t> price = table->price();
  if (!price || !has_tables) return;
  Feasibility feasibility(catalogue);
  feasibility.set_monitor(monitor);
  refuse_gaps(*table, *price, catalogue.schema(), feasibility, parsed.are_others_free);
  if (table->market)
    refuse_other_currencies(*table, *price, *table->market, catalogue.schema(), feasibility);
}

}  // namespace conet
