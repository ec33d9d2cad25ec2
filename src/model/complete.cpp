// Configuration::complete(): one product or several, with their totals and reasons. The method is
// asked first, since most questions have an answer; only when it fails is a conflict looked for.
#include <algorithm>
#include <cassert>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/session.hpp"
#include "net/co/rows.hpp"

namespace conet {
namespace {

/// Hidden attributes take their cheapest values, which are those that the totals count.
void show_hidden(Session& session, Row& product) {
  Row whole = product;
  if (session.has_prices()) session.wishlist().keep_cheapest(product);
  session.feasibility()->fill(whole);
  session.wishlist().restore();
  std::copy(whole.begin() + session.visible, whole.end(), product.begin() + session.visible);
}

void hide_secrets(const Session& session, Completion& completion) {
  for (const AttributeId attribute : session.schema->ids()) {
    if (session.shows(attribute)) continue;
    for (Product& product : completion.products) product.row[attribute] = open_value;
  }
  std::erase_if(completion.reasons,
                [&](const Reason& reason) { return !session.shows(reason.attribute); });
}

}  // namespace

Answer<Completion> complete(Session& session, std::span<const Choice> choices,
                            const CompleteOptions& options) {
  if (options.top == 0 || options.top > limits::top_products) {
    fail("the number of products must be from 1 to {}", with_commas(limits::top_products));
  }
  if (options.distinct == 0) fail("products must differ in at least 1 attribute");
  Completion completion{.method = session.model.resolve(options.method)};
  Predictor& predictor = session.predictor(options.method);
  const Row chosen = row_with(choices, *session.schema);
  require_contexts(session, chosen, options.cheapest);
  if (options.cheapest) session.wishlist().keep_cheapest(chosen);
  if (options.top > 1) {
    completion.products = options.distinct > 1
                              ? predictor.distinct_products(chosen, options.top, options.distinct)
                              : predictor.top_products(chosen, options.top);
  } else if (Row row = chosen; predictor.complete(row)) {
    completion.products.push_back({.row = std::move(row)});
  }
  if (completion.products.empty()) {
    if (auto conflict = find_conflict(session, choices)) return std::move(*conflict);
    return predictor.explain_stuck(chosen);
  }
  if (completion.products.front().probability) completion.exactness = predictor.exactness();
  assert(std::ranges::all_of(choices, [&](Choice choice) {
    return completion.products.front().row[choice.attribute] == choice.value;
  }));
  if (options.hidden && session.feasibility() != nullptr) {
    for (Product& product : completion.products) show_hidden(session, product.row);
    if (options.cheapest) session.wishlist().keep_cheapest(chosen);
  }
  for (Product& product : completion.products) add_quote(session, product, completion.notes);
  if (options.why) {
    completion.reasons = explain(session, choices, completion.products.front().row, options);
  }
  if (session.view() != nullptr) hide_secrets(session, completion);
  return completion;
}

}  // namespace conet
