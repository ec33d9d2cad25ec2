// Each size of mixture gets a short trial with the net that it can afford, and the larger must gain
// more, since it slows every answer more.
#include "recommend/fit/fit_model.hpp"

#include <numeric>

#include "recommend/fit/balance.hpp"
#include "recommend/net/select_tests.hpp"

namespace conet::recommend {
namespace {

/// More runs of fewer kinds would be steadier, but each less sharp.
constexpr std::size_t runs = 2;
/// For each run: one pass takes all the kinds of the first, and many of the second are dropped.
constexpr std::size_t few_kinds = 32;
constexpr std::size_t many_kinds = 640;
/// After so many rounds, kinds show most of their gain. After the second number, they hardly move.
constexpr std::size_t trial_rounds = 6;
constexpr std::size_t final_rounds = 14;
/// Kinds must gain so many bits for each order, times the square roots of their vectors and of an
/// order's bits: the spread of the orders' probabilities grows like that.
constexpr double least_gain = 0.004;

double total_of(std::span<const double> weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::size_t affordable_kinds(std::size_t wanted, const Cells& cells) {
  return std::min(wanted, Kinds::most_cells / cells.size() / runs);
}

/// Triples or thirds each smoothing while that gains, and gives the likelihood.
double choose_smoothing(const Trial& trial, const Net& net, Kinds& kinds) {
  // These only end the search.
  constexpr float least = 0.05F;
  constexpr float most = 2'000;
  double likelihood = log_likelihood(trial, net, kinds);
  for (float* const smoothing : {&kinds.smoothing.factors, &kinds.smoothing.rules}) {
    const float start = *smoothing;
    for (const float factor : {3.0F, 1 / 3.0F}) {
      while (*smoothing * factor > least && *smoothing * factor < most) {
        const float before = std::exchange(*smoothing, *smoothing * factor);
        if (const double changed = log_likelihood(trial, net, kinds); changed > likelihood) {
          likelihood = changed;
          continue;
        }
        *smoothing = before;
        break;
      }
      if (*smoothing != start) break;
    }
  }
  return likelihood;
}

}  // namespace

Net fitting_net(const Net& net, const Schema& schema, std::size_t vectors, const Monitor& monitor) {
  const Options options(net, schema, nullptr);
  NetCompiler compiler(net, schema, options, nullptr);
  return prune(net, select_tests(compiler, affordable_links(compiler, vectors), monitor));
}

double log_likelihood(const Trial& trial, const Net& net, const Kinds& kinds) {
  const CellSample held_out(net, trial.products, trial.held_out);
  const std::vector<double> chances = held_out.log_chances(KindShares(net, kinds, held_out.schema));
  const double total = trial.net_orders + total_of(trial.own_weights);
  double sum = 0;
  for (std::size_t order = 0; order < held_out.size(); ++order) {
    double log = std::log2(trial.net_orders) + chances[order];
    if (!trial.own_weights.empty() && trial.own_weights[held_out.rows[order]] > 0)
      log = add_logs(log, std::log2(trial.own_weights[held_out.rows[order]]));
    sum += held_out.weights[order] * (log - std::log2(total));
  }
  return sum;
}

std::size_t vectors_of(const KindsPlan& plan, std::size_t effort) {
  return Kinds{.count = plan.runs * plan.kinds_per_run / effort}.vectors();
}

KindsPlan plan_kinds(const Trial& trial, const Net& net, const FitOptions& options,
                     const Monitor& monitor) {
  const Schema& schema = *trial.products.schema;
  KindsPlan best;
  double best_likelihood = log_likelihood(trial, fitting_net(net, schema, 1, monitor), {});
  const double needed = least_gain *
                        std::sqrt(std::abs(best_likelihood) * total_of(trial.held_out)) /
                        static_cast<double>(options.effort);
  // A kind needs a few more orders than the least, or most would be dropped.
  const auto most_kinds = static_cast<std::size_t>(total_of(trial.seen) /
                                                   (1.4 * std::max<double>(options.min_orders, 5)));
  std::size_t tried = 1;
  for (const std::size_t wanted : {few_kinds, many_kinds * options.effort}) {
    KindsPlan plan{
        runs, std::min(wanted, most_kinds), trial_rounds, {}, options.seed, options.min_orders};
    if (plan.kinds_per_run <= tried) break;
    const Net small = fitting_net(net, schema, vectors_of(plan, options.effort), monitor);
    const CellSample sample(small, trial.products, trial.seen);
    plan.kinds_per_run = affordable_kinds(plan.kinds_per_run, sample.cells);
    if (plan.kinds_per_run <= tried) break;
    tried = plan.kinds_per_run;
    Kinds kinds = fit_kinds(sample, plan, monitor);
    if (kinds.count == 0) break;
    const double likelihood = choose_smoothing(trial, small, kinds);
    if (likelihood < best_likelihood + needed * std::sqrt(kinds.vectors())) continue;
    best_likelihood = likelihood;
    best = plan;
    best.smoothing = kinds.smoothing;
  }
  return best;
}

void finish_fit(Learnt& learnt, const Table& products, std::span<const double> weights,
                KindsPlan plan, const Monitor& monitor) {
  if (plan.runs > 0) {
    const CellSample sample(learnt.net, products, weights);
    plan.kinds_per_run = affordable_kinds(plan.kinds_per_run, sample.cells);
    plan.rounds = final_rounds;
    if (plan.kinds_per_run > 1) learnt.kinds = fit_kinds(sample, plan, monitor);
  }
  Distribution model(learnt, *products.schema, nullptr, keep_tests(learnt.net, true));
  learnt.balance = balance_alone(model, learnt, monitor);
}

}  // namespace conet::recommend
