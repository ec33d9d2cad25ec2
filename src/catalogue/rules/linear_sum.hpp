// Exact sums over a product, such as its price or `width + 2 * depth`.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "catalogue/rules/formula.hpp"
#include "conet/catalogue.hpp"

namespace conet {

/// In millionths, as in a Decimal.
using Amount = std::int64_t;

/// No sum, nor any part of one, lies further from zero, so a few of them add up without overflow.
inline constexpr Amount largest_sum = Amount{1} << 60;

/// The operations throw an Error where the result would be inexact or too large.
struct LinearSum {
  [[nodiscard]] bool is_constant() const { return by_value.empty() && by_gate.empty(); }
  void add(const LinearSum& other);
  void subtract(LinearSum other);
  void negate();
  /// One of the two must be constant.
  void multiply(LinearSum other);
  void divide(const LinearSum& divisor);
  /// Throws an Error if the sum could pass largest_sum.
  void check_size() const;
  bool operator==(const LinearSum&) const = default;

  Amount constant = 0;
  /// What each value of an attribute adds.
  std::map<AttributeId, std::vector<Amount>> by_value;
  /// What a gate adds when it holds.
  std::map<GateId, Amount> by_gate;
};

enum class Relation { less, at_most, equal, differs, at_least, greater };

/// Sums that are all at most zero exactly when `sum` has the relation to zero. Not for `differs`.
std::vector<LinearSum> upper_bounds(const LinearSum& sum, Relation relation);

}  // namespace conet
