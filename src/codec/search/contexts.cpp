// Forward selection, for each column by itself. A column starts with its rule as its only context.
// Each round proposes contexts from the errors that are left (proposals.hpp), codes the sampled
// rows with each (trial.hpp), and keeps those that lower the price. The price is the bits, plus a
// charge for the time that decoding will take. The method is our own.
//
// A plan always has from 1 to max_contexts contexts, and its price never rises. Work is counted and
// never timed, so the plan is the same on every machine.
#include "codec/search/contexts.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>

#include "base/parallel.hpp"
#include "codec/search/sample.hpp"
#include "codec/search/trial.hpp"

namespace conet::codec {
namespace {

/// A column that costs no more than this cannot pay for listing another context in the plan.
constexpr double least_worthwhile_bits = 40;
/// The search ends with a round that leaves more than this share of the price.
constexpr double stalled_share = 0.998;
/// How much dearer decoding time is beyond a column's budget.
constexpr double overtime_factor = 20;
/// The work of a trial, in Effort's steps: for each row and each context consulted, and to set up.
constexpr double work_per_lookup = 8;
constexpr double work_per_trial = 5000;

std::vector<std::uint32_t> count_symbols(const Column& column) {
  std::vector<std::uint32_t> counts(column.form.values);
  for (const Symbol symbol : column.symbols.rows()) ++counts[symbol];
  return counts;
}

/// One column's share of the Effort.
struct ColumnEffort {
  double work;
  double time_price;
  /// Decoding time beyond this, on the sampled rows, is much dearer.
  double time;
};

/// Climbs from one context to several, for as long as that pays and the work lasts.
class ContextSearch {
 public:
  ContextSearch(Features& features, ColumnPlan& plan, std::span<const std::uint32_t> rows,
                ColumnEffort budget)
      : features_(features), plan_(plan), rows_(rows), budget_(budget), work_left_(budget.work) {}

  /// Returns the price of the plan that it leaves.
  double run(std::span<const Feature> candidates) {
    // A round of proposals gets a twelfth of the work. It passes over the outcomes for each
    // candidate, and some 40 times more to combine them. Under 400 outcomes would show only noise.
    const double work_per_outcome = 6.0 * static_cast<double>(candidates.size() + 40);
    const auto judged =
        static_cast<std::size_t>(std::clamp(work_left_ / 12 / work_per_outcome, 400.0, 65'536.0));
    start();
    for (bool is_first = true; price_ > least_worthwhile_bits && (is_first || work_left_ > 0);
         is_first = false) {
      work_left_ -= work_per_outcome * static_cast<double>(std::min(judged, best_.outcomes.size()));
      if (!add_contexts(candidates, judged)) break;
      if (is_first) adjust();
    }
    if (plan_.contexts.size() > 2) adjust();
    if (!uses_rules(plan_)) plan_.rules.clear();
    return price_;
  }

 private:
  void start() {
    const ColumnForm& form = features_.column().form;
    const std::size_t rows = features_.rows();
    ColumnPlan first = plan_;
    first.contexts = {plan_.rules.empty() ? Context{} : Context{{Feature::rule}}};
    // A listed split costs a byte, and only saves time.
    first.splits =
        balanced_splits(count_symbols(features_.column()), std::max<std::size_t>(2000, rows / 8));
    first.shortcut = true;
    // The extra decision pays only where new values keep coming.
    first.announce_new = !form.sorted && form.values > std::max<std::size_t>(8, rows / 200);
    offer(first);
    if (form.values > 2) offer_change([](ColumnPlan& plan) { plan.guess = true; });
  }

  bool add_contexts(std::span<const Feature> candidates, std::size_t judged_outcomes) {
    std::vector<Outcome> judged;
    for (const std::uint32_t index : sample_runs(best_.outcomes.size(), judged_outcomes)) {
      judged.push_back(best_.outcomes[index]);
    }
    const double old_price = price_;
    for (const Context& context : propose_contexts(features_, judged, candidates, plan_.contexts)) {
      if (plan_.contexts.size() == max_contexts) break;
      ColumnPlan longer = plan_;
      longer.contexts.push_back(context);
      if (plan_.contexts.size() == 1)
        offer_change([&](ColumnPlan& plan) { plan.contexts = {context}; });
      offer(longer);
    }
    return price_ < old_price * stalled_share;
  }

  /// Tries the plan without each older context, then each as the first, then the other options.
  void adjust() {
    for (std::size_t index = plan_.contexts.size() - 1; index-- > 0 && work_left_ > 0;) {
      offer_change([&](ColumnPlan& plan) { plan.contexts.erase(plan.contexts.begin() + index); });
    }
    // Only a guess or a shortcut depends on which is first, and only predictable columns take one.
    const bool is_first_special =
        plan_.guess || best_.bits < 2.0 * static_cast<double>(rows_.size());
    for (std::size_t index = 1; is_first_special && index < plan_.contexts.size() && work_left_ > 0;
         ++index) {
      offer_change([&](ColumnPlan& plan) { std::swap(plan.contexts[0], plan.contexts[index]); });
    }
    if (work_left_ > 0 && features_.column().form.values > 2) {
      offer_change([](ColumnPlan& plan) { plan.guess = !plan.guess; });
    }
    if (work_left_ > 0 && plan_.contexts.size() > 1) {
      offer_change([](ColumnPlan& plan) { plan.shortcut = !plan.shortcut; });
    }
  }

  template <typename Change>
  void offer_change(const Change& change) {
    ColumnPlan changed = plan_;
    change(changed);
    offer(changed);
  }

  /// Takes `plan` if it is cheaper, counting the time that it takes to decode.
  void offer(const ColumnPlan& plan) {
    assert(!plan.contexts.empty() && plan.contexts.size() <= max_contexts);
    run_trial(features_, plan, rows_, latest_);
    work_left_ -=
        work_per_lookup * (latest_.time + static_cast<double>(rows_.size())) + work_per_trial;
    const double overtime = std::max(0.0, latest_.time - budget_.time);
    const double price =
        latest_.bits + budget_.time_price * (latest_.time + overtime_factor * overtime);
    if (price >= price_) return;
    plan_ = plan;
    price_ = price;
    std::swap(best_, latest_);
  }

  Features& features_;
  ColumnPlan& plan_;
  std::span<const std::uint32_t> rows_;
  ColumnEffort budget_;
  double work_left_;
  double price_ = std::numeric_limits<double>::infinity();
  Trial best_;
  Trial latest_;
};

std::vector<Feature> candidate_features(const Features& features, const ColumnPlan& plan,
                                        const std::vector<bool>& follows, std::size_t reach) {
  std::vector<Feature> candidates{{Feature::above}, {Feature::two_above}, {Feature::position}};
  if (!plan.rules.empty()) candidates.push_back({Feature::rule});
  if (features.place() > 1)
    candidates.insert(candidates.end(), {{Feature::row_so_far}, {Feature::changes}});
  if (plan.rules.empty() && features.place() > far_column_count) {
    candidates.insert(candidates.end(), {{Feature::near_columns}, {Feature::far_columns}});
  }
  for (std::uint32_t back = 0; back <= std::min(features.place(), reach); ++back) {
    const ColumnForm& form = features.column(back).form;
    // With hardly more values than the 16 bands, a band says what the value says.
    const bool has_bands = form.sorted && form.values > 20;
    const bool is_sequence = follows[features.place() - back];
    if (has_bands && is_sequence) candidates.push_back({Feature::band_above, back});
    if (back == 0) continue;
    candidates.push_back({Feature::value, back});
    if (has_bands) candidates.push_back({Feature::band, back});
    if (is_sequence)
      candidates.insert(candidates.end(), {{Feature::trend, back}, {Feature::above, back}});
  }
  return candidates;
}

}  // namespace

bool follows_row_above(const Column& column, std::span<const std::uint32_t> rows) {
  // Far enough to lose most of a neighbour's likeness, and near enough to share any slow drift.
  constexpr std::uint32_t far = 8;
  const std::span<const Symbol> symbols = column.symbols.rows();
  const auto distance = [&](std::size_t row, std::size_t other) {
    const int difference = std::abs(symbols[row] - symbols[other]);
    return column.form.sorted ? difference : std::min(difference, 1);
  };
  double nearer = 0;
  double further = 0;
  for (const std::uint32_t row : rows) {
    if (row < far) continue;
    nearer += distance(row, row - 1) < distance(row, row - far) ? 1 : 0;
    further += distance(row, row - 1) > distance(row, row - far) ? 1 : 0;
  }
  // The 8 guards against chance in few rows, and the fifth against slight effects in many.
  return std::abs(nearer - further) > 8 + (nearer + further) / 5;
}

double choose_contexts(Sweep sweep, std::span<ColumnPlan> plans,
                       std::span<const std::uint32_t> rows, const Effort& effort,
                       const Monitor& monitor) {
  std::vector<bool> follows;
  for (const Column* column : sweep) follows.push_back(follows_row_above(*column, rows));
  const std::size_t work = effort.context_work / sweep.size();
  const std::size_t all_rows = sweep.front()->symbols.size();
  // Most columns of a wide table take next to no time, which leaves some for the others.
  const std::size_t time =
      std::max(8 * all_rows, effort.decoding_time / sweep.size()) * rows.size() / all_rows;
  const ColumnEffort budget{static_cast<double>(work), effort.time_price,
                            static_cast<double>(time)};
  std::vector<double> prices(sweep.size());
  parallel_ranges(sweep.size(), 1 + sweep.size() / 128, [&](std::size_t begin, std::size_t end) {
    Features features(sweep);
    for (std::size_t place = begin; place < end; ++place) {
      monitor.throw_if_stopped();
      features.move_to(place, plans[place].rules);
      const auto candidates = candidate_features(features, plans[place], follows, effort.reach);
      prices[place] = ContextSearch(features, plans[place], rows, budget).run(candidates);
    }
  });
  return std::accumulate(prices.begin(), prices.end(), 0.0);
}

}  // namespace conet::codec
