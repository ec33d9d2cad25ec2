#pragma once

#include <optional>
#include <span>
#include <vector>

#include "conet/answers.hpp"
#include "conet/constrained_sweep.hpp"
#include "conet/feasibility.hpp"

namespace conet {

/// One thread's working memory for a model: it sends a row to the sweep or the recommender, with
/// or without the catalogue. Each part is set up when it is first needed.
class Engine {
 public:
  explicit Engine(Model shared)
      : model(std::move(shared)), schema(model.schema()), visible(model.visible_schema()->size()) {}

  // Rows hold choices, and may stop after the visible attributes. On false they are undefined.

  /// `method` is resolved.
  bool complete(RowSpan row, Method method);
  bool fill_likeliest(RowSpan row);

  /// For a row of choices on which the sweep failed without a conflict.
  Stuck explain_stuck(RowView choices);
  /// A product as the net's rules see it: without hidden attributes or the catalogue's own values.
  Row net_view(RowView product);

  Sweeper& sweeper();
  /// The model must have a recommender.
  Advisor& advisor();
  /// Null without a catalogue.
  Feasibility* feasibility();

  const Model model;
  const Schema& schema;
  const std::size_t visible;

 private:
  bool sweep(RowSpan row);
  bool sweep_by_whole_orders(RowSpan row);

  std::optional<Sweeper> sweeper_;
  std::optional<ConstrainedSweeper> constrained_;
  std::optional<Advisor> advisor_;
  std::optional<Feasibility> feasibility_;
  Row product_ = schema.open_row();
};

// What Configuration's calls do, one file each.

std::optional<Conflict> find_conflict(Engine& engine, std::span<const Choice> choices);
Answer<Completion> complete(Engine& engine, std::span<const Choice> choices,
                            const CompleteOptions& options);
std::vector<Reason> explain(Engine& engine, std::span<const Choice> choices, RowView product,
                            Method method);
Answer<Recommendations> rank_values(Engine& engine, std::span<const Choice> choices,
                                    const RecommendOptions& options);

}  // namespace conet
