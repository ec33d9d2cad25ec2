// The values whose shares have moved over a dated history.
#include <algorithm>
#include <functional>
#include <numeric>

#include "recommend/periods.hpp"
#include "report/figures.hpp"
#include "report/significance.hpp"
#include "table/cells/dates.hpp"

namespace conet::report {
namespace {

using recommend::Period;

/// Three rows of pictures.
constexpr std::size_t most_trends = 9;

/// By value.
std::vector<Tally> tallies_in(std::span<const Period> periods, AttributeId attribute) {
  std::vector<Tally> tallies(periods.front().counts[attribute].size());
  for (const Period& period : periods) {
    const std::vector<double>& counts = period.counts[attribute];
    const double orders = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (std::size_t value = 0; value < counts.size(); ++value) {
      tallies[value].count += counts[value];
      tallies[value].orders += orders;
    }
  }
  return tallies;
}

struct Trend {
  [[nodiscard]] double size() const { return std::abs(late.share() - early.share()); }

  Choice choice;
  Tally early;
  Tally late;
};

/// For each attribute the value that moved most, if beyond chance. A third of the periods at each
/// end holds enough orders to test, and still leaves the two ends far apart.
std::vector<Trend> find_trends(std::span<const Period> periods, const Schema& schema) {
  const std::size_t third = (periods.size() + 1) / 3;
  double tests = 0;
  for (const AttributeId attribute : schema.ids()) tests += schema.domain_size(attribute);
  std::vector<Trend> trends;
  for (const AttributeId attribute : schema.ids()) {
    const std::vector<Tally> early = tallies_in(periods.first(third), attribute);
    const std::vector<Tally> late = tallies_in(periods.last(third), attribute);
    std::optional<Trend> largest;
    for (const ValueId value : schema.value_ids(attribute)) {
      const Trend trend{{attribute, value}, early[value], late[value]};
      if (trend.size() >= (largest ? largest->size() : least_move) &&
          !is_absence(trend.choice, schema) &&
          is_significant(p_value(trend.early, trend.late), tests)) {
        largest = trend;
      }
    }
    if (largest) trends.push_back(*largest);
  }
  std::ranges::stable_sort(trends, std::greater(), &Trend::size);
  trends.resize(std::min(trends.size(), most_trends));
  return trends;
}

}  // namespace

void add_trends(Json& figures, const Model& model) {
  figures["periods"] = Json::array();
  figures["trends"] = Json::array();
  if (model.recommender() == nullptr) return;
  const std::vector<Period>& periods = recommend::periods_of(*model.recommender());
  if (periods.size() < 2) return;
  const Schema& schema = model.recommender()->schema();
  for (const Period& period : periods) {
    figures["periods"].push_back({{"first_date", reading::date_text(period.first_day)},
                                  {"last_date", reading::date_text(period.last_day)},
                                  {"orders", std::llround(period.orders)}});
  }
  for (const auto& [choice, early, late] : find_trends(periods, schema)) {
    Json trend = choice_json(choice, schema);
    trend.update({{"old_share", early.share()}, {"new_share", late.share()}});
    for (const Period& period : periods) {
      const Tally tally = tallies_in({&period, 1}, choice.attribute)[choice.value];
      trend["shares"].push_back(tally.orders > 0 ? Json(tally.share()) : Json());
    }
    figures["trends"].push_back(std::move(trend));
  }
}

}  // namespace conet::report
