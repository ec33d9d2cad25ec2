// bench_sweep NET HISTORY: the batch sweep, the one-row sweep, plain look-ups and memcpy, on the
// history's rows with a random half of their cells opened.
#include <fmt/core.h>

#include <cstring>

#include "base/fail.hpp"
#include "base/graph.hpp"
#include "base/random.hpp"
#include "conet/history.hpp"
#include "conet/model.hpp"
#include "timing.hpp"

namespace conet::bench {
namespace {

/// The textbook method for an acyclic net: full tables, looked up in topological order.
class PlainLookups {
 public:
  static std::optional<PlainLookups> of(const CoNet& net) {
    std::vector<std::vector<AttributeId>> parents;
    for (const RuleTable& table : net.tables()) parents.push_back(table.parents);
    PlainLookups plain;
    for (const std::vector<AttributeId>& component : components_in_order(parents)) {
      if (component.size() > 1 || !plain.add(net, component.front())) return std::nullopt;
    }
    return plain;
  }

  void optimise(RowSpan row) const {
    for (const Step& step : steps_) {
      if (row[step.attribute] != open_value) continue;
      std::size_t entry = 0;
      for (const auto& [parent, stride] : step.parents) entry += stride * row[parent];
      row[step.attribute] = step.best[entry];
    }
  }

 private:
  struct Step {
    AttributeId attribute;
    std::vector<std::pair<AttributeId, std::size_t>> parents;
    std::vector<ValueId> best;
  };

  bool add(const CoNet& net, AttributeId attribute) {
    Step& step = steps_.emplace_back(Step{attribute, {}, {}});
    std::size_t entries = 1;
    for (const AttributeId parent : net.table(attribute).parents) {
      step.parents.emplace_back(parent, entries);
      entries *= net.schema().domain_size(parent);
      if (entries > 1'000'000) return false;
    }
    Row row = net.schema().open_row();
    for (std::size_t entry = 0; entry < entries; ++entry) {
      for (const auto& [parent, stride] : step.parents) {
        row[parent] = static_cast<ValueId>(entry / stride % net.schema().domain_size(parent));
      }
      step.best.push_back(net.best_value(attribute, row));
    }
    return true;
  }

  std::vector<Step> steps_;
};

Table half_open_rows(const Table& history, std::size_t count) {
  Random random(1);
  Table rows(history.schema, count);
  for (std::size_t index = 0; index < count; ++index) {
    Row row = history.row(random.below(history.rows()));
    for (ValueId& value : row) value = random.chance(0.5) ? open_value : value;
    rows.set_row(index, row);
  }
  return rows;
}

std::vector<ValueId> row_after_row(const Table& table, std::size_t count) {
  std::vector<ValueId> cells;
  for (std::size_t index = 0; index < count; ++index) {
    const Row row = table.row(index);
    cells.insert(cells.end(), row.begin(), row.end());
  }
  return cells;
}

void run(const char* net_path, const char* history_path) {
  constexpr std::size_t batch_rows = 1'000'000;
  constexpr std::size_t single_rows = 100'000;
  constexpr int runs = 25;
  const Model model = Model::load(net_path);
  FileSource source(history_path);
  const Table queries =
      half_open_rows(read_observations(source, model.shared_schema()).table, batch_rows);
  const auto nanoseconds = [](double seconds, std::size_t rows) {
    return 1e9 * seconds / static_cast<double>(rows);
  };

  Table work = queries;
  const auto copy = [&] {
    for (std::size_t column = 0; column < work.columns.size(); ++column) {
      std::memcpy(work.columns[column].data(), queries.columns[column].data(),
                  batch_rows * sizeof(ValueId));
    }
    keep(work);
  };
  const auto time_batch = [&](unsigned threads) {
    const auto sweep = [&] { model.compiled_net().optimise(work, threads); };
    return nanoseconds(best_seconds(runs, copy, sweep), batch_rows);
  };
  fmt::print(R"({{"memcpy": {})", nanoseconds(best_seconds(runs, copy), batch_rows));
  fmt::print(R"(, "batch": {}, "batch_two_threads": {})", time_batch(1), time_batch(2));

  // The rows of the one-row methods, which fit in the last cache where a million do not.
  Table few(queries.schema, single_rows);
  const auto copy_few = [&] {
    for (std::size_t column = 0; column < few.columns.size(); ++column) {
      std::copy_n(queries.columns[column].begin(), single_rows, few.columns[column].begin());
    }
  };
  const auto sweep_few = [&] { model.compiled_net().optimise(few, 1); };
  fmt::print(R"(, "batch_few": {})",
             nanoseconds(best_seconds(runs, copy_few, sweep_few), single_rows));

  const std::vector<ValueId> open_cells = row_after_row(queries, single_rows);
  const std::size_t width = model.schema().size();
  const auto time_rows = [&](const auto& optimise) {
    std::vector<ValueId> cells;
    const double seconds = best_seconds(
        runs, [&] { cells = open_cells; },
        [&] {
          for (std::size_t at = 0; at < cells.size(); at += width)
            optimise(RowSpan(&cells[at], width));
        });
    if (cells != row_after_row(work, single_rows)) fail("the methods disagree");
    return nanoseconds(seconds, single_rows);
  };
  Sweeper sweeper(model.compiled_net());
  fmt::print(R"(, "one_row": {})", time_rows([&](RowSpan row) { sweeper.optimise(row); }));
  if (const auto plain = PlainLookups::of(model.net())) {
    fmt::print(R"(, "plain": {})", time_rows([&](RowSpan row) { plain->optimise(row); }));
  }
  fmt::print("}}\n");
}

}  // namespace
}  // namespace conet::bench

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  conet::bench::run(argv[1], argv[2]);
}
