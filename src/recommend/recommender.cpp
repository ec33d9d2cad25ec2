#include "conet/recommender.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "recommend/learn_beside.hpp"
#include "recommend/mixture_training.hpp"
#include "recommend/sampling.hpp"
#include "recommend/validation.hpp"
#include "table/value_bits.hpp"

namespace conet {
namespace recommend {
namespace {

constexpr std::string_view stage = "recommender";

void check(const Table& history) {
  const Schema& schema = *history.schema;
  if (history.rows() == 0) fail("the history has no orders");
  if (std::count(history.counts.begin(), history.counts.end(), 0) > 0) {
    fail("the history has a row with a count of zero");
  }
  for (const AttributeId attribute : schema.ids()) {
    if (!all_below(history.columns[attribute], schema.domain_size(attribute))) {
      fail("the history has a row without a value for every attribute");
    }
  }
}

/// Best sellers first, which shortens the index's planes of repeats.
Products sorted_by(const Products& products, const std::vector<double>& weights) {
  std::vector<std::uint32_t> order(products.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t left, std::uint32_t right) {
    return weights[left] > weights[right];
  });
  return products.subset(order);
}

Products sorted_by_orders(const Products& products) {
  return sorted_by(products, {products.orders.begin(), products.orders.end()});
}

Products sorted_by_weight(const RecommenderParts& parts) {
  const Products& products = parts.index.products();
  std::vector<double> weights(products.size());
  parallel_ranges(products.size(), 1024, [&](std::size_t begin, std::size_t end) {
    Posterior posterior(parts.mixture);
    Row row = parts.schema->open_row();
    for (std::size_t product = begin; product < end; ++product) {
      products.copy_row(product, row);
      // Unlike a sum of logarithms, this still orders products whose chance is tiny.
      const double log_chance = posterior.log_chance(row);
      const double whole = std::floor(log_chance);
      const double chance = std::ldexp(double{power_of_two(static_cast<float>(log_chance - whole))},
                                       static_cast<int>(whole));
      weights[product] = (products.orders[product] - 1) + parts.novelty.new_orders * chance;
    }
  });
  return sorted_by(products, weights);
}

/// How many mixtures to fit, and how large.
struct Plan {
  Plan(const ValueNumbering& numbering, const ProductIndex& index) {
    constexpr std::size_t components_per_fold = 256;
    constexpr std::size_t long_history = 4096;
    const std::vector<std::uint32_t>& orders = index.products().orders;
    // By Good and Turing, this many of the orders were for a product not sold before. Where most
    // are repeats the vote does the work, and more mixtures would only cost time.
    const std::size_t novel = std::count(orders.begin(), orders.end(), 1);
    const std::size_t total = index.total().orders;
    const bool repeats = total >= long_history && 2 * novel < total;
    const std::size_t width =
        std::min(component_limit(numbering), components_per_fold * (repeats ? 1 : 4));
    folds = std::max<std::size_t>(width / components_per_fold, 1);
    const auto supported =
        static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(orders.size())));
    components = std::max(std::min(std::bit_floor(supported), width / folds / 2), component_block);
    mixtures_per_fold = width / folds / components;
    passes = 16;
  }

  std::size_t folds;
  std::size_t mixtures_per_fold;
  std::size_t components;
  std::size_t passes;
};

/// All but the mixtures, the related attributes and what is fitted to them.
RecommenderParts start_parts(const Table& history, Products products) {
  const ValueNumbering numbering(*history.schema);
  const bool is_sample = products.size() < history.rows();
  return {.schema = history.schema,
          .numbering = numbering,
          .index = ProductIndex(numbering, std::move(products)),
          .is_sample = is_sample,
          .blend = default_blend()};
}

/// One fold's after another's.
std::vector<MixtureTrainer> train_folds(const RecommenderParts& parts, const Plan& plan,
                                        const TrainingSet& training, const Validation& validation,
                                        std::uint64_t seed, const Monitor& monitor) {
  std::vector<std::vector<float>> weights;
  weights.reserve(plan.folds);
  for (std::size_t fold = 0; fold < plan.folds; ++fold) {
    weights.push_back(training_weights(validation.training_orders(fold)));
  }
  std::vector<MixtureTrainer> trainers(plan.folds * plan.mixtures_per_fold,
                                       MixtureTrainer(parts.numbering, training, plan.components));
  parallel_for(trainers.size(), [&](std::size_t i) {
    const std::vector<float>& of_fold = weights[i / plan.mixtures_per_fold];
    trainers[i].scatter(of_fold, Random(seed, i));
    for (std::size_t pass = 0; pass < plan.passes; ++pass) {
      trainers[i].improve(of_fold);
      monitor.throw_if_stopped();
    }
  });
  return trainers;
}

RecommenderParts learn_parts(const Table& history, const std::function<CoNet()>& find_net,
                             std::uint64_t seed, const Monitor& monitor) {
  const std::size_t limit = product_limit(ValueNumbering(*history.schema));
  RecommenderParts parts =
      start_parts(history, sorted_by_orders(keep_products(history, limit, Random(seed))));
  const Plan plan(parts.numbering, parts.index);
  const Validation validation(parts.index, plan.folds, seed);
  const TrainingSet training(parts.numbering, parts.index.products());
  std::vector<MixtureTrainer> trainers;
  std::vector<Mixture> mixtures;
  const auto fit_mixtures = [&] {
    trainers = train_folds(parts, plan, training, validation, seed, monitor);
    if (validation.is_empty()) return;
    std::vector<MixtureCounts> counts;
    for (std::size_t first = 0; first < trainers.size(); first += plan.mixtures_per_fold) {
      counts.push_back(MixtureTrainer::gather({&trainers[first], plan.mixtures_per_fold}));
    }
    mixtures = validation.fit_mixtures(parts.numbering, counts);
  };
  std::optional<CoNet> net;
  parallel_for(2, [&](std::size_t task) {
    if (task == 0) {
      net = find_net();
    } else {
      fit_mixtures();
    }
  });
  monitor.report(stage, 0.6);
  parts.related = find_related(parts.index.products(), *net, seed, monitor);

  MixtureCounts settings;
  if (!validation.is_empty()) {
    parts.blend = validation.fit_blend(parts, mixtures, monitor);
    parts.novelty = validation.fit_novelty(parts, mixtures);
    settings.smoothing = mixtures[0].counts().smoothing;
    settings.sharpness = mixtures[0].counts().sharpness;
  }

  // Now the mixtures may see the held-out orders too.
  monitor.report(stage, 0.9);
  const std::vector<float> weights = training_weights(parts.index.products().orders);
  parallel_for(trainers.size(), [&](std::size_t i) {
    for (int pass = 0; pass < 2; ++pass) {
      monitor.throw_if_stopped();
      trainers[i].improve(weights);
    }
  });
  MixtureCounts counts = MixtureTrainer::gather(trainers);
  counts.smoothing = settings.smoothing;
  counts.sharpness = settings.sharpness;
  parts.mixture = Mixture(parts.numbering, std::move(counts));
  parts.index = ProductIndex(parts.numbering, sorted_by_weight(parts));
  monitor.report(stage, 1);
  return parts;
}

}  // namespace

Recommender learn_beside(const Table& history, const std::function<CoNet()>& find_net,
                         const RecommenderOptions& options, const Monitor& monitor) {
  check(history);
  std::shared_ptr<const RecommenderParts> parts;
  with_threads(options.threads, [&] {
    parts = std::make_shared<const RecommenderParts>(
        learn_parts(history, find_net, options.seed, monitor));
  });
  return Recommender(std::move(parts));
}

}  // namespace recommend

Recommender Recommender::learn(const Table& history, const CoNet& net,
                               const RecommenderOptions& options, const Monitor& monitor) {
  if (history.schema->attributes() != net.schema().attributes()) {
    fail("the history and the net have different attributes or values");
  }
  return recommend::learn_beside(history, [&] { return net; }, options, monitor);
}

const Schema& Recommender::schema() const {
  return *parts_->schema;
}

std::size_t Recommender::stored_products() const {
  return parts_->index.products().size();
}

}  // namespace conet
