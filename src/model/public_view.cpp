// A value is secret by what can be bought, and not by its own row alone: one that needs an option
// of next year, or that a dated rule holds back, would give the launch away just as well.
#include "model/public_view.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/rules/statements.hpp"
#include "catalogue/wishes/wishlist.hpp"

namespace conet {

PublicView::PublicView(const Model& model, Disclosure disclosure)
    : model_(model),
      disclosure_(std::move(disclosure)),
      table_(model.catalogue() == nullptr ? nullptr : options_of(*model.catalogue())),
      secret_(model.schema()),
      schema_(model.shared_schema()) {
  const std::vector<std::string> names =
      table_ == nullptr ? std::vector<std::string>() : table_->quantities;
  for (const std::string& name : disclosure_.totals) {
    if (std::ranges::count(names, spelling_key(name), spelling_key) == 0)
      fail("the model has no total {}; {}", quote(name), suggest(name, names));
  }
  for (const std::string& name : names) {
    has_total_.push_back(name == "price" ||
                         std::ranges::count(disclosure_.totals, spelling_key(name), spelling_key) >
                             0);
    if (has_total_.back()) totals_.push_back({name, {}});
  }
  const bool has_changes =
      table_ != nullptr && !table_->changes.empty() && table_->changes.back() > day_;
  if (has_changes && !disclosure_.upcoming) find_secrets(*model.catalogue());

  std::vector<Attribute> shown;
  bool has_secrets = false;
  for (const AttributeId id : schema_->ids()) {
    Attribute attribute = schema_->attributes()[id];
    secret_.for_each(id, [&](ValueId value) { attribute.values[value].clear(); });
    const bool has_secret = std::erase(attribute.values, "") > 0;
    has_secrets = has_secrets || has_secret;
    is_shown_.push_back(!has_secret || !std::ranges::all_of(attribute.values, means_nothing));
    if (!is_shown_.back()) continue;
    shown.push_back(std::move(attribute));
    attributes_.push_back(id);
  }
  if (shown.empty()) fail("no product is on sale yet");
  if (has_secrets) schema_ = make_schema(std::move(shown));
}

void PublicView::find_secrets(const Catalogue& catalogue) {
  const Schema& schema = catalogue.schema();
  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  for (const OptionRow& row : table_->rows) {
    if (!row.option || row.from <= day_) continue;
    for (const ValueId value : row.values()) secret_.insert(row.option->attribute, value);
  }
  std::vector<std::string> days(table_->changes.rbegin(), table_->changes.rend());
  days.emplace_back("0001-01-01");
  // The later days come first and add their values, and the earlier ones take theirs away.
  for (const std::string& day : days) {
    wishlist.set("", day);
    const ValueSet& valid = feasibility.valid_values(schema.open_row(), Hidden::include);
    for (const AttributeId attribute : schema.ids()) {
      valid.for_each(attribute, [&](ValueId value) {
        if (day <= day_) return secret_.erase(attribute, value);
        if (!means_nothing(schema.text(attribute, value))) secret_.insert(attribute, value);
      });
    }
  }
}

bool PublicView::is_current() const {
  return table_ == nullptr || table_->changes.empty() || table_->changes.back() <= day_ ||
         period_key(*table_, today()) == period_key(*table_, day_);
}

Choice PublicView::in_model(Choice value) const {
  const AttributeId attribute = in_model(value.attribute);
  return {attribute,
          model_.schema().require(attribute, schema_->text(value.attribute, value.value))};
}

void PublicView::check(std::string_view where, std::string_view on) const {
  if (table_ == nullptr) return;
  if (const std::string day = tidy(on); !disclosure_.upcoming && is_iso_date(day) && day > today())
    fail("{} is still to come, and later days' options and prices are not published", day);
  if (where.empty()) return;
  const Document document{"", std::string(where)};
  StatementReader reader(document);
  Vocabulary words(schema_);
  Conditions gates;
  for (std::vector<Token> tokens; !(tokens = reader.next()).empty();) {
    at_place([&] { return document.place(0); },
             [&] {
               RuleParser(tokens, RuleParser::Source::question, words, gates, totals_).parse_rule();
             });
  }
}

bool PublicView::may_quote(const Citation& rule) const {
  if (schema_ == model_.shared_schema() && totals_.size() == has_total_.size()) return true;
  Vocabulary words(schema_);
  Conditions gates;
  try {
    parse_price_rule(Statement(rule).tokens, RuleParser::Source::question, words, gates, totals_);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace conet
