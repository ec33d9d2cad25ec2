// Weighs orders by their age, and splits a dated history into the past and a few later stretches,
// on which a half-life can be tested.
//
// Invariant: each split falls between two days, and leaves `least_weight` orders in the past.
#include "learn/shares/weighted_history.hpp"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

namespace conet::learn {
namespace {

/// A stretch has this share of the orders. They must be few, since the model is for the near
/// future, yet enough to tell the half-lives apart.
constexpr double latest_share = 0.03;
constexpr double enough_latest = 300;
/// It lasts a quarter too, if the history is long enough. Over shorter ones, the best guess would
/// be that a promotion or a season goes on.
constexpr std::int32_t quarter = 91;
/// Two years of quarters show each season twice.
constexpr std::size_t most_stretches = 8;
/// With less weight than this, no net can be learnt.
constexpr std::uint64_t least_weight = 40;
/// Each costs a count for each stretch. The shortest is then 1/256 of the time that the history
/// spans.
constexpr std::size_t most_half_lives = 9;
/// More would show trends in finer steps, but each stores a count for every value.
constexpr int most_periods = 12;

using recommend::weight_at;

std::chrono::year_month_day date_of(std::int32_t day) {
  return std::chrono::sys_days(std::chrono::days(day));
}

int month_of(std::int32_t day) {
  const auto date = date_of(day);
  return 12 * static_cast<int>(date.year()) +
         static_cast<int>(static_cast<unsigned>(date.month())) - 1;
}

}  // namespace

std::uint64_t total_of(const Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

WeightedHistory::WeightedHistory(const Table& history) : history_(history) {
  if (history.days.empty()) return;
  Table& distinct = distinct_.emplace(history.schema);
  std::map<std::int32_t, double> orders_by_day;
  Row last;
  for (std::size_t row = 0; row < history.rows(); ++row) {
    if (Row product = history.row(row); product != last) distinct.append(last = std::move(product));
    product_of_.push_back(static_cast<std::uint32_t>(distinct.rows() - 1));
    orders_by_day[history.days[row]] += history.weights[row];
  }
  first_day_ = orders_by_day.begin()->first;
  last_day_ = orders_by_day.rbegin()->first;
  const double orders = history.orders();
  const double wanted = std::max(latest_share * orders, std::min(enough_latest, orders / 5));
  const std::int32_t least_days = std::min(quarter, (last_day_ - first_day_) / 12);
  ends_ = {last_day_};
  double own = 0;
  double left = orders;
  for (const auto& [day, days_orders] : orders_by_day | std::views::reverse) {
    if (own >= wanted && ends_.back() - day >= least_days) {
      // An early stretch would have too little past to tell anything of long half-lives.
      if (left < least_weight || (has_past() && left < orders / 3)) break;
      ends_.push_back(day);
      own = 0;
      if (stretches() == most_stretches) break;
    }
    own += days_orders;
    left -= days_orders;
  }
}

template <typename Weigh>
Counts WeightedHistory::count(const Weigh& weigh_day) const {
  if (!distinct_) return history_.whole_weights();
  std::vector<double> weights(distinct_->rows());
  for (std::size_t row = 0; row < history_.rows(); ++row) {
    weights[product_of_[row]] += history_.weights[row] * weigh_day(history_.days[row]);
  }
  // Table's rounding keeps the total, and its columns play no part.
  Table rounded(history_.schema);
  rounded.weights = std::move(weights);
  return rounded.whole_weights();
}

Counts WeightedHistory::present(HalfLife half_life) const {
  return count([&](std::int32_t day) { return weight_at(last_day_ - day, half_life); });
}

Counts WeightedHistory::past(HalfLife half_life, std::size_t stretch) const {
  assert(stretch < stretches());
  const std::int32_t end = ends_[stretch + 1];
  return count([&](std::int32_t day) { return day > end ? 0 : weight_at(end - day, half_life); });
}

Counts WeightedHistory::latest(std::size_t stretch) const {
  assert(stretch < stretches());
  return count(
      [&](std::int32_t day) { return day > ends_[stretch + 1] && day <= ends_[stretch] ? 1 : 0; });
}

std::vector<HalfLife> WeightedHistory::half_lives() const {
  std::vector<HalfLife> half_lives{HUGE_VAL};
  if (!has_past()) return half_lives;
  std::uint64_t before = total_of(past(HUGE_VAL));
  for (HalfLife half_life = (last_day_ - first_day_) / 2.0; half_lives.size() < most_half_lives;
       half_life /= 2) {
    // The coming stretch lies, on average, half of its length ahead of the last day.
    if (2 * half_life < ends_[0] - ends_[1]) break;
    const std::uint64_t weight = total_of(past(half_life));
    if (weight < least_weight || total_of(present(half_life)) < least_weight) break;
    // Stop once halving takes away under 5%, as when dates are years and only the last is left.
    if (half_lives.size() > 2 && weight > before - before / 20) break;
    half_lives.push_back(half_life);
    before = weight;
  }
  return half_lives;
}

std::vector<recommend::Period> WeightedHistory::periods(std::uint64_t min_orders) const {
  if (!distinct_) return {};
  // A month, a quarter, half a year, or whole years.
  int months = 1;
  const auto stretch_of = [&](std::int32_t day) { return month_of(day) / months; };
  while (stretch_of(last_day_) - stretch_of(first_day_) >= most_periods) {
    months += months == 1 ? 2 : months < 12 ? months : 12;
  }
  recommend::Period blank{INT32_MAX, INT32_MIN, 0};
  for (const AttributeId attribute : schema().ids())
    blank.counts.emplace_back(schema().domain_size(attribute));
  std::vector<recommend::Period> periods(stretch_of(last_day_) - stretch_of(first_day_) + 1, blank);
  for (std::size_t row = 0; row < history_.rows(); ++row) {
    const std::int32_t day = history_.days[row];
    recommend::Period& period = periods[stretch_of(day) - stretch_of(first_day_)];
    period.first_day = std::min(period.first_day, day);
    period.last_day = std::max(period.last_day, day);
    period.orders += history_.weights[row];
    for (const AttributeId attribute : schema().ids()) {
      period.counts[attribute][history_.columns[attribute][row]] += history_.weights[row];
    }
  }
  std::erase_if(periods, [&](const recommend::Period& period) {
    return period.orders < static_cast<double>(min_orders);
  });
  for (recommend::Period& period : periods) {
    period.orders = std::round(period.orders);
    for (std::vector<double>& counts : period.counts) {
      for (double& count : counts) count = std::round(count);
    }
  }
  return periods;
}

}  // namespace conet::learn
