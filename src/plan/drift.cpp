// Changes of taste are measured on the history: each period is predicted by the year before it, and
// what chance does not explain of the errors is drift.
#include "plan/drift.hpp"

#include <numeric>

#include "recommend/recommender_data.hpp"

namespace conet {
namespace {

using recommend::Period;

double drift_of(std::span<const Period> periods, AttributeId attribute) {
  constexpr std::int32_t year = 366;
  double excess = 0;
  double spread = 0;
  for (std::size_t now = 1; now < periods.size(); ++now) {
    std::size_t first = now - 1;
    while (first > 0 && periods[first - 1].first_day >= periods[now].first_day - year) --first;
    std::vector<double> past(periods[now].counts[attribute].size());
    for (const Period& period : periods.subspan(first, now - first))
      std::ranges::transform(past, period.counts[attribute], past.begin(), std::plus());
    const double past_orders = std::accumulate(past.begin(), past.end(), 0.0);
    if (past_orders == 0 || periods[now].orders == 0) continue;
    for (std::size_t value = 0; value < past.size(); ++value) {
      const double before = past[value] / past_orders;
      const double after = periods[now].counts[attribute][value] / periods[now].orders;
      const double own = (before + after) / 2 * (1 - (before + after) / 2);
      excess +=
          (after - before) * (after - before) - own * (1 / past_orders + 1 / periods[now].orders);
      spread += own;
    }
  }
  return spread > 0 ? std::max(excess / spread, 0.0) : 0;
}

}  // namespace

std::vector<double> model_spreads(const Recommender& recommender, double share) {
  const auto& data = recommend::RecommenderData::of(recommender);
  std::vector<double> spreads;
  for (const AttributeId attribute : recommender.schema().ids()) {
    // The shown rules count the orders that this attribute has not forgotten.
    double orders = 0;
    for (const Rule& rule : data.shown().table(attribute).rules)
      orders += recommend::orders_in(rule.counts);
    spreads.push_back(1 / (1 + share * orders) + drift_of(data.learnt().periods, attribute));
  }
  return spreads;
}

}  // namespace conet
