#include "recommend/product_odds.hpp"

namespace conet::recommend {
namespace {

/// What a value that only the catalogue has does to a product's weight.
constexpr LogWeight unsold_value_weight = -12;
constexpr LogWeight negligible_odds = -6;

int count_unsold(const ValueNumbering& numbering, RowView row) {
  int count = 0;
  for (const AttributeId attribute : numbering.ids()) {
    count += static_cast<int>(row[attribute] != open_value) &
             static_cast<int>(!numbering.has({attribute, row[attribute]}));
  }
  return count;
}

}  // namespace

ProductOdds::ProductOdds(const RecommenderParts& parts, Predictor& predictor)
    : parts_(&parts),
      predictor_(&predictor),
      new_orders_(binary_log(parts.novelty.new_orders)),
      choices_(parts.schema->open_row()),
      voters_(predictor.vote().everyone()),
      agreeing_(voters_.set) {}

void ProductOdds::anchor(RowView choices) {
  std::copy_n(choices.begin(), choices_.size(), choices_.begin());
  predictor_->observe(choices);
  Vote& vote = predictor_->vote();
  voters_ = vote.nearest();
  const int unsold = count_unsold(parts_->numbering, choices);
  is_exact_ = vote.distance() == 0 && unsold == 0;

  const Novelty& novelty = parts_->novelty;
  const LogWeight repeats = binary_log(novelty.repeat_weight(vote.tally(voters_)));
  const LogWeight as_new = new_orders_ + predictor_->posterior().log_chance(choices);
  const LogWeight odds =
      vote.distance() == 0 ? repeats - as_new : binary_log(novelty.copy_odds_at(vote.distance()));
  per_repeat_ =
      odds < negligible_odds ? no_weight : as_new + odds - repeats + unsold * unsold_value_weight;
}

void ProductOdds::dismiss(std::size_t product) {
  toggle(voters_.set.data(), product);
  --voters_.size;
}

LogWeight ProductOdds::with_repeats(LogWeight as_new, Tally tally) const {
  if (tally.products == 0 || !voters_matter()) return as_new;
  return add_logs(as_new, per_repeat_ + binary_log(parts_->novelty.repeat_weight(tally)));
}

LogWeight ProductOdds::weight(RowView row) {
  const ValueNumbering& numbering = parts_->numbering;
  const LogWeight as_new = new_orders_ + predictor_->posterior().log_chance(row) +
                           count_unsold(numbering, row) * unsold_value_weight;
  agreeing_ = voters_.set;
  for (const AttributeId attribute : numbering.ids()) {
    const Choice choice{attribute, row[attribute]};
    if (choice.value == choices_[attribute]) continue;
    if (!numbering.has(choice) || select_holders(parts_->index.holders(choice), agreeing_.data(),
                                                 agreeing_.size(), agreeing_.data()) == 0) {
      return as_new;
    }
  }
  return with_repeats(as_new, parts_->index.tally(agreeing_));
}

LogWeight ProductOdds::voter_weight(std::size_t product, RowView row) {
  return with_repeats(new_orders_ + predictor_->posterior().log_chance(row),
                      {1, parts_->index.products().orders[product]});
}

bool ProductOdds::new_may_beat(LogWeight weight) {
  // A peak below the best seller's weight is most likely that product, even if it cannot be built.
  for_each_product(voters_.set, [&](std::size_t product) {
    if (is_exact_)
      weight =
          std::max(weight, with_repeats(no_weight, {1, parts_->index.products().orders[product]}));
    return false;
  });
  return new_orders_ + predictor_->posterior().log_peak_chance(choices_) > weight;
}

LogWeight log_chance(const RecommenderParts& parts, Predictor& predictor, RowView row) {
  const Novelty& novelty = parts.novelty;
  predictor.observe(row);
  Vote& vote = predictor.vote();
  LogWeight weight = binary_log(novelty.new_orders) + predictor.posterior().log_chance(row);
  if (vote.distance() == 0) {
    weight = add_logs(weight, binary_log(novelty.repeat_weight(vote.tally(vote.nearest()))));
  }
  const float total = novelty.new_orders + novelty.repeat_weight(parts.index.total());
  return std::min(0.0, weight - binary_log(total)) +
         count_unsold(parts.numbering, row) * unsold_value_weight;
}

}  // namespace conet::recommend
