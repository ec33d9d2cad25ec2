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

/// About the bits that it takes to name a test.
constexpr double least_gain = 6;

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
      bits += bits_of(all) + least_gain;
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
  double bits = 0;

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
        const double split_bits = bits_of(listed) + bits_of(others);
        if (fewest < default_min_orders || split_bits >= least_bits) continue;
        least_bits = split_bits;
        best = &test;
      }
    }
    return best;
  }

  const Table& history_;
  AttributeId attribute_;
};

/// The conditions of the attribute's rules. Only tests of earlier attributes stay. To make up for
/// those that go, the values of its earlier neighbours may be tested too.
std::vector<When> conditions_for(AttributeId attribute, const CoNet& shown,
                                 std::span<const std::size_t> places) {
  const auto is_later = [&](AttributeId other) { return places[other] > places[attribute]; };
  const auto is_parent = [&](AttributeId parent, AttributeId child) {
    return std::ranges::count(shown.table(child).parents, parent) > 0;
  };
  std::vector<When> rules;
  for (const Rule& rule : shown.table(attribute).rules) {
    std::erase_if(rules.emplace_back(rule.when),
                  [&](const Condition& test) { return is_later(test.attribute); });
  }
  const bool has_lost_tests = std::ranges::any_of(shown.table(attribute).parents, is_later);
  for (const AttributeId other : shown.schema().ids()) {
    if (places[other] >= places[attribute]) continue;
    if (!is_parent(attribute, other) && !(has_lost_tests && is_parent(other, attribute))) continue;
    for (const ValueId value : shown.schema().value_ids(other)) rules.push_back({{other, {value}}});
  }
  return rules;
}

/// The net, and the bits that it takes to write down itself and the history.
std::pair<Net, double> grow_net(const Table& history, const CoNet& shown,
                                std::span<const AttributeId> order) {
  std::vector<std::size_t> places(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  Net net(order.size());
  std::vector<double> bits(order.size());
  parallel_for(net.size(), [&](std::size_t attribute) {
    std::vector<std::uint32_t> rows(history.rows());
    std::iota(rows.begin(), rows.end(), 0);
    const auto id = static_cast<AttributeId>(attribute);
    Grower grower(history, id);
    grower.grow(rows, conditions_for(id, shown, places), 0);
    grower.tree.finish();
    net[attribute] = std::move(grower.tree);
    bits[attribute] = grower.bits;
  });
  return {std::move(net), std::accumulate(bits.begin(), bits.end(), 0.0)};
}

/// A net that was learnt for its best values alone may tell the shares better with its hubs first.
Net shortest_net(const Table& history, const CoNet& shown, bool tries_hubs) {
  std::vector<std::vector<AttributeId>> parents;
  std::vector<std::size_t> neighbours(shown.schema().size());
  for (const RuleTable& table : shown.tables()) {
    neighbours[parents.size()] += table.parents.size();
    for (const AttributeId parent : table.parents) ++neighbours[parent];
    parents.push_back(table.parents);
  }
  std::vector<AttributeId> order = parents_first(parents);
  auto [net, bits] = grow_net(history, shown, order);
  if (!tries_hubs) return std::move(net);
  std::ranges::stable_sort(order, std::greater(), [&](AttributeId id) { return neighbours[id]; });
  auto [other, other_bits] = grow_net(history, shown, order);
  // As in `learn`, hubs stay first unless the other order saves more than it could by chance.
  constexpr double chance_share = 0.004;
  constexpr double chance_bits = 12;
  return std::move(other_bits < bits * (1 + chance_share) + chance_bits ? other : net);
}

}  // namespace

void relearn(const Table& history, const CoNet& shown, bool tries_hubs, Learnt& learnt) {
  constexpr double held_out_share = 0.125;
  const Net net = shortest_net(history, shown, tries_hubs);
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
