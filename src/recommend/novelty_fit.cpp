#include "recommend/novelty_fit.hpp"

#include <limits>

namespace conet::recommend {
namespace {

double log_weight(const Novelty& novelty, Tally repeats, double log_chance) {
  const double as_new = binary_log(novelty.new_orders) + log_chance;
  if (repeats.products == 0) return as_new;
  return add_logs(as_new, binary_log(novelty.repeat_weight(repeats)));
}

double log_chance_of(const Ending& ending, const Novelty& novelty) {
  if (ending.distance == 0) {
    return log_weight(novelty, ending.same_ending, ending.log_whole) -
           log_weight(novelty, ending.voters, ending.log_start);
  }
  const float odds = novelty.copy_odds_at(ending.distance);
  double weight = ending.log_whole - ending.log_start;
  if (ending.same_ending.products > 0) {
    const float share =
        novelty.repeat_weight(ending.same_ending) / novelty.repeat_weight(ending.voters);
    weight = add_logs(weight, binary_log(odds * share));
  }
  return weight - binary_log(1 + odds);
}

}  // namespace

Novelty fit_novelty(std::span<const Ending> endings, Tally history) {
  Novelty best{.new_orders = static_cast<float>(history.products) / 2};
  double best_score = -std::numeric_limits<double>::infinity();
  // One number at a time, each over a few values.
  const auto vary = [&](float Novelty::* number, float unit, std::initializer_list<float> factors) {
    Novelty trial = best;
    for (const float factor : factors) {
      trial.*number = unit * factor;
      double score = 0;
      for (const Ending& ending : endings) score += log_chance_of(ending, trial);
      if (score <= best_score) continue;
      best_score = score;
      best = trial;
    }
  };
  const std::initializer_list<float> discounts{0.5F, 0.1F, 0.3F, 0.65F, 0.8F, 0.9F, 0.97F, 0.995F};
  vary(&Novelty::discount, 1, discounts);
  vary(&Novelty::new_orders, best.new_orders, {0.03F, 0.1F, 0.3F, 3, 10, 100});
  vary(&Novelty::discount, 1, discounts);
  vary(&Novelty::new_orders, best.new_orders, {0.5F, 0.7F, 1.4F, 2});
  vary(&Novelty::copy_odds, 1, {0.002F, 0.03F, 0.1F, 0.25F, 0.5F, 2, 4});
  return best;
}

}  // namespace conet::recommend
