// Wishes in the form that searches take them.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "catalogue/rules/conditions.hpp"
#include "conet/feasibility.hpp"

namespace conet {

/// A limit that every sum meets.
inline constexpr Amount no_limit = 2 * largest_sum;
/// The cost of what cannot be built.
inline constexpr Amount unreachable = 4 * largest_sum;

/// A sum that budgets limit, such as the price without that of the base product.
struct Measure {
  /// It has no constant, and each of its gates tests several attributes.
  LinearSum sum;
  /// All its values are multiples of this.
  Amount step = 1;
};

/// The measure must be at most the limit.
struct Budget {
  std::size_t measure;
  Amount limit;
};

/// The gates and measures of all questions so far. Both only grow, so searches may keep what they
/// have worked out for an id.
struct WishTerms {
  /// The first measure, which is zero where there are no prices.
  static constexpr std::size_t price = 0;

  /// Holds when the budget is met.
  GateId gate_of(Budget budget);
  /// For a product that has all the attributes that the sum depends on.
  [[nodiscard]] Amount value_of(const LinearSum& sum, RowView product) const;

  Conditions gates;
  std::deque<Measure> measures;
  std::map<std::pair<std::size_t, Amount>, GateId> budget_gates;
};

/// Several wishes together.
struct Demands {
  /// The budgets, or for want of any, one that every product meets.
  [[nodiscard]] std::span<const Budget> budgets_or_unlimited() const {
    static constexpr Budget unlimited{WishTerms::price, no_limit};
    return budgets.empty() ? std::span(&unlimited, 1) : std::span(budgets);
  }
  [[nodiscard]] Amount price_limit() const {
    return !budgets.empty() && budgets[0].measure == WishTerms::price ? budgets[0].limit : no_limit;
  }
  [[nodiscard]] bool limits_only_price() const {
    return budgets.empty() || budgets.back().measure == WishTerms::price;
  }
  /// Adds a budget, or tightens the measure's.
  void limit(Budget budget);
  [[nodiscard]] Demands with_price_limit(Amount limit) const;

  /// The live values that no wish rules out by itself.
  ValueSet allowed;
  /// Those that wishes rule out.
  std::vector<Choice> excluded;
  /// Sorted. All must hold.
  std::vector<GateId> gates;
  /// Sorted by their measures, which are distinct.
  std::vector<Budget> budgets;
  /// What a budget says that the price is at least.
  Amount price_floor = -no_limit;
  /// Whether a gate or a budget depends on a hidden attribute.
  bool has_hidden = false;
};

}  // namespace conet
