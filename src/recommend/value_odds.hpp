// One attribute's probabilities, with what the catalogue rules out set to zero.
#pragma once

#include <optional>

#include "conet/feasibility.hpp"
#include "recommend/predictor.hpp"

namespace conet::recommend {

/// Working memory, which the searches for products share. Rows are over schema().
class ValueOdds {
 public:
  ValueOdds(const RecommenderParts& parts, const Catalogue* catalogue);

  [[nodiscard]] const RecommenderParts& parts() const { return *parts_; }
  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] Predictor& predictor() { return predictor_; }
  /// Null without a catalogue.
  [[nodiscard]] Feasibility* feasibility() { return feasibility_ ? &*feasibility_ : nullptr; }

  // Both are given the other attributes of `row`, and last until the next call of either.

  /// As if there were no constraints.
  std::span<double> unconstrained(RowView row, AttributeId attribute);
  /// All zero if those other attributes conflict.
  std::span<double> of(RowView row, AttributeId attribute);

 private:
  const RecommenderParts* parts_;
  SchemaPtr schema_;
  Predictor predictor_;
  std::optional<Feasibility> feasibility_;
  std::vector<double> chances_;
};

/// The first of the highest, or open_value if all are zero.
ValueId likeliest_of(std::span<const double> chances);

}  // namespace conet::recommend
