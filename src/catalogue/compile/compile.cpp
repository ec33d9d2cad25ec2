// From the parsed files to a catalogue: tables become gates, unit propagation narrows the domains,
// and the diagrams are compiled. Where they do not fit, the solver finds the live values, and the
// products are counted by search.
#include "catalogue/compile/compile.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "base/packing.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/compile/attribute_order.hpp"
#include "catalogue/compile/compile_diagrams.hpp"
#include "catalogue/compile/count_models.hpp"
#include "catalogue/diagram/diagram_reasoner.hpp"
#include "catalogue/solver/core_finder.hpp"
#include "catalogue/solver/sat_reasoner.hpp"
#include "conet/text.hpp"

namespace conet {
namespace {

/// The mentioned attributes as the files first name them, and then the others.
std::vector<AttributeId> file_order(const ParsedCatalogue& parsed, const CatalogueData& data) {
  std::vector<AttributeId> order = parsed.vocabulary.file_order();
  order.insert(order.end(), data.unmentioned.begin(), data.unmentioned.end());
  assert(order.size() == data.schema->size());
  return order;
}

/// By attribute, the order in which tables take their columns. Empty if there is no table.
std::vector<std::size_t> table_levels(const ParsedCatalogue& parsed) {
  const auto is_table = [](const Constraint& constraint) { return !constraint.rule; };
  if (std::ranges::none_of(parsed.constraints, is_table)) return {};
  std::vector<AttributeId> order = parsed.vocabulary.file_order();
  if (order.size() <= most_tested_attributes) {
    std::vector<Scope> scopes;
    scopes.reserve(parsed.constraints.size());
    for (const Constraint& constraint : parsed.constraints) scopes.push_back(constraint.scope);
    std::ranges::sort(order);
    order = greedy_order(order, scopes);
  }
  std::vector<std::size_t> level_of(parsed.vocabulary.attributes().size());
  for (std::size_t level = 0; level < order.size(); ++level) level_of[order[level]] = level;
  return level_of;
}

/// One root for each constraint, in the order written.
Formula finish_formula(ParsedCatalogue& parsed, std::span<const std::size_t> level_of,
                       const Monitor& monitor) {
  std::vector<GateId> roots;
  for (Constraint& constraint : parsed.constraints) {
    monitor.throw_if_stopped();
    if (constraint.rule) {
      roots.push_back(*constraint.rule);
      continue;
    }
    std::vector<std::size_t> columns(constraint.scope.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(
        columns, {}, [&](std::size_t column) { return level_of[constraint.scope[column]]; });
    const GateId listed = parsed.gates.table(std::exchange(constraint.cells, {}), columns);
    roots.push_back(constraint.rows_are_allowed ? listed : parsed.gates.negation(listed));
  }
  return parsed.gates.with_roots(std::move(roots));
}

std::vector<std::string> clashing_declarations(const CatalogueData& data) {
  for (const AttributeId attribute : data.schema->ids()) {
    if (data.domains.count(attribute) > 0) continue;
    return {"the declarations of " + quote(data.schema->name(attribute))};
  }
  return {};
}

/// The domains without the values that unit propagation rules out, unless it refutes the formula.
std::optional<ValueSet> propagated_domains(const Formula& formula, const CatalogueData& data) {
  Cnf cnf(*data.schema, data.domains);
  cnf.require(formula);
  const Propagator propagator(cnf);
  if (propagator.is_refuted()) return std::nullopt;
  ValueSet left = data.domains;
  for (const AttributeId attribute : data.schema->ids()) {
    data.domains.for_each(attribute, [&](ValueId value) {
      if (propagator.is_true(-cnf.literal({attribute, value}))) left.erase(attribute, value);
    });
  }
  return left;
}

/// Leaves the live values empty if there is no product.
void compile_formula(const Formula& formula, const AttributeOrders& orders,
                     const CatalogueOptions& options, CatalogueData& data, const Monitor& monitor) {
  const Schema& schema = *data.schema;
  const std::size_t visible = data.base->size();
  const std::optional<ValueSet> domains = propagated_domains(formula, data);
  if (!domains) return;
  Diagrams diagrams =
      compile_diagrams({formula, *domains, orders, visible, options.memory_bytes}, monitor);
  if (diagrams.is_unsatisfiable) return;

  if (const auto& over_all = schema.size() > visible ? diagrams.full : diagrams.visible) {
    DiagramReasoner(*over_all, *domains).valid_values(schema.open_row(), data.live);
  } else {
    monitor.report("looking for dead values", 0);
    const Monitor limited = monitor.within(options.time_limit);
    SatReasoner(formula, nullptr, schema, *domains, limited)
        .valid_values(schema.open_row(), data.live);
  }
  if (diagrams.full) data.packed_full_diagram = pack_numbers(to_numbers(*diagrams.full));
  data.visible_diagram = std::move(diagrams.visible);
  if (!data.visible_diagram && data.live.count(AttributeId{}) > 0) {
    monitor.report("counting the products", 0);
    data.products =
        count_models(formula, schema, data.live, visible, options.memory_bytes, monitor);
  }
}

/// A diagram may show a catalogue to be empty where the solver cannot say why. Then there is none.
std::vector<std::string> contradiction(const Formula& formula, const ParsedCatalogue& parsed,
                                       const CatalogueData& data, const Monitor& monitor) {
  try {
    std::vector<std::string> places;
    CoreFinder finder(formula, nullptr, *data.schema, data.domains, monitor);
    for (const std::uint32_t root : finder.minimal_core({}))
      places.push_back(parsed.constraints[root].source.place());
    return places;
  } catch (const TimedOut&) {
    return {};
  }
}

void compile_constraints(ParsedCatalogue& parsed, const CatalogueOptions& options,
                         CatalogueData& data, const Monitor& monitor) {
  const AttributeOrders orders{file_order(parsed, data), table_levels(parsed)};
  const Formula formula = finish_formula(parsed, orders.table_levels, monitor);
  compile_formula(formula, orders, options, data, monitor);
  data.is_empty = data.live.count(AttributeId{}) == 0;
  if (data.is_empty) {
    data.contradiction = contradiction(formula, parsed, data, monitor.within(options.time_limit));
    return;
  }
  std::vector<Citation> citations;
  citations.reserve(parsed.constraints.size());
  for (const Constraint& constraint : parsed.constraints) citations.push_back(constraint.source);
  data.packed_formula = pack_numbers(to_numbers(formula));
  data.packed_citations = pack_citations(citations);
}

}  // namespace

Catalogue compile_catalogue(ParsedCatalogue& parsed, const CatalogueOptions& options,
                            const Monitor& monitor) {
  const Vocabulary& vocabulary = parsed.vocabulary;
  const auto data = std::make_shared<CatalogueData>(vocabulary.base(), vocabulary.attributes());
  data->domains = vocabulary.domains(*data->schema);
  for (const AttributeId attribute : data->base->ids()) {
    if (!vocabulary.is_mentioned(attribute)) data->unmentioned.push_back(attribute);
  }
  data->tree = parsed.tree;
  data->options = parsed.options;
  data->packed_files = parsed.packed_files;
  data->notes = parsed.notes;
  data->contradiction = clashing_declarations(*data);
  data->is_empty = !data->contradiction.empty();
  if (!data->is_empty) compile_constraints(parsed, options, *data, monitor);
  return CatalogueData::wrap(data);
}

}  // namespace conet
