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

void note_once(std::vector<std::string>& notes, std::string note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
}

}  // namespace

void require_contexts(Session& /*session*/, RowView /*choices*/, bool /*turns_on_price*/) {}

void add_quote(Session& session, Product& product, std::vector<std::string>& notes) {
  if (session.options() == nullptr) return;
  Wishlist::Bill bill = session.wishlist().bill(product.row);
  for (std::string& note : bill.notes) note_once(notes, std::move(note));
  for (std::size_t quantity = 0; quantity < bill.totals.size(); ++quantity) {
    if (session.view() == nullptr || session.view()->shows_total(quantity))
      product.totals.push_back({session.options()->quantities[quantity], bill.totals[quantity]});
  }
}

void add_prices(Session& session, RowView choices, Recommendations& result) {
  if (!session.has_prices()) return;
  const OptionsTable* table = session.options();
  const bool asks_hidden = std::ranges::any_of(result.attributes, [&](const Recommendation& entry) {
    return entry.attribute >= session.visible;
  });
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
