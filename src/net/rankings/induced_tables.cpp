// Turns each attribute's diagram into rules, one for each path. The paths exclude each other, so
// those with the commonest outcome can give way to one last rule without conditions.
#include "net/rankings/induced_tables.hpp"

#include <algorithm>

#include "net/rankings/order_rules.hpp"

namespace conet {
namespace {

using Outcome = RuleDiagram::Outcome;
using Path = std::pair<When, Outcome>;

std::vector<Path> list_rules(const DiagramStore& store, RuleDiagram::Link root,
                             RuleBudget& budget) {
  std::vector<Path> paths;
  std::map<Outcome, std::size_t> uses;
  store.for_each_path(root, [&](const When& when, Outcome outcome) {
    budget.spend(when);
    paths.emplace_back(when, outcome);
    ++uses[outcome];
  });
  Outcome commonest = paths.back().second;
  for (const auto& [outcome, count] : uses) {
    if (count > uses[commonest]) commonest = outcome;
  }
  std::erase_if(paths, [&](const Path& path) { return path.second == commonest; });
  paths.emplace_back(When{}, commonest);
  return paths;
}

}  // namespace

CoNet co_net_from_diagrams(const SchemaPtr& schema, const BuildDiagram& build) {
  std::vector<RuleTable> tables(schema->size());
  RuleBudget budget;
  for (const AttributeId attribute : schema->ids()) {
    DiagramStore store;
    const auto root = build(attribute, store, [](const ValueOrder& order) { return order.best(); });
    for (auto& [when, best] : list_rules(store, root, budget)) {
      tables[attribute].rules.push_back({std::move(when), static_cast<ValueId>(best), {}});
    }
  }
  return {schema, std::move(tables)};
}

CpNet cp_net_from_diagrams(const SchemaPtr& schema, const BuildDiagram& build) {
  std::vector<OrderTable> tables(schema->size());
  RuleBudget budget;
  for (const AttributeId attribute : schema->ids()) {
    DiagramStore store;
    std::map<ValueOrder, Outcome> numbers;
    std::vector<const ValueOrder*> orders;
    const auto root = build(attribute, store, [&](const ValueOrder& order) {
      const auto [entry, is_new] = numbers.try_emplace(order, orders.size());
      if (is_new) orders.push_back(&entry->first);
      return entry->second;
    });
    for (auto& [when, number] : list_rules(store, root, budget)) {
      budget.spend_bytes(orders[number]->memory_bytes());
      tables[attribute].rules.push_back({std::move(when), *orders[number]});
    }
  }
  return {schema, std::move(tables)};
}

}  // namespace conet
