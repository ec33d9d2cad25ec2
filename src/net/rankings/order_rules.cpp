// Checking, compiling and wording lists of rules that give orders.
#include "net/rankings/order_rules.hpp"

#include <functional>
#include <map>

#include "base/fail.hpp"
#include "base/sorting.hpp"
#include "base/text.hpp"
#include "conet/any_net.hpp"
#include "net/co/conditions.hpp"

namespace conet {
namespace {

/// A conversion holds a few copies of the rules, and should still run on a small machine.
constexpr std::size_t rule_megabytes = 256;

}  // namespace

void normalise_rules(std::vector<OrderRule>& rules, AttributeId owner, const Schema& schema) {
  for (std::size_t index = 0; index < rules.size(); ++index) {
    at_rule(index, [&] {
      normalise_when(rules[index].when, owner, schema);
      if (rules[index].order.size() != schema.domain_size(owner))
        fail("an order must list each value once");
    });
  }
}

RuleDiagram compile_rules(const std::vector<OrderRule>& rules, const Schema& schema) {
  if (rules.empty()) fail("it has no rules");
  std::map<std::reference_wrapper<const ValueOrder>, RuleDiagram::Outcome, std::less<ValueOrder>>
      first_with;
  std::vector<RuleDiagram::Case> cases;
  cases.reserve(rules.size());
  for (const OrderRule& rule : rules) {
    cases.push_back({&rule.when, first_with.try_emplace(rule.order, cases.size()).first->second});
  }
  RuleDiagram diagram(schema, cases);
  if (const auto gap = diagram.find_case(RuleDiagram::uncovered)) {
    fail("no rule covers the case {}; end with a rule that has no \"when\"",
         describe(*gap, schema));
  }
  return diagram;
}

std::vector<RuleDiagram::Outcome> outcomes_of(const RuleDiagram& diagram) {
  std::vector<RuleDiagram::Outcome> outcomes;
  const auto note = [&](RuleDiagram::Link link) {
    if (RuleDiagram::is_leaf(link)) outcomes.push_back(RuleDiagram::outcome_of(link));
  };
  note(diagram.root());
  for (const RuleDiagram::Node& node : diagram.nodes()) {
    for (const RuleDiagram::Link link : diagram.links(node)) note(link);
  }
  sort_unique(outcomes);
  return outcomes;
}

std::string describe(const ValueOrder& order, const Attribute& attribute) {
  if (order.size() == 1) return printable(attribute.values.front());
  std::string text;
  ValueId last = open_value;
  for (const auto [better, worse] : order.pairs()) {
    if (better != last) text += (text.empty() ? "" : ", ") + printable(attribute.values[better]);
    text += " > " + printable(attribute.values[worse]);
    last = worse;
  }
  return text.empty() ? "no preference" : text;
}

void RuleBudget::spend(const When& when) {
  if (++rules_ > limits::derived_rules) {
    fail("the net needs more than the limit of {} rules", with_commas(limits::derived_rules));
  }
  for (const Condition& condition : when) {
    // The second sizeof stands for the allocation that holds the values.
    spend_bytes(2 * sizeof(Condition) + condition.values.size() * sizeof(ValueId));
  }
}

void RuleBudget::spend(const OrderRule& rule) {
  spend(rule.when);
  spend_bytes(rule.order.memory_bytes());
}

void RuleBudget::spend_bytes(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > rule_megabytes << 20) {
    fail("the net's rules need more than the limit of {} MB", rule_megabytes);
  }
}

}  // namespace conet
