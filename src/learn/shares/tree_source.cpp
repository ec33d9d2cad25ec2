// Grows trees with shares at the leaves, and counts their orders.
#include "learn/shares/tree_source.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "learn/trees/adaptive_code.hpp"
#include "recommend/net/smoothing.hpp"

namespace conet::learn {
namespace {

TreeLimits limits_for(const Domains& domains, const Growth& growth) {
  // A leaf has a share for every value, and a condition may list most of its attribute's. So a
  // tree's size is about its tests times the widest domain, and wide tables get fewer tests.
  constexpr std::size_t most_cells = 1 << 22;
  const std::size_t widest = *std::ranges::max_element(domains);
  // A test splits off one list of values, so a wide parent needs many in a row.
  return {.depth = 48,
          .tests = std::clamp<std::size_t>(most_cells / widest, 16, TreeLimits().tests),
          .remembers = growth.is_searched};
}

TreeCosts costs_for(const Table& products, const Counts& counts, const Growth& growth) {
  const Schema& schema = *products.schema;
  Domains classes = domains_of(schema);
  std::vector<std::vector<std::vector<ValueId>>> bins(schema.size());
  std::vector<bool> is_ordered(schema.size());
  for (const AttributeId attribute : schema.ids()) {
    if (schema.attributes()[attribute].kind != AttributeKind::number) continue;
    is_ordered[attribute] = true;
    std::vector<double> orders(schema.domain_size(attribute));
    for (std::size_t row = 0; row < counts.size(); ++row) {
      orders[products.columns[attribute][row]] += static_cast<double>(counts[row]);
    }
    const std::vector<ValueId> bin_of =
        recommend::bin_numbers(schema.attributes()[attribute], orders);
    if (bin_of.empty()) continue;
    bins[attribute].resize(classes[attribute] = bin_of.back() + 1);
    for (const ValueId value : schema.value_ids(attribute))
      bins[attribute][bin_of[value]].push_back(value);
  }
  // A test also has to name its attribute, or among many attributes some would pay by chance.
  TreeCosts costs =
      adaptive_costs(classes, growth.split_bits + quick_log2(static_cast<double>(schema.size())));
  costs.least_orders = static_cast<double>(growth.min_orders);
  costs.is_ordered = std::move(is_ordered);
  costs.bins = std::move(bins);
  costs.candidates = growth.candidates;
  return costs;
}

}  // namespace

TreeSource::TreeSource(const Table& products, const Counts& counts, const Growth& growth,
                       WorkMeter& meter)
    : index_(domains_of(*products.schema), products.columns, counts),
      grower_(index_, index_.all_rows(), costs_for(products, counts, growth),
              limits_for(index_.domains(), growth), meter) {}

void TreeSource::copy_subtree(const Tree& tree, std::uint32_t at, AttributeId attribute,
                              const RowSet& rows, recommend::ShareTree& copy) const {
  const Tree::Node& node = tree.nodes[at];
  const auto own = static_cast<std::uint32_t>(copy.nodes.size() - 1);
  if (node.is_leaf()) {
    copy.nodes[own].counts = index_.value_counts(rows, attribute);
    return;
  }
  const Tree::Arm& arm = node.arms.front();
  const RowSet listed = index_.select(rows, node.tested, arm.values, true);
  const RowSet others = without(rows, listed);
  const bool is_larger = index_.orders_in(listed) > index_.orders_in(others);
  copy.nodes[own].test = {node.tested, arm.values};
  for (const bool is_negated : {is_larger, !is_larger}) {
    copy.add_side(own, !is_negated);
    copy_subtree(tree, is_negated ? node.otherwise : arm.child, attribute,
                 is_negated ? others : listed, copy);
  }
}

recommend::ShareTree TreeSource::grow(AttributeId attribute, const AttributeSet& allowed) {
  recommend::ShareTree tree;
  copy_subtree(grower_.tree(attribute, allowed), 0, attribute, index_.all_rows(), tree);
  tree.finish();
  return tree;
}

void TreeSource::count_subtree(recommend::ShareTree& tree, std::uint32_t at, AttributeId attribute,
                               const RowSet& rows) const {
  recommend::ShareTree::Node& node = tree.nodes[at];
  if (node.is_leaf()) {
    node.counts = index_.value_counts(rows, attribute);
    return;
  }
  const RowSet listed = index_.select(rows, node.test.attribute, node.test.values, true);
  count_subtree(tree, node.sides[0], attribute, listed);
  count_subtree(tree, node.sides[1], attribute, without(rows, listed));
}

void TreeSource::count(AttributeId attribute, recommend::ShareTree& tree) const {
  count_subtree(tree, 0, attribute, index_.all_rows());
  tree.finish();
}

recommend::Net grow_net(const TreeSources& sources, std::span<const AttributeId> order) {
  recommend::Net trees(order.size());
  parallel_ranges(order.size(), 1, [&](std::size_t begin, std::size_t end) {
    AttributeSet before(order.size(), order.first(begin));
    for (const AttributeId attribute : order.subspan(begin, end - begin)) {
      trees[attribute] = sources[attribute]->grow(attribute, before);
      before.insert(attribute);
    }
  });
  return trees;
}

void count_net(const TreeSources& sources, recommend::Net& net) {
  parallel_for_attributes(net.size(), [&](AttributeId attribute) {
    sources[attribute]->count(attribute, net[attribute]);
  });
}

}  // namespace conet::learn
