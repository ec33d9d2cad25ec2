// Comparisons of sums, as gates of the formula.
#pragma once

#include <optional>
#include <span>

#include "catalogue/rules/formula.hpp"
#include "catalogue/rules/linear_sum.hpp"

namespace conet {

/// Holds when `sum` has the relation to zero.
GateId compare_with_zero(const LinearSum& sum, Relation relation, FormulaBuilder& gates);

/// Holds when `sum` is at most zero. Absent if that takes looking at more than `most_values`.
std::optional<GateId> unfold_if_small(const LinearSum& sum, std::size_t most_values,
                                      FormulaBuilder& gates);

/// Holds when `count` or more of the inputs do.
GateId at_least(std::size_t count, std::span<const GateId> inputs, FormulaBuilder& gates);

}  // namespace conet
