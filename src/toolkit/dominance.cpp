// One alternative dominates another if a chain of worsening swaps leads to it (Boutilier et al.,
// JAIR 2004). Deciding that is PSPACE-complete (Goldsmith et al., JAIR 2008), so we search only
// among a core of attributes, which starts empty.
//
// The others are fitted into the core's chain without search, parents first. Say that the chain
// swaps A from a to na, and B must go from b to nb, which is worsening only under na. Then B's swap
// goes right after A's. If there is no such place, B and its ancestors join the core, and the core
// is searched again.
//
// Invariant: the core holds all ancestors of its members, so if it has no chain, the net has none.
#include "conet/dominance.hpp"

#include <algorithm>
#include <array>
#include <boost/dynamic_bitset.hpp>
#include <cassert>
#include <utility>

#include "base/fail.hpp"
#include "base/graph.hpp"
#include "net/co/rows.hpp"
#include "toolkit/swap_search.hpp"

namespace conet {
namespace {

using AttributeSet = boost::dynamic_bitset<>;

SwapProblem problem_of(const CpNet& net, RowView start, RowView target) {
  SwapProblem problem{net, start, target};
  for (const AttributeId attribute : net.schema().ids()) {
    problem.parents.push_back(diagram_of(net, attribute).tested_attributes());
  }
  problem.components = components_in_order(problem.parents);
  return problem;
}

std::vector<AttributeId> parents_first(const SwapProblem& problem, const AttributeSet& set) {
  std::vector<AttributeId> attributes;
  for (const auto& component : problem.components) {
    if (set[component.front()])
      attributes.insert(attributes.end(), component.begin(), component.end());
  }
  return attributes;
}

AttributeSet with_ancestors(const SwapProblem& problem, AttributeId attribute) {
  AttributeSet set(problem.start.size());
  set.set(attribute);
  for (std::vector pending{attribute}; !pending.empty();) {
    const AttributeId child = pending.back();
    pending.pop_back();
    for (const AttributeId parent : problem.parents[child]) {
      if (!set.test_set(parent)) pending.push_back(parent);
    }
  }
  return set;
}

/// Inserts swaps that take an attribute to its target. Nothing in the chain depends on it, so it is
/// enough to follow the chain and note the first step at which each of its values can be reached.
bool fit(const SwapProblem& problem, AttributeId attribute, std::vector<Swap>& chain) {
  struct Arrival {
    std::size_t step = 0;
    ValueId from = open_value;
  };
  const ValueId goal = problem.target[attribute];
  std::vector<Arrival> arrivals(problem.net.schema().domain_size(attribute));
  std::vector<ValueId> reached{problem.start[attribute]};
  arrivals[reached.front()].from = reached.front();
  Row row(problem.start.begin(), problem.start.end());
  const ValueOrder* previous = nullptr;
  for (std::size_t step = 0; arrivals[goal].from == open_value; ++step) {
    if (step > chain.size()) return false;
    if (step > 0) row[chain[step - 1].attribute] = chain[step - 1].to;
    const ValueOrder& order = problem.net.order(attribute, row);
    if (std::exchange(previous, &order) == &order) continue;
    for (const ValueId value : order.ranking()) {
      if (arrivals[value].from != open_value) continue;
      const auto above =
          std::ranges::find_if(reached, [&](ValueId from) { return order.prefers(from, value); });
      if (above == reached.end()) continue;
      arrivals[value] = {step, *above};
      reached.push_back(value);
    }
  }
  for (ValueId value = goal; value != reached.front(); value = arrivals[value].from) {
    chain.insert(chain.begin() + arrivals[value].step, {attribute, arrivals[value].from, value});
  }
  return true;
}

/// Returns the first attribute that does not fit. Members of a cycle never do.
std::optional<AttributeId> fit_others(const SwapProblem& problem, const AttributeSet& core,
                                      std::vector<Swap>& chain) {
  for (const auto& component : problem.components) {
    for (const AttributeId attribute : component) {
      if (core[attribute] || problem.start[attribute] == problem.target[attribute]) continue;
      if (component.size() > 1 || !fit(problem, attribute, chain)) return attribute;
    }
  }
  return std::nullopt;
}

[[maybe_unused]] bool is_chain(const SwapProblem& problem, std::span<const Swap> swaps) {
  Row row(problem.start.begin(), problem.start.end());
  for (const auto [attribute, from, to] : swaps) {
    if (row[attribute] != from || !problem.net.order(attribute, row).prefers(from, to))
      return false;
    row[attribute] = to;
  }
  return std::ranges::equal(row, problem.target);
}

Direction find_chain(const SwapProblem& problem, SwapSearch& search) {
  AttributeSet core(problem.start.size());
  // In a conditionally acyclic net, this rules one of the two directions out.
  if (search.is_refuted_by_pruning(parents_first(problem, ~core))) return {};
  Direction found{true, {}};
  while (const auto stuck = fit_others(problem, core, found.swaps)) {
    // Its own ancestors are a smaller scope than the new core, and often enough to fail in.
    const AttributeSet scope = with_ancestors(problem, *stuck);
    found = search.search(parents_first(problem, scope));
    core |= scope;
    if (found.dominates == true && core != scope)
      found = search.search(parents_first(problem, core));
    if (found.dominates != true) return found;
  }
  assert(is_chain(problem, found.swaps));
  return found;
}

Dominance verdict(std::optional<bool> first, std::optional<bool> second) {
  if (!first || !second) return Dominance::unknown;
  if (*first) return *second ? Dominance::both : Dominance::first;
  return *second ? Dominance::second : Dominance::incomparable;
}

}  // namespace

std::string_view name_of(Dominance dominance) {
  constexpr std::array<std::string_view, 6> names{"first",        "second", "equal",
                                                  "incomparable", "both",   "unknown"};
  return names[static_cast<std::size_t>(dominance)];
}

Row alternative_with(std::span<const Choice> choices, const Schema& schema) {
  Row row = row_with(choices, schema);
  check_alternative(row, schema);
  return row;
}

Comparison compare(const AnyNet& net, RowView first, RowView second, const CompareOptions& options,
                   const Monitor& monitor) {
  const Schema& schema = *schema_of(net);
  at_place([] { return "the first"; }, [&] { check_alternative(first, schema); });
  at_place([] { return "the second"; }, [&] { check_alternative(second, schema); });
  Comparison comparison;
  if (std::equal(first.begin(), first.end(), second.begin())) return comparison;

  if (const auto* tree = std::get_if<LpTree>(&net)) {
    const TreeDecision decision = *tree->compare(first, second);
    comparison.first_over_second.dominates = decision.first_is_better;
    comparison.second_over_first.dominates = !decision.first_is_better;
    comparison.decided_by = decision.attribute;
  } else {
    const CpNet cp_net = to_cp_net(net);
    SwapProblem problem = problem_of(cp_net, first, second);
    for (Direction* direction : {&comparison.first_over_second, &comparison.second_over_first}) {
      SwapSearch search(problem, options.budget, monitor);
      *direction = find_chain(problem, search);
      comparison.visited += search.visited();
      std::swap(problem.start, problem.target);
    }
  }
  comparison.result =
      verdict(comparison.first_over_second.dominates, comparison.second_over_first.dominates);
  return comparison;
}

}  // namespace conet
