// LP-trees, as Gimenez and Mengin (ECAI 2023) define them. Every question is one walk from the root
// down.
//
// Invariants, which the constructor checks: each branch has every attribute once; a rule mentions
// only ancestors that have one child; and parents come before their children in the list of nodes.
#include "conet/lp_tree.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <cassert>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "net/co/rows.hpp"
#include "net/rankings/order_rules.hpp"

namespace conet {
namespace {

/// What lies above a node. Each branch has every attribute once, so all ways down to a shared node
/// must pass the same attributes.
struct Ancestors {
  boost::dynamic_bitset<> all;
  /// Those that have a child per value on some way down.
  boost::dynamic_bitset<> branching;
};

void check_rules(LpNode& node, const Ancestors& above, const Schema& schema) {
  normalise_rules(node.rules, node.attribute, schema);
  for (const OrderRule& rule : node.rules) {
    if (!rule.order.is_linear()) fail("the orders of a tree must rank all values");
    for (const Condition& condition : rule.when) {
      if (above.all[condition.attribute] && !above.branching[condition.attribute]) continue;
      fail("a rule uses {}, but may use only the ancestors that have one child",
           quote(schema.name(condition.attribute)));
    }
  }
  if (node.rules.empty() || !node.rules.back().when.empty()) compile_rules(node.rules, schema);
}

/// Returns what lies above the node's children.
Ancestors check_node(LpNode& node, Ancestors above, const Schema& schema) {
  if (node.attribute >= schema.size()) fail("its attribute is unknown");
  if (above.all[node.attribute]) {
    fail("{} is already on this branch", quote(schema.name(node.attribute)));
  }
  check_rules(node, above, schema);
  if (node.branches() && node.children.size() != schema.domain_size(node.attribute)) {
    fail("it needs one child, or one per value");
  }
  above.all.set(node.attribute);
  above.branching.set(node.attribute, node.branches());
  if (node.children.empty() && !above.all.all()) {
    const auto missing = static_cast<AttributeId>((~above.all).find_first());
    fail("the branch ends here without {}", quote(schema.name(missing)));
  }
  if (!node.children.empty() && above.all.all()) {
    fail("it has children, but its branch already has every attribute");
  }
  return above;
}

/// Checks the nodes breadth first from the root, and renumbers them in that order.
std::vector<LpNode> check_and_sort(std::vector<LpNode> nodes, const std::vector<std::string>& names,
                                   const Schema& schema) {
  const auto name = [&](std::size_t position) {
    return "node " +
           (position < names.size() ? quote(names[position]) : std::to_string(position + 1));
  };
  std::vector<std::optional<std::uint32_t>> new_position(nodes.size());
  // Old positions. A node's ancestors are moved out when it is checked, so a link back up to it
  // never matches them.
  std::vector<std::pair<std::uint32_t, Ancestors>> queue;
  const auto enqueue = [&](std::uint32_t position, const Ancestors& above) {
    if (position >= nodes.size()) fail("a child is not among the nodes");
    if (!new_position[position]) {
      new_position[position] = queue.size();
      queue.emplace_back(position, above);
    }
    Ancestors& known = queue[*new_position[position]].second;
    if (known.all != above.all)
      fail("its child, {}, is also reached below other attributes", name(position));
    known.branching |= above.branching;
    return *new_position[position];
  };

  const boost::dynamic_bitset<> none(schema.size());
  enqueue(0, {none, none});
  std::vector<LpNode> sorted;
  while (sorted.size() < queue.size()) {
    const std::uint32_t position = queue[sorted.size()].first;
    LpNode& node = nodes[position];
    const auto check = [&] {
      const Ancestors below = check_node(node, std::move(queue[sorted.size()].second), schema);
      for (std::uint32_t& child : node.children) child = enqueue(child, below);
    };
    at_place([&] { return name(position); }, check);
    sorted.push_back(std::move(node));
  }
  for (std::size_t position = 0; position < nodes.size(); ++position) {
    if (!new_position[position]) fail("{} cannot be reached from the first node", name(position));
  }
  return sorted;
}

/// The rules cover every case, so the last one needs no test.
const ValueOrder& matching_order(const std::vector<OrderRule>& rules, RowView row) {
  const auto fits = [&](const OrderRule& rule) { return matches(rule.when, row); };
  return std::find_if(rules.begin(), rules.end() - 1, fits)->order;
}

/// The node's order, if no condition changes it.
const ValueOrder* only_order(const LpNode& node, const Schema& schema) {
  if (node.rules.front().when.empty()) return &node.rules.front().order;
  const auto outcomes = outcomes_of(compile_rules(node.rules, schema));
  return outcomes.size() == 1 ? &node.rules[outcomes.front()].order : nullptr;
}

}  // namespace

LpTree::LpTree(SchemaPtr schema, std::vector<LpNode> nodes, const std::vector<std::string>& names)
    : schema_(std::move(schema)) {
  if (nodes.empty()) fail("a tree needs a root");
  if (nodes.size() > limits::tree_nodes) {
    fail("a tree may have at most {} nodes", with_commas(limits::tree_nodes));
  }
  nodes_ = std::make_shared<std::vector<LpNode>>(check_and_sort(std::move(nodes), names, *schema_));
}

TreeClasses LpTree::classes() const {
  TreeClasses classes{true, true};
  std::vector<const ValueOrder*> orders(schema_->size());
  for (const LpNode& node : nodes()) {
    const ValueOrder* order = only_order(node, *schema_);
    const ValueOrder*& earlier = orders[node.attribute];
    if (order == nullptr || (earlier != nullptr && *earlier != *order)) {
      classes.unconditional_preferences = false;
    }
    earlier = order;
  }
  // Parents come before their children. So if one branch has X above Y and another has Y above X,
  // the nodes of X and those of Y cannot both stand together in the list.
  std::size_t runs = 1;
  for (std::size_t position = 1; position < nodes().size(); ++position) {
    if (nodes()[position].attribute != nodes()[position - 1].attribute) ++runs;
  }
  classes.unconditional_importance = runs == schema_->size();
  return classes;
}

Row LpTree::descend(const std::function<ValueId(AttributeId, const ValueOrder&)>& pick) const {
  Row row = schema_->open_row();
  for (const LpNode* node = nodes().data(); node != nullptr;) {
    const ValueId value = pick(node->attribute, matching_order(node->rules, row));
    if (value >= schema_->domain_size(node->attribute)) break;
    assert(row[node->attribute] == open_value);
    row[node->attribute] = value;
    node = child(*node, value);
  }
  return row;
}

std::optional<TreeDecision> LpTree::compare(RowView first, RowView second) const {
  check_alternative(first, *schema_);
  check_alternative(second, *schema_);
  std::optional<TreeDecision> decision;
  descend([&](AttributeId attribute, const ValueOrder& order) {
    if (first[attribute] == second[attribute]) return first[attribute];
    decision = {attribute, order.prefers(first[attribute], second[attribute])};
    return open_value;
  });
  return decision;
}

void LpTree::for_each_completion(RowView partial, const std::function<bool(RowView)>& visit) const {
  check_partial(partial, *schema_);
  // Counts in mixed radix. Each level's digit is the position of its value in the order in force.
  std::vector<std::size_t> digits(schema_->size());
  while (true) {
    std::size_t level = 0;
    std::optional<std::size_t> last_that_can_rise;
    const Row row = descend([&](AttributeId attribute, const ValueOrder& order) {
      const std::size_t here = level++;
      if (partial[attribute] != open_value) return partial[attribute];
      if (digits[here] + 1 < order.size()) last_that_can_rise = here;
      return order.ranking()[digits[here]];
    });
    if (!visit(row) || !last_that_can_rise) return;
    ++digits[*last_that_can_rise];
    std::fill(digits.begin() + *last_that_can_rise + 1, digits.end(), 0);
  }
}

std::vector<Row> LpTree::best_completions(RowView partial, std::size_t count) const {
  std::vector<Row> rows;
  if (count == 0) return rows;
  for_each_completion(partial, [&](RowView row) {
    rows.emplace_back(row.begin(), row.end());
    return rows.size() < count;
  });
  return rows;
}

}  // namespace conet
