#include "plan/what_if.hpp"

#include "net/co/rows.hpp"
#include "recommend/recommender_data.hpp"

namespace conet {
namespace {

/// The net's parents, with some of them turned into children. To the net, an awning may as well
/// depend on its light as the light on the awning. Unless many others depend on the parent too, the
/// order of the columns is the better guide to what is chosen first.
std::vector<std::vector<AttributeId>> chosen_before(const Recommender& recommender) {
  constexpr std::size_t most_children = 2;
  const auto parents = parents_in(recommend::RecommenderData::of(recommender).learnt().net);
  std::vector<std::size_t> children(parents.size());
  for (const std::vector<AttributeId>& own : parents) {
    for (const AttributeId parent : own) ++children[parent];
  }
  std::vector<std::vector<AttributeId>> before(parents.size());
  for (const AttributeId child : recommender.schema().ids()) {
    for (const AttributeId parent : parents[child]) {
      const bool turns = parent > child && children[parent] <= most_children &&
                         !recommender.schema().is_context(parent);
      before[turns ? parent : child].push_back(turns ? child : parent);
    }
  }
  return before;
}

}  // namespace

Mover::Mover(const Model& before, Market& after, RowView locked)
    : before_(before),
      after_(after),
      locked_(locked.begin(), locked.end()),
      parents_(chosen_before(*before.recommender())),
      order_(recommend::parents_first(parents_)) {
  locked_.resize(after.schema().size(), open_value);
  if (before.catalogue() != nullptr) offer_.emplace(*before.catalogue());
}

Row Mover::translate(RowView product) const {
  Row translated(product.begin(), product.end());
  const Schema& sold = before_.recommender()->schema();
  for (const AttributeId attribute : sold.ids()) {
    if (product[attribute] < sold.domain_size(attribute)) continue;
    const std::string& text = before_.schema().text(attribute, product[attribute]);
    translated[attribute] =
        after_.session.model.schema().find(attribute, text).value_or(open_value);
  }
  return translated;
}

bool Mover::must_move(RowView translated) const {
  return has_open_value(translated) || !after_.is_buildable(translated);
}

Row Mover::draw(RowView choices, std::uint64_t seed) {
  Row product(choices.begin(), choices.end());
  if (!has_open_value(choices)) return product;
  after_.advisor.set_choices(choices);
  after_.advisor.draw(1, seed, [&](RowView drawn) { product.assign(drawn.begin(), drawn.end()); });
  return product;
}

std::optional<Row> Mover::move(RowView product, std::uint64_t seed) {
  const Schema& schema = after_.schema();
  const Row old = translate(product);
  const auto is_fixed = [&](AttributeId id) {
    return schema.is_context(id) || locked_[id] != open_value;
  };
  Row fixed = locked_;
  Row wanted = schema.open_row();
  for (const auto [attribute, value] : choices_of(old))
    (is_fixed(attribute) ? fixed : wanted)[attribute] = value;
  const std::vector<Row> nearest = after_.nearest(fixed, wanted, 1);
  if (nearest.empty()) return std::nullopt;

  Row kept = old;
  Row earlier(product.begin(), product.end());
  std::vector<AttributeId> causes;
  std::vector<AttributeId> effects;
  for (const AttributeId attribute : order_) {
    const bool follows =
        !is_fixed(attribute) && std::ranges::any_of(parents_[attribute], [&](AttributeId parent) {
          return kept[parent] == open_value;
        });
    if (!follows && nearest[0][attribute] == old[attribute]) continue;
    (follows ? effects : causes).push_back(attribute);
    kept[attribute] = open_value;
    if (follows) earlier[attribute] = open_value;
  }
  const Row drawn = draw(kept, 2 * seed);
  for (const AttributeId attribute : causes) kept[attribute] = drawn[attribute];
  const AttributeId first_cause = causes.empty() ? AttributeId{} : std::ranges::min(causes);
  for (const AttributeId attribute : effects) {
    // The net cannot always tell which of two options is chosen first, but the columns mostly do.
    const bool was_free = !offer_ || attribute < first_cause ||
                          offer_->valid_values_of(attribute, earlier).count(attribute) > 1;
    earlier[attribute] = product[attribute];
    kept[attribute] = was_free ? old[attribute] : open_value;
    if (was_free && !after_.is_buildable(kept)) kept[attribute] = open_value;
  }
  return draw(kept, 2 * seed + 1);
}

}  // namespace conet
