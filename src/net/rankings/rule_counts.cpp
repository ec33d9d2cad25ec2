// Ranks an attribute's values by the counts of a CO-net's rules.
#include "net/rankings/rule_counts.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace conet {

std::vector<double> overall_counts(const CoNet& net, AttributeId attribute) {
  std::vector<double> counts(net.schema().domain_size(attribute));
  for (const Rule& rule : net.table(attribute).rules) {
    for (const auto [value, count] : rule.counts) counts[value] += count;
  }
  return counts;
}

std::vector<ValueId> commonest_first(std::span<const double> counts) {
  std::vector<ValueId> values;
  for (const ValueId value : IdRange<ValueId>(counts.size())) values.push_back(value);
  std::ranges::stable_sort(values, std::greater(), [&](ValueId value) { return counts[value]; });
  return values;
}

std::vector<ValueId> rank_by_counts(const Rule& rule, std::span<const double> overall) {
  std::vector<double> counts(overall.size());
  for (const auto [value, count] : rule.counts) counts[value] = count;
  const auto merit = [&](ValueId value) { return std::pair(value == rule.best, counts[value]); };
  std::vector<ValueId> ranking = commonest_first(overall);
  std::ranges::stable_sort(ranking, std::greater(), merit);
  return ranking;
}

}  // namespace conet
