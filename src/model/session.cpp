// Wishes reach the methods only through the session's one Feasibility: once they are set there, a
// product that misses a wish counts as unbuildable. So no method knows of wishes or prices.
#include "model/session.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"

namespace conet {

std::vector<Product> Predictor::distinct_products(RowView /*choices*/, std::size_t /*count*/,
                                                  std::size_t /*distinct*/) {
  fail("--distinct needs a learnt model");
}

void Session::set_wishes(std::string_view where, std::string_view on) {
  where_.clear();
  on_.clear();
  renew_view();
  if (where.empty() && on.empty()) return;
  if (view_) view_->check(where, on);
  wishlist().set_monitor(monitor.within(time_limit));
  wishlist().set(where, on, schema);
  if (!wishlist().texts().empty()) where_ = where;
  on_ = on;
}

void Session::renew_view() {
  if (view_ && !view_->is_current()) view_ = PublicView(model, view_->disclosure());
}

void Session::begin_answer() {
  monitor.throw_if_stopped();
  renew_view();
  answer_monitor_ = monitor.within(time_limit);
  if (feasibility() == nullptr) return;
  wishlist().set_monitor(answer_monitor_);
  wishlist().set(where_, on_, schema);
}

Predictor& Session::predictor(Method method) {
  const bool is_best = model.resolve(method) == Method::best;
  std::unique_ptr<Predictor>& predictor =
      is_best ? best_[feasibility() == nullptr ? 0 : 1] : sweep_;
  if (!predictor)
    predictor =
        with_preferences(*this, is_best ? make_best_predictor(*this) : make_sweep_predictor(*this));
  return *predictor;
}

Feasibility& Session::reasoner() {
  if (!catalogue_)
    catalogue_ =
        model.catalogue() != nullptr ? *model.catalogue() : Catalogue(model.shared_schema());
  if (!feasibility_) feasibility_.emplace(*catalogue_);
  return *feasibility_;
}

Feasibility* Session::feasibility() {
  return model.catalogue() != nullptr || has_wishes() ? &reasoner() : nullptr;
}

Wishlist& Session::wishlist() {
  Feasibility& feasibility = reasoner();
  if (!wishlist_) wishlist_.emplace(*catalogue_, feasibility);
  return *wishlist_;
}

void Session::set_wishes_aside() {
  std::vector<std::size_t> all(wishlist().texts().size());
  std::iota(all.begin(), all.end(), 0);
  wishlist().drop(all);
}

std::vector<std::string> Session::wish_texts(std::span<const std::size_t> positions) {
  std::vector<std::string> texts;
  for (const std::size_t position : positions) texts.push_back(wishlist().texts()[position]);
  return texts;
}

const OptionsTable* Session::options() const {
  return model.catalogue() == nullptr ? nullptr : options_of(*model.catalogue());
}

bool Session::is_judged(AttributeId attribute) {
  if (feasibility() == nullptr) return false;
  const auto judges = [&](const OptionRow& row) {
    const bool names_it =
        row.values_of(attribute) && !(row.is_for_attribute() && row.option->attribute == attribute);
    return (names_it || row.per == attribute) &&
           (row.is_dated() || !row.currency.empty() ||
            std::ranges::any_of(row.amounts,
                                [](const auto& amount) { return amount.has_value(); }));
  };
  return feasibility()->constrains(attribute) ||
         (options() != nullptr && std::ranges::any_of(options()->rows, judges));
}

ValueId learnt_value(const Model& model, AttributeId attribute, ValueId value) {
  const Schema& learnt = *schema_of(model.any_net());
  if (value == open_value || value < learnt.domain_size(attribute)) return value;
  const std::optional<double> number = model.schema().number(attribute, value);
  return number ? learnt.nearest(attribute, *number) : open_value;
}

Row learnt_row(const Model& model, RowView row) {
  Row learnt = model.visible_schema()->open_row();
  for (const AttributeId attribute : IdRange<AttributeId>(learnt.size())) {
    learnt[attribute] = learnt_value(model, attribute, row[attribute]);
  }
  return learnt;
}

}  // namespace conet
