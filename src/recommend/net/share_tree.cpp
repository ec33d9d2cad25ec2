// Builds, prunes and lists the trees.
//
// Invariant: a listed rule has every test on the way to its leaf, so it is true when read alone.
// Only the last rule is cut down to "otherwise".
#include "recommend/net/share_tree.hpp"

#include <cmath>
#include <iterator>
#include <ranges>

#include "base/fail.hpp"
#include "base/graph.hpp"
#include "base/sorting.hpp"
#include "conet/text.hpp"
#include "net/co/conditions.hpp"

namespace conet::recommend {
namespace {

Counts add_counts(const Counts& left, const Counts& right) {
  Counts merged;
  std::ranges::merge(left, right, std::back_inserter(merged), {}, &ValueCount::value,
                     &ValueCount::value);
  Counts sum;
  for (const ValueCount& entry : merged) {
    if (sum.empty() || sum.back().value != entry.value) sum.push_back({entry.value, 0});
    sum.back().count += entry.count;
  }
  return sum;
}

/// The conditions read from the root down, and those on one attribute are merged.
When conditions_of(const ShareTree& tree, std::uint32_t leaf, const Schema& schema) {
  When when;
  for (std::uint32_t at = leaf; at != 0; at = tree.nodes[at].parent) {
    const ShareTree::Node& above = tree.nodes[tree.nodes[at].parent];
    Condition test = above.test;
    if (above.sides[1] == at)
      test.values = other_values(test.values, schema.domain_size(test.attribute));
    const auto deeper = std::ranges::find(when, test.attribute, &Condition::attribute);
    if (deeper != when.end()) {
      std::erase_if(test.values, [&](ValueId value) {
        return !std::ranges::binary_search(deeper->values, value);
      });
      when.erase(deeper);
    }
    when.insert(when.begin(), std::move(test));
  }
  return when;
}

}  // namespace

std::uint32_t ShareTree::add_side(std::uint32_t parent, bool is_listed) {
  const auto side = static_cast<std::uint32_t>(nodes.size());
  nodes.push_back({.parent = parent});
  return nodes[parent].sides[is_listed ? 0 : 1] = side;
}

void ShareTree::finish() {
  leaves.clear();
  for (std::uint32_t at = 0; at < nodes.size(); ++at) {
    if (!nodes[at].is_leaf()) continue;
    nodes[at].rule = static_cast<std::uint32_t>(leaves.size());
    leaves.push_back(at);
  }
  for (Node& node : nodes | std::views::reverse) {
    if (!node.is_leaf())
      node.counts = add_counts(nodes[node.sides[0]].counts, nodes[node.sides[1]].counts);
  }
}

double ShareTree::orders_of(ValueId value) const {
  const Counts& counts = nodes[0].counts;
  const auto found = std::ranges::lower_bound(counts, value, {}, &ValueCount::value);
  return found == counts.end() || found->value != value ? 0 : static_cast<double>(found->count);
}

double orders_in(const Counts& counts) {
  double orders = 0;
  for (const ValueCount& entry : counts) orders += static_cast<double>(entry.count);
  return orders;
}

Counts counts_from(std::span<const double> orders) {
  Counts counts;
  for (const ValueId value : IdRange<ValueId>(orders.size())) {
    if (const auto count = static_cast<std::uint64_t>(std::llround(orders[value])); count > 0)
      counts.push_back({value, count});
  }
  return counts;
}

KeptTests keep_tests(const Net& net, bool keeps) {
  KeptTests kept;
  for (const ShareTree& tree : net) kept.emplace_back(tree.nodes.size(), keeps);
  return kept;
}

std::size_t count_tests(const Net& net) {
  std::size_t tests = 0;
  for (const ShareTree& tree : net) tests += tree.leaves.size() - 1;
  return tests;
}

ShareTree prune(const ShareTree& tree, const std::vector<bool>& kept,
                std::vector<std::uint32_t>* rules) {
  ShareTree pruned;
  // By node: the one that it has become, or become part of.
  std::vector<std::uint32_t> places(tree.nodes.size());
  std::vector<bool> branches(tree.nodes.size());
  for (std::uint32_t at = 0; at < tree.nodes.size(); ++at) {
    const ShareTree::Node& node = tree.nodes[at];
    places[at] = places[node.parent];
    if (at > 0 && !branches[node.parent]) continue;
    if (at > 0) places[at] = pruned.add_side(places[at], tree.nodes[node.parent].sides[0] == at);
    branches[at] = !node.is_leaf() && kept[at];
    if (branches[at]) {
      pruned.nodes.back().test = node.test;
    } else {
      pruned.nodes.back().counts = node.counts;
    }
  }
  pruned.finish();
  if (rules != nullptr) {
    rules->clear();
    for (const std::uint32_t leaf : tree.leaves) rules->push_back(pruned.nodes[places[leaf]].rule);
  }
  return pruned;
}

Net prune(const Net& net, const KeptTests& kept) {
  Net pruned;
  for (const ShareTree& tree : net) pruned.push_back(prune(tree, kept[pruned.size()]));
  return pruned;
}

RuleTable list_rules(const ShareTree& tree, const Schema& schema) {
  RuleTable table;
  for (const std::uint32_t leaf : tree.leaves) {
    const Counts& counts = tree.nodes[leaf].counts;
    const ValueId best =
        counts.empty() ? ValueId{} : std::ranges::max(counts, {}, &ValueCount::count).value;
    table.rules.push_back({conditions_of(tree, leaf, schema), best, counts});
    add_mentioned(table.parents, table.rules.back().when);
  }
  table.rules.back().when.clear();
  return table;
}

std::vector<std::vector<AttributeId>> parents_in(const Net& net) {
  std::vector<std::vector<AttributeId>> parents;
  for (const ShareTree& tree : net) {
    std::vector<AttributeId>& own = parents.emplace_back();
    for (const ShareTree::Node& node : tree.nodes) {
      if (!node.is_leaf()) own.push_back(node.test.attribute);
    }
    sort_unique(own);
  }
  return parents;
}

std::vector<AttributeId> parents_first(const std::vector<std::vector<AttributeId>>& parents) {
  std::vector<AttributeId> order;
  std::vector<bool> is_placed(parents.size());
  const auto waits = [&](AttributeId attribute) {
    return std::ranges::count_if(parents[attribute], [&](auto other) { return !is_placed[other]; });
  };
  for (std::vector<AttributeId>& component : components_in_order(parents)) {
    while (!component.empty()) {
      const auto next = std::ranges::min_element(component, {}, waits);
      order.push_back(*next);
      is_placed[*next] = true;
      component.erase(next);
    }
  }
  return order;
}

Cells::Cells(const Net& net, const Schema& schema) {
  // One vector of kinds then takes 1 GiB.
  constexpr std::size_t most_cells = std::size_t{1} << 24;
  for (const AttributeId attribute : schema.ids()) {
    values_.push_back(static_cast<std::uint32_t>(schema.domain_size(attribute)));
    const std::size_t end = firsts_.back() + net[attribute].leaves.size() * values_.back();
    if (end > most_cells)
      fail("the net has too many rules for its values: the limit is {} pairs of them",
           with_commas(most_cells));
    firsts_.push_back(static_cast<std::uint32_t>(end));
  }
}

}  // namespace conet::recommend
