// Algorithm 1 of Gimenez and Mengin (ECAI 2023), waiting for an attribute's whole order and not
// only for its best value. A caller with constraints can then take the best value that is still
// feasible.
//
// Invariant: `swept` holds the values whose turn has come, and `row` extends it.
#include <algorithm>
#include <cassert>
#include <set>

#include "base/fail.hpp"
#include "conet/any_net.hpp"
#include "net/co/rows.hpp"
#include "net/co/rule_diagram.hpp"
#include "net/rankings/rule_counts.hpp"

namespace conet {
namespace {

ValueId or_first(ValueId value) {
  return value == open_value ? ValueId{0} : value;
}

/// The rule in force if open attributes have their first values.
template <typename AnyRule>
const AnyRule& rule_for(const std::vector<AnyRule>& rules, RowView row) {
  const auto holds = [&](const Condition& condition) {
    return std::ranges::binary_search(condition.values, or_first(row[condition.attribute]));
  };
  return *std::find_if(rules.begin(), rules.end() - 1,
                       [&](const AnyRule& rule) { return std::ranges::all_of(rule.when, holds); });
}

std::vector<ValueId> rank(const CoNet& net, AttributeId attribute, RowView row) {
  return rank_by_counts(rule_for(net.table(attribute).rules, row), overall_counts(net, attribute));
}

std::vector<ValueId> rank(const CpNet& net, AttributeId attribute, RowView row) {
  return rule_for(net.table(attribute).rules, row).order.ranking();
}

std::vector<ValueId> rank(const LpTree& tree, AttributeId wanted, RowView row) {
  check_partial(row, tree.schema());
  std::vector<ValueId> ranking;
  tree.descend([&](AttributeId attribute, const ValueOrder& order) {
    if (attribute != wanted) return or_first(row[attribute]);
    ranking = order.ranking();
    return open_value;
  });
  return ranking;
}

/// A chosen value counts only once its attribute's turn has come. Its descendants would otherwise
/// take their best values before its ancestors, which matter more.
void sweep_net(const CpNet& net, RowSpan row, const RankedPick& pick) {
  const Schema& schema = net.schema();
  std::vector<std::vector<AttributeId>> children(schema.size());
  std::set<AttributeId> to_try;
  for (const AttributeId attribute : schema.ids()) {
    for (const AttributeId parent : net.table(attribute).parents)
      children[parent].push_back(attribute);
    to_try.insert(attribute);
  }
  Row swept = schema.open_row();
  const auto admit = [&](AttributeId attribute) {
    assert(swept[attribute] == open_value && row[attribute] != open_value);
    swept[attribute] = row[attribute];
    to_try.insert(children[attribute].begin(), children[attribute].end());
  };
  DiagramWalker walker;
  const auto take_turn = [&](AttributeId attribute) {
    const auto rule = walker.agreed_outcome(diagram_of(net, attribute), swept);
    if (!rule) return;
    const ValueOrder& order = net.table(attribute).rules[*rule].order;
    if (row[attribute] == open_value && order.best() != open_value) {
      row[attribute] = pick(attribute, order.ranking());
    }
    if (row[attribute] != open_value) admit(attribute);
  };

  while (!to_try.empty()) {
    const AttributeId attribute = to_try.extract(to_try.begin()).value();
    if (swept[attribute] == open_value) take_turn(attribute);
    if (!to_try.empty()) continue;
    // Choices inside a cycle never get their turn, but they may break it.
    for (const AttributeId chosen : schema.ids()) {
      if (swept[chosen] != row[chosen]) admit(chosen);
    }
  }
}

}  // namespace

std::vector<ValueId> ranked_values(const AnyNet& net, AttributeId attribute, RowView row) {
  if (row.size() != schema_of(net)->size()) fail("a row needs a cell for each attribute");
  return std::visit([&](const auto& kind) { return rank(kind, attribute, row); }, net);
}

bool ranked_sweep(const AnyNet& net, RowSpan row, const RankedPick& pick) {
  check_partial(row, *schema_of(net));
  if (const auto* tree = std::get_if<LpTree>(&net)) {
    tree->descend([&](AttributeId attribute, const ValueOrder& order) {
      if (row[attribute] == open_value) row[attribute] = pick(attribute, order.ranking());
      return row[attribute];
    });
  } else {
    sweep_net(to_cp_net(net, OtherValues::by_counts), row, pick);
  }
  return !has_open_value(row);
}

}  // namespace conet
