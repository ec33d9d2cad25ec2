// Simplifies a list of rules under values that are known.
#pragma once

#include <algorithm>
#include <vector>

#include "conet/value_order.hpp"

namespace conet {

inline bool say_the_same(const Rule& left, const Rule& right) {
  return left.best == right.best;
}

inline bool say_the_same(const OrderRule& left, const OrderRule& right) {
  return left.order == right.order;
}

/// The rules that are left once the attributes that `row` has are known. They mention none of them.
template <typename AnyRule>
std::vector<AnyRule> restrict_rules(const std::vector<AnyRule>& rules, RowView row) {
  const auto is_known = [&](const Condition& condition) {
    return row[condition.attribute] != open_value;
  };
  const auto fails = [&](const Condition& condition) {
    return is_known(condition) &&
           !std::ranges::binary_search(condition.values, row[condition.attribute]);
  };
  std::vector<AnyRule> left;
  for (const AnyRule& rule : rules) {
    if (std::any_of(rule.when.begin(), rule.when.end(), fails)) continue;
    left.push_back(rule);
    std::erase_if(left.back().when, is_known);
    if (!left.back().when.empty()) continue;
    while (left.size() > 1 && say_the_same(left[left.size() - 2], left.back())) {
      left.erase(left.end() - 2);
    }
    break;
  }
  return left;
}

}  // namespace conet
