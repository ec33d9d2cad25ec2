// The C++ batch that bench/suites/python_frames.py compares data frames with.
//
//   bench_frame_batch MODEL QUERIES REPEATS METHOD RUNS
#include <fmt/core.h>

#include "conet/batch.hpp"
#include "conet/history.hpp"
#include "timing.hpp"

int main(int count, char** arguments) {
  using namespace conet;
  if (count != 6) return 2;
  const Model model = Model::load(arguments[1]);
  FileSource source(arguments[2]);
  // The model has no value "(none)", so empty cells are read as open.
  const Table block = read_observations(source, model.shared_schema()).table;
  const std::size_t repeats = std::stoul(arguments[3]);
  const BatchOptions options{.method = parse_method(arguments[4])};

  Table rows(block.schema, repeats * block.rows());
  const auto refill = [&] {
    for (const AttributeId attribute : block.schema->ids()) {
      auto next = rows.columns[attribute].begin();
      for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
        next = std::copy(block.columns[attribute].begin(), block.columns[attribute].end(), next);
      }
    }
  };
  const double seconds = bench::best_seconds(std::stoi(arguments[5]), refill,
                                             [&] { bench::keep(run_batch(model, rows, options)); });
  fmt::print(R"({{"rows": {}, "seconds": {}}})", rows.rows(), seconds);
}
