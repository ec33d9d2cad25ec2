// What the search on a graph and the one on the SAT solver share: demands, and valid values.
#include "catalogue/wishes/product_search.hpp"

#include <algorithm>
#include <cassert>

#include "catalogue/rules/sum_encoding.hpp"

namespace conet {

void Demands::limit(Budget budget) {
  assert(std::ranges::is_sorted(budgets, {}, &Budget::measure));
  const auto found = std::ranges::lower_bound(budgets, budget.measure, {}, &Budget::measure);
  if (found != budgets.end() && found->measure == budget.measure) {
    found->limit = std::min(found->limit, budget.limit);
  } else {
    budgets.insert(found, budget);
  }
}

Demands Demands::with_price_limit(Amount limit) const {
  Demands changed = *this;
  if (price_limit() != no_limit) changed.budgets.erase(changed.budgets.begin());
  if (limit != no_limit) changed.limit({WishTerms::price, limit});
  return changed;
}

GateId WishTerms::gate_of(Budget budget) {
  const std::pair key(budget.measure, budget.limit);
  if (const auto known = budget_gates.find(key); known != budget_gates.end()) return known->second;
  LinearSum excess = measures[budget.measure].sum;
  excess.constant = -budget.limit;
  return budget_gates[key] = compare_with_zero(excess, Relation::at_most, gates);
}

Amount WishTerms::value_of(const LinearSum& sum, RowView product) const {
  Amount value = sum.constant;
  for (const auto& [attribute, amounts] : sum.by_value) value += amounts[product[attribute]];
  for (const auto& [gate, amount] : sum.by_gate)
    value += gates.formula().holds(gate, product) ? amount : 0;
  return value;
}

void ProductSearch::confirm_values(const Demands& demands, RowView choices, std::size_t first,
                                   std::size_t end, const ValueSet& candidates, ValueSet& valid) {
  Row trial(choices.begin(), choices.end());
  Row product(trial.size(), open_value);
  const auto try_trial = [&] {
    if (!find(demands, trial, {}, product)) return false;
    for (std::size_t id = first; id < end; ++id)
      valid.insert(static_cast<AttributeId>(id), product[id]);
    return true;
  };
  if (!try_trial()) return;
  for (std::size_t id = first; id < end; ++id) {
    if (choices[id] != open_value) continue;
    const auto attribute = static_cast<AttributeId>(id);
    candidates.for_each(attribute, [&](ValueId value) {
      trial[id] = value;
      if (!valid.contains(attribute, value)) try_trial();
    });
    trial[id] = open_value;
  }
}

}  // namespace conet
