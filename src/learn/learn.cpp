// The entry points of learning: they check the input, and pass it to the chosen learner.
#include "conet/learn.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "conet/model.hpp"
#include "conet/text.hpp"
#include "learn/rankings/rankings.hpp"
#include "learn/shares/learn_model.hpp"
#include "learn/shares/shown_net.hpp"
#include "learn/shares/unrecorded.hpp"
#include "learn/short_nets/learn_paper_net.hpp"
#include "net/co/rows.hpp"
#include "recommend/recommender_data.hpp"

namespace conet {
namespace {

void check_history(const Table& history) {
  const Schema& schema = *history.schema;
  if (!std::ranges::all_of(history.weights, [](double weight) { return weight >= 0; }) ||
      history.orders() > limits::orders) {
    fail("a history has from 0 to {} orders", with_commas(limits::orders));
  }
  if (history.orders() < 0.5) fail("there are no orders to learn from");
  if (history.columns.size() != schema.size()) fail("a history needs a column for each attribute");
  if (!history.days.empty() && history.days.size() != history.rows())
    fail("a history with dates needs one for each row");
  for (const AttributeId attribute : schema.ids()) {
    const std::vector<ValueId>& column = history.columns[attribute];
    // Adding one takes open_value round to zero.
    std::uint16_t highest = 0;
    for (const ValueId value : column) highest = std::max<std::uint16_t>(highest, value + 1);
    if (column.size() != history.rows() || highest > schema.domain_size(attribute)) {
      fail("every cell of a history must be a known value, or open");
    }
  }
}

void check_order(const std::vector<AttributeId>& order, const Schema& schema) {
  learn::AttributeSet seen(schema.size());
  for (const AttributeId attribute : order) {
    if (attribute >= schema.size()) fail("the order names an attribute that does not exist");
    if (seen.contains(attribute)) fail("the order names {} twice", quote(schema.name(attribute)));
    seen.insert(attribute);
  }
}

/// Checks the input, fills unrecorded cells, and runs the learner on the threads asked for.
template <typename Learn>
auto with_training(const Table& history, const LearnOptions& options, const Monitor& monitor,
                   const Learn& learner) {
  check_history(history);
  check_order(options.order, *history.schema);
  if (options.min_orders == 0) fail("the least number of orders must be 1 or more");
  std::optional<std::invoke_result_t<const Learn&, learn::Training&>> result;
  with_threads(options.threads, [&] {
    std::optional<Table> filled;
    if (std::ranges::any_of(history.columns, has_open_value))
      filled = learn::fill_unrecorded(history, options, monitor);
    learn::Training training(filled ? *filled : history, options, monitor);
    result.emplace(learner(training));
  });
  return std::move(*result);
}

/// For the learners that know nothing of dates: the products, with their recent orders.
Table recent_orders(learn::Training& training) {
  // The default learner's search finds how fast old orders fade.
  if (training.history.has_past() && training.order.attributes.empty())
    learn::choose_order(training);
  Table recent = training.history.products();
  const learn::Counts counts = training.history.present(training.half_life);
  recent.weights.assign(counts.begin(), counts.end());
  return recent;
}

CoNet learn_co_net(learn::Training& training) {
  if (training.options.tables == Tables::shares)
    return learn::show_net(training, learn::learn_whole_net(training));
  return learn::learn_paper_net(recent_orders(training), training.options, training.monitor);
}

Recommender recommender_for(const CoNet& shown, recommend::Learnt learnt) {
  record_rules(shown, learnt);
  return recommend::RecommenderData::make(shown, std::move(learnt));
}

/// For a product that has not sold yet.
Model uniform_model(const SchemaPtr& schema) {
  const CoNet net(schema, std::vector<RuleTable>(schema->size(), {.rules = {{}}}));
  recommend::Learnt learnt{.net = recommend::Net(schema->size())};
  learnt.balance.kept = recommend::keep_tests(learnt.net, true);
  return Model(net, recommender_for(net, std::move(learnt)));
}

}  // namespace

CoNet learn_net(const Table& history, const LearnOptions& options, const Monitor& monitor) {
  return with_training(history, options, monitor, learn_co_net);
}

Recommender Recommender::learn(const Table& history, const CoNet& net,
                               const RecommenderOptions& options, const Monitor& monitor) {
  if (history.schema->attributes() != net.schema().attributes()) {
    fail("the history and the net have different attributes or values");
  }
  const LearnOptions learning{
      .seed = options.seed, .threads = options.threads, .min_orders = options.min_orders};
  return with_training(history, learning, monitor, [&](learn::Training& training) {
    return recommender_for(net, learn::learn_model(training));
  });
}

Model Model::learn(const Table& history, const LearnOptions& options, const Monitor& monitor) {
  if (history.rows() == 0 && options.kind == NetKind::co_net) return uniform_model(history.schema);
  return with_training(history, options, monitor, [&](learn::Training& training) {
    if (options.kind == NetKind::lp_tree) {
      return Model(learn::learn_lp_tree(recent_orders(training), options, monitor));
    }
    if (options.kind == NetKind::cp_net) return Model(learn::learn_cp_net(learn_co_net(training)));
    recommend::Learnt learnt = learn::learn_model(training);
    const CoNet net = options.tables == Tables::shares ? learn::show_net(training, learnt.net)
                                                       : learn_co_net(training);
    return Model(net, recommender_for(net, std::move(learnt)));
  });
}

}  // namespace conet
