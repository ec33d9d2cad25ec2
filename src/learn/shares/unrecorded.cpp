// Draws the unrecorded cells: first from kinds of customer alone, and then from those with a net.
#include "learn/shares/unrecorded.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "learn/shares/shown_net.hpp"
#include "net/co/rows.hpp"
#include "recommend/answer/drawer.hpp"
#include "recommend/fit/fit_model.hpp"

namespace conet::learn {
namespace {

/// Gaps hide dependencies, so the first kinds need longer to find them than on whole orders.
constexpr std::size_t first_rounds = 40;
constexpr std::size_t later_rounds = 8;
constexpr std::size_t kinds_runs = 4;
constexpr double kinds_per_root_of_orders = 0.7;
/// Each row takes a pass, so the later kinds are few.
constexpr std::size_t later_kinds = 8;
/// Each round gains less than the one before, and more would start to believe their own draws.
constexpr int net_rounds = 3;
/// A row that stands for many orders is drawn so often at most.
constexpr double most_draws = 16;

recommend::Learnt with_kinds(recommend::Net net, const Table& history, std::size_t most_kinds,
                             std::size_t rounds, const LearnOptions& options,
                             const Monitor& monitor) {
  const Counts counts = thin_for_kinds(history.whole_weights(), *history.schema, options);
  const recommend::CellSample sample(net, history,
                                     std::vector<double>(counts.begin(), counts.end()));
  const auto wanted =
      static_cast<std::size_t>(kinds_per_root_of_orders * std::sqrt(total_of(counts)));
  const std::size_t kinds = std::min(
      {wanted, most_kinds, recommend::Kinds::most_cells / sample.cells.size() / kinds_runs});
  const recommend::KindsPlan plan{kinds > 1 ? kinds_runs : 0, kinds, rounds, {}, options.seed};
  return {.net = std::move(net), .kinds = fit_kinds(sample, plan, monitor)};
}

/// A net without tests needs no whole rows.
recommend::Net count_recorded(const Table& history) {
  recommend::Net net;
  for (const AttributeId attribute : history.schema->ids()) {
    std::vector<double> orders(history.schema->domain_size(attribute));
    for (std::size_t row = 0; row < history.rows(); ++row) {
      const ValueId value = history.columns[attribute][row];
      if (value != open_value) orders[value] += history.weights[row];
    }
    net.emplace_back().nodes[0].counts = recommend::counts_from(orders);
  }
  return net;
}

Table draw_table(const Table& history, const recommend::Learnt& learnt, std::uint64_t seed,
                 const Monitor& monitor) {
  Table filled(history.schema);
  for (std::size_t index = 0; index < history.rows(); ++index) {
    const Row row = history.row(index);
    const double draws =
        has_open_value(row) ? std::clamp(std::round(history.weights[index]), 1.0, most_draws) : 1;
    for (int draw = 0; draw < draws; ++draw) {
      filled.append(row, history.weights[index] / draws);
      if (!history.days.empty()) filled.days.push_back(history.days[index]);
    }
  }
  const Schema& schema = *history.schema;
  recommend::Distribution model(learnt, schema, nullptr, recommend::keep_tests(learnt.net, true));
  model.set_weights({});
  parallel_ranges(filled.rows(), 256, [&](std::size_t begin, std::size_t end) {
    recommend::PosedCase posed(model);
    recommend::Drawer drawer(posed);
    Case known{ValueSet(schema)};
    for (std::size_t index = begin; index < end; ++index) {
      monitor.throw_if_stopped();
      const Row row = filled.row(index);
      if (!has_open_value(row)) continue;
      recommend::allow_choices(row, schema, known.allowed);
      posed.settle(known);
      posed.pose(known, LanePass::Goal::sums);
      // Each row has its own random stream, so the threads do not change the draws.
      drawer.start(seed * filled.rows() + index);
      drawer.draw(known, 1, [&](RowView product, double) { filled.set_row(index, product); });
    }
  });
  return merge_rows(std::move(filled));
}

}  // namespace

Table fill_unrecorded(const Table& history, const LearnOptions& options, const Monitor& monitor) {
  const Monitor silent{.stop = monitor.stop};
  const recommend::Learnt first =
      with_kinds(count_recorded(history), history, SIZE_MAX, first_rounds, options, silent);
  Table filled = draw_table(history, first, options.seed, silent);
  const LearnOptions quick{.effort = Effort::low, .seed = options.seed};
  for (int round = 1; round <= net_rounds; ++round) {
    monitor.report("filling gaps", static_cast<double>(round) / (net_rounds + 1));
    filled.days.clear();
    Training training(filled, quick, silent);
    // As small as beside many kinds, for the same reason.
    constexpr std::size_t vectors = 32;
    recommend::Net net =
        recommend::fitting_net(learn_whole_net(training), *history.schema, vectors, silent);
    filled = draw_table(
        history, with_kinds(std::move(net), filled, later_kinds, later_rounds, options, silent),
        options.seed + round, silent);
  }
  return filled;
}

}  // namespace conet::learn
