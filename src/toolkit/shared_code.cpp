// Whether a net is uniquely encoding. A conditionally acyclic one is, by Proposition 4 of Gimenez
// and Mengin (ECAI 2023). For the others, a SAT solver looks for two alternatives that differ,
// though each attribute either has its best value in both, or the same other value in both.
#include "toolkit/shared_code.hpp"

#include <cassert>

#include "base/graph.hpp"
#include "conet/check.hpp"
#include "toolkit/sat_encoder.hpp"

namespace conet {
namespace {

/// A quick test: if the listed parents form no cycle, the true ones form none either.
bool lists_a_cycle(const CoNet& net) {
  std::vector<std::vector<AttributeId>> parents;
  for (const RuleTable& table : net.tables()) parents.push_back(table.parents);
  return components_in_order(parents).size() < parents.size();
}

/// Makes `is_best` say whether the attribute has its best value.
void tie_to_best(SatEncoder& formula, const CoNet& net, AttributeId attribute,
                 const SatEncoder::SymbolicRow& row, Literal is_best) {
  const SatEncoder::Values& values = row.at(attribute);
  for (const auto& [best, in_force] : formula.add_diagram(diagram_of(net, attribute), row)) {
    for (std::size_t value = 0; value < values.size(); ++value) {
      formula.add_clause({-in_force, -values[value], value == best ? is_best : -is_best});
    }
  }
}

}  // namespace

std::optional<std::pair<Row, Row>> find_shared_code(const CoNet& net, const Monitor& monitor) {
  if (!lists_a_cycle(net) || !check_net(net, monitor).witness) return std::nullopt;

  const Schema& schema = net.schema();
  SatEncoder formula(monitor);
  SatEncoder::SymbolicRow first;
  SatEncoder::SymbolicRow second;
  for (const AttributeId attribute : schema.ids()) {
    const std::size_t size = schema.domain_size(attribute);
    first[attribute] = formula.new_values(size);
    second[attribute] = schema.is_context(attribute) ? first[attribute] : formula.new_values(size);
  }
  std::vector<Literal> differences;
  for (const AttributeId attribute : schema.ids()) {
    if (schema.is_context(attribute)) continue;
    const Literal is_best = formula.new_literal();
    tie_to_best(formula, net, attribute, first, is_best);
    tie_to_best(formula, net, attribute, second, is_best);
    formula.add_copy(first[attribute], second[attribute], is_best);
    formula.add_copy(second[attribute], first[attribute], is_best);
    differences.push_back(formula.new_literal());
    for (const ValueId value : schema.value_ids(attribute)) {
      formula.add_clause(
          {-differences.back(), -first[attribute][value], -second[attribute][value]});
    }
  }
  formula.add_clause(differences);
  if (!formula.solve()) return std::nullopt;

  std::pair rows(formula.alternative(first), formula.alternative(second));
  assert(rows.first != rows.second);
  return rows;
}

}  // namespace conet
