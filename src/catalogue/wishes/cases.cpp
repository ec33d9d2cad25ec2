#include "catalogue/wishes/cases.hpp"

#include "catalogue/wishes/wish_solver.hpp"

namespace conet {

std::vector<Case> cases_of(Feasibility& feasibility, RowView choices) {
  const CatalogueData& data = CatalogueData::of(catalogue_of(feasibility));
  WishSolver* solver = wishes_of(feasibility);
  if (data.is_empty) return {};
  const bool is_plain =
      data.circuit(false) != nullptr && !data.has_hidden(choices) &&
      (solver == nullptr || (solver->in_force.gates.empty() && solver->in_force.budgets.empty() &&
                             !solver->in_force.has_hidden));
  Case only{.allowed = !is_plain           ? feasibility.valid_values(choices)
                       : solver != nullptr ? solver->in_force.allowed
                                           : data.live};
  for (const AttributeId id : data.base->ids()) {
    if (choices[id] == open_value) continue;
    if (choices[id] >= data.schema->domain_size(id) || !only.allowed.contains(id, choices[id]))
      return {};
    std::ranges::fill(only.allowed.words(id), 0);
    only.allowed.insert(id, choices[id]);
  }
  if (is_plain) return {only};
  if (only.allowed.count(AttributeId{}) == 0) return {};
  for (const auto [measure, most] :
       solver != nullptr ? solver->in_force.budgets : std::vector<Budget>()) {
    Limit limit{ValueTable<Amount>(*data.visible_schema), most};
    const LinearSum& sum = solver->terms().measures[measure].sum;
    for (const auto& [gate, amount] : sum.by_gate) limit.most -= std::min<Amount>(amount, 0);
    for (const auto& [id, amounts] : sum.by_value) {
      if (id < data.base->size())
        std::ranges::copy(amounts, limit.costs[id].begin());
      else
        limit.most -= std::ranges::min(amounts);
    }
    only.limits.push_back(std::move(limit));
  }
  only.check = [&feasibility, visible = data.base->size(),
                row = Row(choices.begin(), choices.end())](RowView product) mutable {
    std::copy_n(product.begin(), visible, row.begin());
    return feasibility.is_buildable(row);
  };
  return {only};
}

}  // namespace conet
