// Prices in answers. A total that depends on an open context has no one amount, and may not even
// have one currency. So an answer leaves it out and says what it needs, and a question that turns
// on it is refused.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/options/price_list.hpp"
#include "model/session.hpp"

namespace conet {
namespace {

std::string ask_for(const std::string& total, std::span<const AttributeId> needs,
                    const Session& session) {
  std::vector<std::string> names;
  for (const AttributeId attribute : needs)
    names.push_back(printable(session.schema->name(attribute)));
  const ValueSet& live = CatalogueData::of(*session.model.catalogue()).live;
  std::string example;
  live.for_each(needs[0], [&](ValueId value) {
    if (example.empty() && session.shows({needs[0], value}))
      example = session.schema->text(needs[0], value);
  });
  return fmt::format("the {} depends on {}; give {}, as in {}={}", printable(total),
                     join_words(names, "and"), names.size() == 1 ? "it" : "them", names[0],
                     printable(example));
}

void note_once(std::vector<std::string>& notes, std::string note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
}

QuoteLine in_words(const PriceList::Line& line, const PublicView* view) {
  QuoteLine words{.option = line.option, .amount = line.amount};
  if (line.rule == nullptr) return words;
  const bool is_quoted =
      !line.rule->text.empty() && (view == nullptr || view->may_quote(*line.rule));
  const char* kind = line.amount < Decimal() ? "discount" : "surcharge";
  words.rule = is_quoted ? line.rule->text : kind;
  return words;
}

}  // namespace

void require_contexts(Session& session, RowView choices, bool turns_on_price) {
  const OptionsTable* table = session.options();
  if (table == nullptr || (!session.has_wishes() && !turns_on_price)) return;
  std::vector<std::size_t> totals = session.wishlist().named_totals();
  if (const auto price = table->price(); price && turns_on_price) totals.push_back(*price);
  for (const std::size_t total : totals) {
    // Only an attribute of the same name lets a wish get this far.
    if (session.view() != nullptr && !session.view()->shows_total(total))
      fail("wishes cannot compare {}", quote(table->quantities[total]));
    const std::vector<AttributeId> needs = session.wishlist().price_list()->needs(total, choices);
    if (!needs.empty()) throw Error(ask_for(table->quantities[total], needs, session));
  }
}

void add_quote(Session& session, Product& product, std::vector<std::string>& notes) {
  const OptionsTable* table = session.options();
  if (table == nullptr || table->quantities.empty()) return;
  const PriceList& list = *session.wishlist().price_list();
  const Schema& schema = *session.schema;
  Row priced = session.wishlist().priced_product(product.row);
  if (priced.empty()) return;
  priced.resize(schema.size(), open_value);
  // No total depends on what is still open.
  Row whole = priced;
  std::ranges::replace(whole, open_value, ValueId{});
  for (std::size_t quantity = 0; quantity < table->quantities.size(); ++quantity) {
    if (session.view() != nullptr && !session.view()->shows_total(quantity)) continue;
    const std::string& name = table->quantities[quantity];
    const bool is_price = quantity == table->price();
    if (std::vector<AttributeId> needs = list.needs(quantity, product.row); !needs.empty()) {
      note_once(notes, ask_for(name, needs, session));
      if (is_price) product.needs = std::move(needs);
      continue;
    }
    Total& total = product.totals.emplace_back(Total{name, {}});
    for (const PriceList::Line& line : list.lines(quantity, whole)) {
      total.amount.millionths += line.amount.millionths;
      if (is_price) product.lines.push_back(in_words(line, session.view()));
    }
    if (is_price) product.currency = list.currency(whole);
    for (const Choice option : list.missing(quantity, priced)) {
      note_once(notes, fmt::format("{} has no {} in the options table, so the total leaves it out",
                                   describe({&option, 1}, schema), printable(name)));
    }
  }
}

void add_prices(Session& session, RowView choices, Recommendations& result) {
  const OptionsTable* table = session.options();
  const std::optional<std::size_t> price = table == nullptr ? std::nullopt : table->price();
  if (!price) return;
  const PriceList& list = *session.wishlist().price_list();
  result.needs = list.needs(*price, choices);
  if (!result.needs.empty()) return result.notes.push_back(ask_for("price", result.needs, session));
  result.currency = list.currency(choices);
  bool asks_hidden = false;
  for (Recommendation& entry : result.attributes) {
    asks_hidden = asks_hidden || entry.attribute >= session.visible;
    if (entry.attribute == table->market) continue;
    const auto prices = list.prices_of(entry.attribute, choices);
    for (RankedValue& ranked : entry.values) ranked.price = prices[ranked.value];
  }
  try {
    const auto lowest = session.wishlist().lowest_prices(
        choices, asks_hidden ? Hidden::include : Hidden::leave_out);
    for (Recommendation& entry : result.attributes) {
      // Another market's prices would be in another currency.
      if (entry.attribute == table->market) continue;
      for (RankedValue& ranked : entry.values)
        ranked.lowest_price = lowest[entry.attribute][ranked.value];
    }
  } catch (const TimedOut&) {
    // Under the solver this is by far the slowest part, and the rest is of use without it.
    result.notes.emplace_back("the lowest prices are left out, because the time limit passed");
  }
}

}  // namespace conet
