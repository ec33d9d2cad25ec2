// First a trial: some orders are held out, and a net that has not seen them shows whether best
// sellers and kinds of customer gain. Then all is learnt again, in that shape, from all the orders.
#include "learn/shares/learn_model.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "learn/counting/sample.hpp"
#include "learn/shares/shown_net.hpp"
#include "recommend/fit/fit_model.hpp"

namespace conet::learn {
namespace {

using recommend::Net;

/// Holding out more would judge the parts better, and leave less to learn them from.
constexpr std::uint64_t held_out_one_in = 8;
/// With fewer orders, too few are held out to tell the shapes apart.
constexpr std::uint64_t least_orders = 40;
/// Every trial has to price each held-out product, so more would cost time.
constexpr std::size_t most_held_out = 4'096;
/// With --effort high, there may be so many times more kinds.
constexpr std::size_t high_effort = 4;

Counts hold_out(const Counts& counts, std::uint64_t seed) {
  // Beyond so many orders of one product, chance no longer matters.
  constexpr std::uint64_t most_drawn = 64;
  Random random(seed, 1);
  Counts held(counts.size());
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const std::uint64_t drawn = std::min(counts[row], most_drawn + counts[row] % held_out_one_in);
    held[row] = (counts[row] - drawn) / held_out_one_in;
    for (std::uint64_t order = 0; order < drawn; ++order)
      held[row] += random.below(held_out_one_in) == 0 ? 1 : 0;
  }
  return held;
}

std::vector<double> as_weights(const Counts& counts) {
  return {counts.begin(), counts.end()};
}

class Learner {
 public:
  explicit Learner(Training& training)
      : training_(training), options_(training.options), history_(training.history) {}

  recommend::Learnt run() {
    const std::uint64_t orders = total_of(history_.present(HUGE_VAL));
    recommend::Learnt learnt{.orders = static_cast<double>(orders),
                             .periods = history_.periods(options_.min_orders)};
    const Net grown = learn_whole_net(training_);
    if (history_.has_past()) {
      learnt.half_lives = training_.half_lives;
      learnt.half_lives.push_back(training_.half_life);
    }
    const recommend::KindsPlan plan = orders >= least_orders ? run_trial() : recommend::KindsPlan();
    const auto present = [&](HalfLife own) { return damped(history_.present(own)); };
    Counts counts = history_.present(training_.half_life);
    if (has_best_sellers_)
      learnt.best_sellers =
          recommend::take_best_sellers(history_.products(), counts, options_.min_orders);
    learnt.net_orders = static_cast<double>(total_of(counts));
    learnt.net = fitting(grown, plan);
    count_net(training_.sources(present), learnt.net);
    recommend::finish_fit(learnt, history_.products(), kinds_sample(counts), plan,
                          training_.monitor);
    return learnt;
  }

 private:
  [[nodiscard]] Net grow(const TreeSources& sources) const {
    return options_.separable ? Net(history_.schema().size())
                              : grow_net(sources, training_.order.attributes);
  }

  [[nodiscard]] std::size_t effort() const {
    return options_.effort == Effort::high ? high_effort : 1;
  }

  [[nodiscard]] Net fitting(const Net& net, const recommend::KindsPlan& plan) const {
    return recommend::fitting_net(net, history_.schema(), recommend::vectors_of(plan, effort()),
                                  training_.monitor);
  }

  [[nodiscard]] Counts damped(Counts counts) const {
    if (has_best_sellers_)
      recommend::take_best_sellers(history_.products(), counts, options_.min_orders);
    return counts;
  }

  [[nodiscard]] std::vector<double> kinds_sample(const Counts& counts) const {
    return as_weights(thin_for_kinds(counts, history_.schema(), options_));
  }

  recommend::KindsPlan run_trial() {
    const Counts held = history_.has_past() ? history_.latest()
                                            : hold_out(history_.present(HUGE_VAL), options_.seed);
    if (total_of(held) == 0) return {};
    const auto not_held = [&](HalfLife half_life) {
      if (history_.has_past()) return history_.past(half_life);
      Counts counts = history_.present(half_life);
      std::ranges::transform(counts, held, counts.begin(), std::minus());
      return counts;
    };
    const Counts seen = not_held(training_.half_life);
    Net net = grow(training_.samples(not_held));
    recommend::Trial trial{history_.products(),
                           kinds_sample(seen),
                           as_weights(thin_counts(held, most_held_out, options_.seed)),
                           {},
                           static_cast<double>(total_of(seen))};
    has_best_sellers_ = true;
    if (const Counts left = damped(seen); left != seen) {
      recommend::Trial listing{trial.products, kinds_sample(left), trial.held_out, as_weights(seen),
                               static_cast<double>(total_of(left))};
      std::ranges::transform(seen, left, listing.own_weights.begin(), std::minus());
      Net rest = net;
      count_net(training_.samples([&](HalfLife own) { return damped(not_held(own)); }), rest);
      // They cost next to nothing, and make most completions quicker, so a draw is enough.
      constexpr double draw = 0.002;
      const double without = recommend::log_likelihood(trial, net);
      if (recommend::log_likelihood(listing, rest) > without * (1 + draw))
        return plan(listing, rest);
    }
    has_best_sellers_ = false;
    return plan(trial, net);
  }

  [[nodiscard]] recommend::KindsPlan plan(const recommend::Trial& trial, const Net& net) const {
    training_.meter.report();
    return recommend::plan_kinds(trial, net, {options_.seed, options_.min_orders, effort()},
                                 training_.monitor);
  }

  Training& training_;
  const LearnOptions& options_;
  const WeightedHistory& history_;
  bool has_best_sellers_ = false;
};

}  // namespace

recommend::Learnt learn_model(Training& training) {
  return Learner(training).run();
}

}  // namespace conet::learn
