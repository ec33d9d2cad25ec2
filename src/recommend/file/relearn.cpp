// An old file must open where there is no learner, so its trees are not searched for. They are put
// together from the conditions of its rules: each node takes the one that saves most bits.
#include "recommend/file/relearn.hpp"

#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "conet/recommender.hpp"
#include "recommend/fit/fit_model.hpp"

namespace conet::recommend {
namespace {

using Rows = std::span<std::uint32_t>;

double bits_of(std::span<const double> orders) {
  const double total = std::accumulate(orders.begin(), orders.end(), 0.0);
  double bits = 0;
  for (const double count : orders) bits += count > 1e-6 ? count * std::log2(total / count) : 0;
  return bits;
}

class Grower {
 public:
  Grower(const Table& history, AttributeId attribute) : history_(history), attribute_(attribute) {}

  /// Grows what lies below the tree's last node, where only `rules` can still apply.
  void grow(Rows rows, const std::vector<When>& rules, std::size_t depth) {
    constexpr std::size_t most_depth = 24;
    const auto at = static_cast<std::uint32_t>(tree.nodes.size() - 1);
    const std::vector<double> all = count(rows, nullptr);
    const Condition* test = depth < most_depth ? best_test(rows, rules, all) : nullptr;
    if (test == nullptr) {
      tree.nodes[at].counts = counts_from(all);
      return;
    }
    tree.nodes[at].test = *test;
    const std::vector<char> passes = passing(*test);
    const std::size_t listed =
        std::stable_partition(rows.begin(), rows.end(),
                              [&](std::uint32_t row) {
                                return passes[history_.columns[test->attribute][row]] != 0;
                              }) -
        rows.begin();
    for (const bool is_listed : {true, false}) {
      std::vector<When> left;
      std::ranges::copy_if(rules, std::back_inserter(left), [&](const When& when) {
        const auto own = std::ranges::find(when, test->attribute, &Condition::attribute);
        return own == when.end() || std::ranges::any_of(own->values, [&](ValueId value) {
                 return (passes[value] != 0) == is_listed;
               });
      });
      tree.add_side(at, is_listed);
      grow(is_listed ? rows.first(listed) : rows.subspan(listed), left, depth + 1);
    }
  }

  ShareTree tree;

 private:
  [[nodiscard]] std::vector<char> passing(const Condition& test) const {
    std::vector<char> passes(history_.schema->domain_size(test.attribute));
    for (const ValueId value : test.values) passes[value] = 1;
    return passes;
  }

  [[nodiscard]] std::vector<double> count(Rows rows, const Condition* test) const {
    std::vector<double> orders(history_.schema->domain_size(attribute_));
    const std::vector<char> passes = test != nullptr ? passing(*test) : std::vector<char>();
    for (const std::uint32_t row : rows) {
      const bool counts = test == nullptr || passes[history_.columns[test->attribute][row]] != 0;
      orders[history_.columns[attribute_][row]] += counts ? history_.weights[row] : 0;
    }
    return orders;
  }

  [[nodiscard]] const Condition* best_test(Rows rows, const std::vector<When>& rules,
                                           const std::vector<double>& all) const {
    constexpr std::size_t most_tried = 24;
    constexpr double least_gain = 6;
    std::vector<const Condition*> tried;
    const Condition* best = nullptr;
    double least_bits = bits_of(all) - least_gain;
    for (const When& when : rules) {
      for (const Condition& test : when) {
        const auto is_same = [&](const Condition* other) { return *other == test; };
        if (tried.size() == most_tried || std::ranges::any_of(tried, is_same)) continue;
        tried.push_back(&test);
        const std::vector<double> listed = count(rows, &test);
        std::vector<double> others(all.size());
        std::ranges::transform(all, listed, others.begin(), std::minus());
        const double fewest = std::min(std::accumulate(listed.begin(), listed.end(), 0.0),
                                       std::accumulate(others.begin(), others.end(), 0.0));
        const double bits = bits_of(listed) + bits_of(others);
        if (fewest < default_min_orders || bits >= least_bits) continue;
        least_bits = bits;
        best = &test;
      }
    }
    return best;
  }

  const Table& history_;
  AttributeId attribute_;
};

Net grow_net(const Table& history, const CoNet& shown) {
  std::vector<std::vector<AttributeId>> parents;
  for (const RuleTable& table : shown.tables()) parents.push_back(table.parents);
  std::vector<std::size_t> places(parents.size());
  std::size_t place = 0;
  for (const AttributeId attribute : parents_first(parents)) places[attribute] = place++;
  Net net(parents.size());
  parallel_for(net.size(), [&](std::size_t attribute) {
    std::vector<When> rules;
    for (const Rule& rule : shown.tables()[attribute].rules) {
      // Only tests of earlier attributes stay, which breaks any cycle.
      std::erase_if(rules.emplace_back(rule.when), [&](const Condition& test) {
        return places[test.attribute] > places[attribute];
      });
    }
    std::vector<std::uint32_t> rows(history.rows());
    std::iota(rows.begin(), rows.end(), 0);
    Grower grower(history, static_cast<AttributeId>(attribute));
    grower.grow(rows, rules, 0);
    grower.tree.finish();
    net[attribute] = std::move(grower.tree);
  });
  return net;
}

}  // namespace

void relearn(const Table& history, const CoNet& shown, Learnt& learnt) {
  constexpr double held_out_share = 0.125;
  const Net net = grow_net(history, shown);
  learnt.net_orders = history.orders();
  Trial trial{history, history.weights, std::vector<double>(history.rows()), {}, learnt.net_orders};
  Random random(0);
  for (std::size_t row = 0; row < history.rows(); ++row) {
    if (random.chance(held_out_share)) std::swap(trial.seen[row], trial.held_out[row]);
  }
  const KindsPlan plan = plan_kinds(trial, net, {.min_orders = default_min_orders}, {});
  learnt.net = fitting_net(net, shown.schema(), vectors_of(plan), {});
  finish_fit(learnt, history, history.weights, plan, {});
}

}  // namespace conet::recommend
