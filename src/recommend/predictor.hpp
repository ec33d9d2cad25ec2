// One attribute's probabilities given a partial row: the experts' opinions, blended.
#pragma once

#include "recommend/panel.hpp"

namespace conet::recommend {

/// Working memory. It remembers the last row, so one that differs little from it costs little. Rows
/// may be over a catalogue's schema: what the history lacks tells it nothing.
class Predictor {
 public:
  explicit Predictor(const RecommenderParts& parts) : Predictor(parts, parts.mixture) {}
  /// With another mixture in place of that of `parts`.
  Predictor(const RecommenderParts& parts, const Mixture& mixture);

  void observe(RowView row);
  /// Observes `row` without `attribute`, and writes a positive probability for each of its values.
  /// Further entries of `out`, for values that the history lacks, get a small share.
  void predict(RowView row, AttributeId attribute, std::span<double> out);
  /// After predict(): whether a stored product has this value and all the observed ones.
  [[nodiscard]] bool was_sold_with_choices(ValueId value) const {
    return panel_.situation().clues[nearest_distance] == 0 &&
           panel_.opinions(value)[nearest_orders] > 0;
  }
  /// How each expert does at predicting `truth` from `row`.
  [[nodiscard]] Trial try_out(RowView row, Choice truth);

  /// These hold the observed row.
  [[nodiscard]] Vote& vote() { return vote_; }
  [[nodiscard]] Posterior& posterior() { return posterior_; }

 private:
  void observe_all_but(RowView row, std::size_t skipped);
  void consult(AttributeId attribute) { panel_.consult(attribute, observed_, vote_, posterior_); }

  const RecommenderParts* parts_;
  Vote vote_;
  Posterior posterior_;
  Row observed_;
  Row wanted_;
  std::vector<Choice> choices_;
  Panel panel_;
};

}  // namespace conet::recommend
