// Independence and optimality as Gimenez and Mengin (ECAI 2023) define them, without listing
// alternatives. Independence is a question about true parents. An undominated alternative is a
// solution of clauses that forbid, under each rule, every value that the rule puts below another.
#include "conet/independence.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "conet/sweep.hpp"
#include "net/co/rows.hpp"
#include "toolkit/net_tables.hpp"
#include "toolkit/sat_encoder.hpp"

namespace conet {

std::vector<AttributeId> parents_given(const AnyNet& net, AttributeId attribute, RowView given) {
  check_partial(given, *schema_of(net));
  if (attribute >= given.size()) fail("the attribute is unknown");
  return NetTables(net).parents_given(attribute, given, {});
}

bool is_preferentially_independent(const AnyNet& net, AttributeId attribute,
                                   std::span<const AttributeId> others) {
  const auto parents = parents_given(net, attribute, schema_of(net)->open_row());
  return std::ranges::find_first_of(parents, others) == parents.end();
}

bool is_independent_for_optimality(const AnyNet& net, AttributeId attribute,
                                   std::span<const AttributeId> others) {
  return is_preferentially_independent(to_co_net(net), attribute, others);
}

std::vector<Row> undominated_alternatives(const AnyNet& net, std::size_t count,
                                          const Monitor& monitor) {
  if (const auto* tree = std::get_if<LpTree>(&net)) {
    return tree->best_completions(tree->schema().open_row(), std::min<std::size_t>(count, 1));
  }
  const CpNet cp_net = to_cp_net(net);
  const Schema& schema = cp_net.schema();
  SatEncoder formula(monitor);
  SatEncoder::SymbolicRow row;
  for (const AttributeId attribute : schema.ids()) {
    row[attribute] = formula.new_values(schema.domain_size(attribute));
  }
  for (const auto& [attribute, values] : row) {
    for (const auto& [rule, in_force] : formula.add_diagram(diagram_of(cp_net, attribute), row)) {
      for (const Preference pair : cp_net.table(attribute).rules[rule].order.pairs()) {
        formula.add_clause({-in_force, -values[pair.worse]});
      }
    }
  }

  std::vector<Row> found;
  while (found.size() < count && formula.solve()) {
    found.push_back(formula.alternative(row));
    std::vector<Literal> another;
    for (const auto& [attribute, values] : row) another.push_back(-values[found.back()[attribute]]);
    formula.add_clause(another);
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<Row> inverse_of_opt(const CoNet& net, RowView alternative, std::size_t count) {
  check_alternative(alternative, net.schema());
  std::vector<Row> rows;
  if (count == 0) return rows;
  rows.push_back(encode(net, alternative));
  for (const AttributeId attribute : net.schema().ids()) {
    if (rows.front()[attribute] != open_value) continue;
    for (std::size_t index = 0, without = rows.size(); index < without; ++index) {
      if (rows.size() == count) return rows;
      rows.push_back(rows[index]);
      rows.back()[attribute] = alternative[attribute];
    }
  }
  return rows;
}

}  // namespace conet
