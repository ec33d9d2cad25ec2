// Where a customer goes whose product is no longer offered.
//
// What must change is what the nearest product changes. Those attributes are chosen again, as by
// customers who agree in all that does not follow from them in the net. What does follow stays as
// it was if it can, unless the old value was the only one, and so said nothing of the customer's
// taste. One who loses a manual awning thus picks between an electric one and none as others do,
// and keeps the awning's light only in the first case.
#pragma once

#include "plan/plan_context.hpp"

namespace conet {

/// Working memory: one per thread. The market is of the same net as the model, and must outlive it.
class Mover {
 public:
  /// No customer gives up the `locked` choices, which may be empty.
  Mover(const Model& before, Market& after, RowView locked = {});

  /// In the ids of the market after. A value that it lacks is open.
  [[nodiscard]] Row translate(RowView product) const;
  [[nodiscard]] bool must_move(RowView translated) const;
  /// Absent if nothing is left in the product's contexts. Rows have the visible attributes.
  std::optional<Row> move(RowView product, std::uint64_t seed);

 private:
  Row draw(RowView choices, std::uint64_t seed);

  Model before_;
  /// What could be built before, on any day.
  std::optional<Feasibility> offer_;
  Market& after_;
  Row locked_;
  std::vector<std::vector<AttributeId>> parents_;
  /// Parents first.
  std::vector<AttributeId> order_;
};

}  // namespace conet
