// Chooses the half-lives and the order of the attributes, and grows the shown net.
//
// Each needs the other. So a first order gives a common half-life, the order is searched under
// that, and the half-lives are then chosen again. The method is our own.
#include "learn/shares/shown_net.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/counting/sample.hpp"
#include "recommend/net/smoothing.hpp"

namespace conet::learn {
namespace {

/// In nats, for each halving of a half-life. Smaller gains are mostly chance.
constexpr double least_gain_per_step = 1;

/// By stretch: a log-likelihood of its orders.
using Scores = std::vector<double>;

/// By attribute and half-life. The trees stay as they are, and each stretch is predicted from the
/// counts before it.
std::vector<std::vector<Scores>> backtest(Training& training,
                                          std::span<const HalfLife> half_lives) {
  // With more, every gain would seem certain.
  constexpr std::size_t most_latest = 4'096;
  const WeightedHistory& history = training.history;
  const Schema& schema = history.schema();
  std::ranges::fill(training.half_lives, training.half_life);
  recommend::Net past =
      grow_net(training.samples([&](HalfLife own) { return history.present(own); }),
               training.order.attributes);
  recommend::Net later = past;
  std::vector scores(schema.size(), std::vector(half_lives.size(), Scores(history.stretches())));
  for (std::size_t stretch = 0; stretch < history.stretches(); ++stretch) {
    count_net(training.sources([&](HalfLife) {
      return thin_counts(history.latest(stretch), most_latest, training.options.seed);
    }),
              later);
    for (std::size_t step = 0; step < half_lives.size(); ++step) {
      const TreeSources sources =
          training.samples([&](HalfLife) { return history.past(half_lives[step], stretch); });
      parallel_for_attributes(schema.size(), [&](AttributeId attribute) {
        sources[attribute]->count(attribute, past[attribute]);
        const std::vector<float> shares =
            smooth_shares(past[attribute], schema.attributes()[attribute]);
        for (const std::uint32_t leaf : later[attribute].leaves) {
          const recommend::ShareTree::Node& node = later[attribute].nodes[leaf];
          for (const auto [value, count] : node.counts) {
            scores[attribute][step][stretch] +=
                count * std::log(shares[node.rule * schema.domain_size(attribute) + value]);
          }
        }
      });
    }
  }
  return scores;
}

/// The half-life whose gain over no forgetting is greatest, less its standard error. A gain that
/// comes from one stretch alone, as from one promotion, is then worth nothing.
std::size_t best_step(const std::vector<Scores>& scores) {
  std::vector<double> gains;
  for (const Scores& own : scores) {
    double sum = 0;
    double squares = 0;
    for (std::size_t stretch = 0; stretch < own.size(); ++stretch) {
      const double gain = own[stretch] - scores[0][stretch];
      sum += gain;
      squares += gain * gain;
    }
    const auto count = static_cast<double>(own.size());
    const double error =
        count > 1 ? std::sqrt(std::max(count * squares - sum * sum, 0.0) / (count - 1)) : 0;
    gains.push_back(sum - error - least_gain_per_step * gains.size());
  }
  return std::ranges::max_element(gains) - gains.begin();
}

void choose_half_lives(Training& training) {
  const std::vector<HalfLife> half_lives = training.history.half_lives();
  if (half_lives.size() == 1) return;
  const std::vector<std::vector<Scores>> scores = backtest(training, half_lives);
  std::vector<Scores> totals(half_lives.size(), Scores(training.history.stretches()));
  for (const std::vector<Scores>& own : scores) {
    for (std::size_t step = 0; step < totals.size(); ++step)
      std::ranges::transform(totals[step], own[step], totals[step].begin(), std::plus());
  }
  training.half_life = half_lives[best_step(totals)];
  for (std::size_t attribute = 0; attribute < scores.size(); ++attribute)
    training.half_lives[attribute] = half_lives[best_step(scores[attribute])];
}

TreeSources sampled_present(Training& training, bool is_searched) {
  return training.samples([&](HalfLife own) { return training.history.present(own); }, is_searched);
}

}  // namespace

TreeSources choose_order(Training& training) {
  TreeSources sources = sampled_present(training, true);
  training.order = explaining_order(sources, training.history.schema(), training.options.order);
  if (training.history.has_past()) {
    // The order is searched under one half-life, so that all tables are priced on the same orders.
    choose_half_lives(training);
    std::ranges::fill(training.half_lives, training.half_life);
    sources = sampled_present(training, true);
  }
  training.order = readable_order(sources, training.order, training.budget, training.options.seed,
                                  training.meter);
  if (!training.history.has_past()) return sources;
  choose_half_lives(training);
  return sampled_present(training, false);
}

CoNet show_net(Training& training, recommend::Net net) {
  const Schema& schema = training.history.schema();
  // The trees may have seen only a sample, but the rules' counts are those of all the orders.
  count_net(training.sources([&](HalfLife own) { return training.history.present(own); }), net);
  std::vector<RuleTable> tables;
  for (const recommend::ShareTree& tree : net) tables.push_back(list_rules(tree, schema));
  return {training.history.products().schema, std::move(tables), Compilation::on_first_use};
}

recommend::Net learn_whole_net(Training& training) {
  if (training.options.separable) return recommend::Net(training.history.schema().size());
  const TreeSources sources = choose_order(training);
  return grow_net(sources, training.order.attributes);
}

}  // namespace conet::learn
