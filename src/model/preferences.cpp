// `prefer colour = cream when line = cargo` is a default and no evidence, so it changes no
// probability. The method first gives its product. Each preference whose condition that product
// meets is then pinned, with the condition's attributes, and the rest is completed again.
//
// Invariant: the product has all pinned values, so no preference undoes one that was followed.
#include <algorithm>
#include <cmath>

#include "catalogue/options/price_list.hpp"
#include "model/session.hpp"

namespace conet {
namespace {

using Preference = PriceList::Preference;

class PreferringPredictor final : public Predictor {
 public:
  PreferringPredictor(Session& session, std::unique_ptr<Predictor> method)
      : session_(session), method_(std::move(method)) {}

  bool complete(RowSpan row) override {
    const Row choices(row.begin(), row.end());
    if (!method_->complete(row)) return false;
    follow(choices, row);
    return true;
  }

  bool fill_likeliest(RowSpan row) override {
    const std::vector<const Preference*> followed = followed_for(row);
    if (!method_->fill_likeliest(row)) return false;
    for (const Preference* preference : followed)
      row[preference->value.attribute] = preference->value.value;
    return true;
  }

  std::vector<Product> top_products(RowView choices, std::size_t count) override {
    return lead_with_preferred(method_->top_products(choices, count), choices, count, 1);
  }

  std::vector<Product> distinct_products(RowView choices, std::size_t count,
                                         std::size_t distinct) override {
    return lead_with_preferred(method_->distinct_products(choices, count, distinct), choices, count,
                               distinct);
  }

  [[nodiscard]] Exactness exactness() const override { return exactness_; }

  bool rank(RowView choices, std::span<Recommendation> entries) override {
    if (!method_->rank(choices, entries)) return false;
    exactness_ = method_->exactness();
    for (const Preference* preference : followed_for(choices)) {
      const auto entry =
          std::ranges::find(entries, preference->value.attribute, &Recommendation::attribute);
      if (entry == entries.end()) continue;
      for (RankedValue& ranked : entry->values)
        ranked.is_preferred = ranked.value == preference->value.value;
    }
    return true;
  }

  void explain(RowView choices, RowView product, std::span<Reason*> reasons) override {
    std::vector<Reason*> others(reasons.begin(), reasons.end());
    for (const Preference* preference : followed_for(choices)) {
      const auto found = std::ranges::find(others, preference->value.attribute, &Reason::attribute);
      if (found == others.end()) continue;
      (*found)->kind = Reason::Kind::preferred;
      (*found)->text = "the catalogue's default";
      if (session_.quotes_rules) (*found)->rules = {*preference->source};
      others.erase(found);
    }
    method_->explain(choices, product, others);
  }

  double log_likelihood(RowView choices) override { return method_->log_likelihood(choices); }
  Stuck explain_stuck(RowView choices) override { return method_->explain_stuck(choices); }

 private:
  bool applies(const Preference& preference, RowView pinned, RowView product) {
    if (pinned[preference.value.attribute] != open_value) return false;
    Row whole(product.begin(), product.end());
    whole.resize(session_.schema->size(), open_value);
    const auto is_open = [&](AttributeId attribute) { return whole[attribute] == open_value; };
    for (const AttributeId attribute : preference.scope) {
      if (is_open(attribute) && session_.schema->is_context(attribute)) return false;
    }
    if (std::ranges::any_of(preference.scope, is_open)) session_.feasibility()->fill(whole);
    return session_.wishlist().price_list()->holds(preference.condition, whole);
  }

  /// Changes `product`, which is the method's for `choices`. Earlier lines come first, and one may
  /// make the condition of another true.
  std::vector<const Preference*> follow(RowView choices, RowSpan product) {
    std::vector<const Preference*> waiting;
    for (const Preference& preference : session_.wishlist().price_list()->preferences())
      waiting.push_back(&preference);
    std::vector<const Preference*> followed;
    Row pinned(choices.begin(), choices.end());
    // A value that a condition has pinned is still the default, where a line prefers it.
    const auto is_due = [&](const Preference* preference) {
      const auto [attribute, value] = preference->value;
      return applies(*preference, pinned[attribute] == value ? choices : RowView(pinned), product);
    };
    for (auto next = waiting.begin();
         (next = std::ranges::find_if(waiting, is_due)) != waiting.end();) {
      session_.throw_if_stopped();
      const Preference& preference = **next;
      waiting.erase(next);
      Row more = pinned;
      for (const AttributeId attribute : preference.scope) {
        if (attribute < session_.visible) more[attribute] = product[attribute];
      }
      const auto [attribute, value] = preference.value;
      more[attribute] = value;
      if (product[attribute] != value) {
        Row changed = more;
        if (!method_->complete(changed)) continue;
        std::ranges::copy(changed, product.begin());
      }
      pinned = std::move(more);
      followed.push_back(&preference);
    }
    return followed;
  }

  std::vector<const Preference*> followed_for(RowView choices) {
    Row product(choices.begin(), choices.end());
    if (!method_->complete(product)) return {};
    return follow(choices, product);
  }

  std::vector<Product> lead_with_preferred(std::vector<Product> products, RowView choices,
                                           std::size_t count, std::size_t distinct) {
    exactness_ = method_->exactness();
    if (products.empty()) return products;
    Product first = products.front();
    follow(choices, first.row);
    if (first.row == products.front().row) return products;
    if (first.probability)
      first.probability = std::exp(log_likelihood(first.row) - log_likelihood(choices));
    std::erase_if(products, [&](const Product& product) {
      std::size_t differences = 0;
      for (std::size_t index = 0; index < first.row.size(); ++index)
        differences += product.row[index] != first.row[index] ? 1 : 0;
      return differences < distinct;
    });
    products.insert(products.begin(), std::move(first));
    products.resize(std::min(products.size(), count));
    return products;
  }

  Session& session_;
  std::unique_ptr<Predictor> method_;
  Exactness exactness_;
};

}  // namespace

std::unique_ptr<Predictor> with_preferences(Session& session, std::unique_ptr<Predictor> method) {
  if (session.options() == nullptr || !session.options()->has_preferences) return method;
  return std::make_unique<PreferringPredictor>(session, std::move(method));
}

}  // namespace conet
