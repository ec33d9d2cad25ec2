// Sizes the samples and the budget of work for the default learner.
#include "learn/shares/training.hpp"

#include <algorithm>
#include <map>

#include "base/parallel.hpp"
#include "circuit/thresholds.hpp"
#include "learn/counting/sample.hpp"

namespace conet::learn {
namespace {

/// Trees are grown on about so many cells. More would make them longer than anyone reads, and
/// hardly better.
constexpr std::size_t sample_cells = 4'000'000;
/// What a test costs, besides naming its attribute and values. More would give fewer rules to read,
/// and lose weak dependencies.
constexpr double split_bits = 2;
/// Enough for each attribute to move once or twice, after which the net hardly gets shorter.
constexpr double work_per_cell = 200;
/// For the progress bar: about how many budgets all the steps take together.
constexpr Work expected_budgets = 4;

Work budget_for(const Table& products, Effort effort) {
  const std::size_t attributes = products.schema->size();
  const std::size_t rows = std::min(products.rows(), sample_rows(sample_cells, attributes, effort));
  const std::size_t cells = std::clamp(rows * attributes, least_budgeted_cells, sample_cells);
  const double scale = effort == Effort::low ? 0.25 : effort == Effort::high ? 8 : 1;
  return static_cast<Work>(static_cast<double>(cells) * work_per_cell * scale);
}

}  // namespace

Counts thin_for_kinds(const Counts& counts, const Schema& schema, const LearnOptions& options) {
  // A round costs orders times attributes times kinds, and more orders would hardly change them.
  constexpr std::size_t cells = 2'000'000;
  constexpr std::size_t least_rows = 1'024;
  constexpr std::size_t most_rows = 40'000;
  return thin_counts(counts, std::clamp(cells / schema.size(), least_rows, most_rows),
                     options.seed);
}

Training::Training(const Table& table, const LearnOptions& learn_options,
                   const Monitor& its_monitor)
    : options(learn_options),
      monitor(its_monitor),
      history(table),
      budget(budget_for(history.products(), options.effort)),
      meter(monitor, expected_budgets * budget),
      half_lives(table.schema->size(), half_life) {
  // Each node of each tree would look at every attribute. In a very wide table only the roots do.
  const std::size_t size = half_lives.size();
  if (size <= thresholds().fully_searched_attributes || options.separable ||
      size * history.products().rows() <= thresholds().fully_searched_cells) {
    return;
  }
  const auto source = samples([&](HalfLife own) { return history.present(own); }).front();
  Candidates found(size);
  parallel_for_attributes(size, [&](AttributeId attribute) {
    monitor.throw_if_stopped();
    found[attribute] = source->grower().most_telling(attribute, thresholds().candidate_parents);
  });
  candidates = std::move(found);
}

TreeSources Training::samples(const CountsFor& counts_for, bool is_searched) {
  const std::size_t rows = sample_rows(sample_cells, history.schema().size(), options.effort);
  return sources([&](HalfLife own) { return thin_counts(counts_for(own), rows, options.seed); },
                 is_searched);
}

TreeSources Training::sources(const CountsFor& counts_for, bool is_searched) {
  std::map<HalfLife, std::shared_ptr<TreeSource>> made;
  TreeSources sources;
  for (const HalfLife own : half_lives) {
    std::shared_ptr<TreeSource>& source = made[own];
    if (!source) {
      source = std::make_shared<TreeSource>(history.products(), counts_for(own),
                                            Growth{split_bits, options.min_orders, is_searched,
                                                   candidates.empty() ? nullptr : &candidates},
                                            meter);
    }
    sources.push_back(source);
  }
  return sources;
}

}  // namespace conet::learn
