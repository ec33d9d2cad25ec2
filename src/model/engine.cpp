#include "model/engine.hpp"

#include <algorithm>

namespace conet {
namespace {

/// The row over the net's schema, with the values that the net lacks opened.
Row known_part(RowView row, const Schema& base) {
  Row known = base.open_row();
  for (const AttributeId attribute : base.ids()) {
    if (row[attribute] < base.domain_size(attribute)) known[attribute] = row[attribute];
  }
  return known;
}

}  // namespace

Sweeper& Engine::sweeper() {
  if (!sweeper_) sweeper_.emplace(model.compiled_net());
  return *sweeper_;
}

Advisor& Engine::advisor() {
  if (!advisor_) advisor_.emplace(*model.recommender(), model.catalogue());
  return *advisor_;
}

Feasibility* Engine::feasibility() {
  if (model.catalogue() == nullptr) return nullptr;
  if (!feasibility_) feasibility_.emplace(*model.catalogue());
  return &*feasibility_;
}

bool Engine::complete(RowSpan row, Method method) {
  if (method == Method::sweep) return sweep(row);
  advisor().set_choices(row);
  if (!advisor_->complete(product_)) return false;
  std::copy_n(product_.begin(), row.size(), row.begin());
  return true;
}

bool Engine::fill_likeliest(RowSpan row) {
  if (model.recommender() == nullptr) return sweep(row);
  if (feasibility() != nullptr && !feasibility_->is_buildable(row)) return false;
  advisor().set_choices(row);
  for (const AttributeId attribute : IdRange<AttributeId>(visible)) {
    if (row[attribute] == open_value) row[attribute] = advisor_->likeliest(attribute);
  }
  return true;
}

bool Engine::sweep(RowSpan row) {
  if (model.catalogue() == nullptr) return sweeper().optimise(row);
  if (!std::holds_alternative<CoNet>(model.any_net()) && sweep_by_whole_orders(row)) return true;
  if (!constrained_) constrained_.emplace(model.compiled_net(), *model.catalogue());
  return constrained_->optimise(row) == ConstrainedSweeper::Outcome::completed;
}

/// CP-nets and LP-trees know their second-best values. On false, `row` is as it was.
bool Engine::sweep_by_whole_orders(RowSpan row) {
  Feasibility& buildable = *feasibility();
  if (!buildable.start(row)) return false;
  const auto pick = [&](AttributeId attribute, std::span<const ValueId> ranked) {
    if (row[attribute] == open_value) {
      const auto found = std::find_if(ranked.begin(), ranked.end(), [&](ValueId value) {
        return buildable.try_choose({attribute, value});
      });
      if (found != ranked.end()) return *found;
      buildable.choose_best(attribute, [](AttributeId, ValueId) { return 0; });
    }
    // The rules see their best value in place of one that only the catalogue has.
    return ranked.front();
  };
  Row known = known_part(row, *schema_of(model.any_net()));
  if (!ranked_sweep(model.any_net(), known, pick)) return false;
  std::copy_n(buildable.chosen().begin(), visible, row.begin());
  return true;
}

Stuck Engine::explain_stuck(RowView choices) {
  Row row(choices.begin(), choices.end());
  sweep(row);
  return constrained_ ? constrained_->explain_stuck() : sweeper().explain_stuck(row);
}

Row Engine::net_view(RowView product) {
  Row known = known_part(product, model.net().schema());
  sweeper().optimise(known);
  return known;
}

}  // namespace conet
