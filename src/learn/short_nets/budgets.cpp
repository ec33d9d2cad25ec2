// Turns an effort into amounts of work, which count about a nanosecond each. They grow with the
// history's cells up to a ceiling, so that learning takes seconds at normal effort, whatever the
// size.
#include "learn/short_nets/budgets.hpp"

#include <algorithm>

#include "learn/counting/sample.hpp"

namespace conet::learn {
namespace {

/// Orders of attributes and switches show in a sample of this size, and counting stays in the
/// cache.
constexpr std::size_t sample_cells = 1'600'000;
/// For one phase at normal effort, overtime included: about six seconds of one core.
constexpr double most_work = 6e9;

/// Full tables start from a far larger budget, so high effort multiplies theirs by less.
double scale_of(Effort effort, Tables tables) {
  if (effort == Effort::low) return 0.25;
  if (effort == Effort::normal) return 1;
  return tables == Tables::full ? 5 : 16;
}

}  // namespace

Budgets budgets_for(const Table& history, const LearnOptions& options) {
  const std::size_t attributes = history.columns.size();
  const std::size_t sample = sample_rows(sample_cells, attributes, options.effort);
  const std::size_t rows = std::min(sample, index_entries(history.whole_weights()));
  const double cells = std::max(least_budgeted_cells, attributes * rows);
  const double scale = scale_of(options.effort, options.tables);

  // `overtime` is how many more budgets a phase may spend while it still gains. Switches get much,
  // because most histories have none and stop early. `sweeps` bounds the moves of annealing.
  const auto phase = [&](double work_per_cell, double overtime, double sweeps) {
    const double work = std::min(cells * work_per_cell, most_work);
    return OrderOptions{.fixed = options.order.size(),
                        .budget = static_cast<Work>(scale * work),
                        .overtime = std::min(overtime, most_work / work - 1),
                        .sweeps = static_cast<std::size_t>(scale * sweeps),
                        .seed = options.seed};
  };
  // Full tables cannot grow a little at a time, so a move gains or loses much at once, and
  // annealing needs many more of them to leave a local optimum.
  if (options.tables == Tables::full) return {sample, phase(2500, 1, 400), phase(600, 19, 150)};
  // A round of moves costs about the square of the attributes. Past 48 attributes the budget
  // follows that, but only to three times, so that wide tables still finish soon.
  const double work_per_cell = 110 * std::clamp(attributes * attributes / (48.0 * 48.0), 1.0, 3.0);
  return {sample, phase(work_per_cell, 8, 100), phase(work_per_cell, 19, 150)};
}

}  // namespace conet::learn
