// A learnt table is a decision tree written as a first-match list. Its leaves exclude each other,
// so they can be shown strongest first, once the last one has its conditions back: after "when
// line = cargo", "otherwise" is "when line != cargo". Any other rules keep their order.
#include "report/findings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "net/co/rule_text.hpp"
#include "net/rankings/diagram_store.hpp"
#include "net/rankings/rule_counts.hpp"

namespace conet::report {
namespace {

double strength_of(const Rule& rule, std::span<const double> shares) {
  const auto orders = static_cast<double>(support_of(rule).orders);
  double strength = 0;
  for (const auto [value, count] : rule.counts) {
    if (count > 0) strength += count * std::log(count / orders / shares[value]);
  }
  return strength;
}

/// Widens `hull` until it also holds wherever `when` does.
void widen(When& hull, const When& when) {
  When wider;
  for (const Condition& condition : hull) {
    for (const Condition& other : when) {
      if (other.attribute != condition.attribute) continue;
      wider.push_back({other.attribute, {}});
      std::ranges::set_union(condition.values, other.values,
                             std::back_inserter(wider.back().values));
    }
  }
  hull = std::move(wider);
}

/// The conditions that hold exactly where none of the rules does; empty if no conjunction does so.
/// The last leaf of a decision tree always has such conditions.
When complement_of(std::span<const Rule> rules, const Schema& schema) {
  std::vector<RuleDiagram::Case> cases;
  for (const Rule& rule : rules) cases.push_back({&rule.when, 0});
  std::optional<When> hull;
  DiagramStore store;
  store.for_each_path(store.copy(RuleDiagram(schema, cases)), [&](const When& when, auto outcome) {
    if (outcome != RuleDiagram::uncovered) return;
    if (!hull) hull = when;
    widen(*hull, when);
  });
  const auto is_outside = [&](const Rule& rule) { return exclude_each_other(rule.when, *hull); };
  if (!hull || !std::all_of(rules.begin(), rules.end(), is_outside)) return {};
  std::erase_if(*hull, [&](const Condition& condition) {
    return condition.values.size() == schema.domain_size(condition.attribute);
  });
  return *hull;
}

/// The learnt rules that follow those put in front by hand, if they exclude each other.
std::span<const Rule> independent_rules(std::span<const Rule> rules) {
  const auto is_learnt = [](const Rule& rule) { return !rule.counts.empty(); };
  const std::span learnt(std::ranges::find_if(rules, is_learnt), rules.end());
  for (std::size_t rule = 0; rule < learnt.size(); ++rule) {
    const bool is_default = rule + 1 == learnt.size() && learnt[rule].when.empty();
    if (!is_default && !stands_alone(learnt, rule)) return {};
  }
  return learnt;
}

}  // namespace

Findings findings_for(const CoNet& net, AttributeId attribute) {
  Findings found{.shares = overall_counts(net, attribute)};
  found.orders = std::accumulate(found.shares.begin(), found.shares.end(), 0.0);
  for (double& share : found.shares) share /= std::max(found.orders, 1.0);

  const std::vector<Rule>& rules = net.table(attribute).rules;
  const std::span<const Rule> learnt = independent_rules(rules);
  for (std::size_t position = 0; position < rules.size(); ++position) {
    const Rule& rule = rules[position];
    const bool is_independent = position + learnt.size() >= rules.size();
    auto& list = is_independent ? found.independent : found.in_turn;
    list.push_back({&rule, rule.when, strength_of(rule, found.shares),
                    is_independent || stands_alone(rules, position)});
    found.strength += list.back().strength;
  }
  if (learnt.size() > 1 && learnt.back().when.empty()) {
    found.independent.back().when = complement_of(learnt.first(learnt.size() - 1), net.schema());
  }
  std::ranges::stable_sort(found.independent, std::greater(), [](const Finding& finding) {
    return std::pair(!finding.when.empty(), finding.strength);
  });
  return found;
}

std::vector<Findings> findings_of(const CoNet& net) {
  std::vector<Findings> findings;
  for (const AttributeId attribute : net.schema().ids()) {
    findings.push_back(findings_for(net, attribute));
  }
  return findings;
}

std::vector<AttributeId> strongest_first(const CoNet& net, const std::vector<Findings>& findings) {
  std::vector<AttributeId> attributes;
  std::vector<double> strengths(findings.size());
  for (const AttributeId attribute : net.schema().ids()) {
    attributes.push_back(attribute);
    strengths[attribute] += findings[attribute].strength;
    const When& first = net.table(attribute).rules.front().when;
    if (!first.empty()) strengths[first.front().attribute] += findings[attribute].strength;
  }
  std::ranges::stable_sort(attributes, std::greater(),
                           [&](AttributeId attribute) { return strengths[attribute]; });
  return attributes;
}

ValueCount runner_up(const Rule& rule) {
  ValueCount second{open_value, 0};
  for (const ValueCount& each : rule.counts) {
    if (each.value != rule.best && each.count > second.count) second = each;
  }
  return second;
}

}  // namespace conet::report
