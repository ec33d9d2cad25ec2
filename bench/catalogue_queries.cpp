// Times a catalogue's queries on the circuit, and valid values on the solver too.
//
//   bench_catalogue_queries CATALOGUE.xml HISTORY.csv
#include <fmt/core.h>

#include <array>

#include "base/random.hpp"
#include "catalogue/catalogue_data.hpp"
#include "conet/feasibility.hpp"
#include "conet/history.hpp"
#include "timing.hpp"

namespace {

using namespace conet;

Catalogue compile(const char* path, const SchemaPtr& schema, const CatalogueOptions& options) {
  FileSource file(path);
  return Catalogue::compile(schema, std::array<Source*, 1>{&file}, options);
}

/// The choices after each step of sessions that take attributes in a random order, and give each a
/// random valid value. An attribute that is forced is no step.
std::vector<std::vector<Choice>> play_sessions(const Catalogue& catalogue, int sessions) {
  Random random(1);
  Feasibility feasibility(catalogue);
  std::vector<AttributeId> order;
  for (const AttributeId attribute : catalogue.base_schema().ids()) order.push_back(attribute);
  std::vector<std::vector<Choice>> steps;
  for (int session = 0; session < sessions; ++session) {
    random.shuffle(order);
    feasibility.start(catalogue.schema().open_row());
    std::vector<Choice> choices;
    for (const AttributeId attribute : order) {
      if (feasibility.valid_values_of(attribute, feasibility.chosen()).count(attribute) == 1)
        continue;
      std::vector<double> at_random(catalogue.schema().domain_size(attribute));
      for (double& score : at_random) score = random.unit();
      choices.push_back({attribute, feasibility.choose_best(attribute, at_random)});
      steps.push_back(choices);
    }
  }
  return steps;
}

template <typename Item, typename Work>
double microseconds_each(int runs, const std::vector<Item>& items, const Work& work) {
  const double seconds = bench::best_seconds(runs, [&] {
    for (const Item& item : items) bench::keep(work(item));
  });
  return seconds * 1e6 / static_cast<double>(items.size());
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  FileSource history(arguments[2]);
  const SchemaPtr schema = read_history(history).table.schema;
  const Catalogue catalogue = compile(arguments[1], schema, {});
  Feasibility circuit(catalogue);
  Feasibility solver(compile(arguments[1], schema, {.memory_bytes = 0}));

  std::vector<Row> rows;
  std::vector<Row> products;
  std::vector<std::vector<Choice>> clashes;
  for (std::vector<Choice>& choices : play_sessions(catalogue, 40)) {
    Row& row = rows.emplace_back(schema->open_row());
    for (const auto [attribute, value] : choices) row[attribute] = value;
    circuit.fill(products.emplace_back(row));
    const ValueSet& valid = circuit.valid_values(row);
    for (const AttributeId attribute : schema->ids()) {
      if (row[attribute] != open_value || valid.contains(attribute, ValueId{})) continue;
      choices.push_back({attribute, ValueId{}});
      clashes.push_back(choices);
      break;
    }
  }

  const auto valid_on = [](Feasibility& feasibility) {
    return [&](const Row& row) { return &feasibility.valid_values(row); };
  };
  const std::vector<Row> sample(rows.begin(),
                                rows.begin() + std::min<std::ptrdiff_t>(100, std::ssize(rows)));
  // This pass also warms the solver up, so that it keeps what it has learnt.
  const auto disagreements = std::ranges::count_if(sample, [&](const Row& row) {
    const ValueSet& by_circuit = circuit.valid_values(row);
    const ValueSet& by_solver = solver.valid_values(row);
    bool differs = false;
    for (const AttributeId id : schema->ids())
      differs |= !std::ranges::equal(by_circuit.words(id), by_solver.words(id));
    return differs;
  });

  fmt::print(
      "{{\"links\": {}, \"steps\": {}, \"disagreements\": {}, \"valid_us\": {}, "
      "\"solver_valid_us\": {}, "
      "\"product_us\": {}, \"fill_us\": {}, \"conflict_us\": {}, \"repairs_us\": {}}}\n",
      CatalogueData::of(catalogue).relaxed_circuit().links(), sample.size(), disagreements,
      microseconds_each(9, sample, valid_on(circuit)),
      microseconds_each(1, sample, valid_on(solver)),
      microseconds_each(3, products, [&](const Row& row) { return circuit.is_buildable(row); }),
      microseconds_each(3, rows, [&](Row row) { return circuit.fill(row); }),
      microseconds_each(3, clashes, [&](const auto& choices) { return circuit.conflict(choices); }),
      microseconds_each(3, clashes,
                        [&](const auto& choices) { return circuit.repairs(choices, 16); }));
}
