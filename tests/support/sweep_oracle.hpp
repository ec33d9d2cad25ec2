// The paper's definitions by brute force, straight from the rules.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "conet/co_net.hpp"

namespace conet::oracle {

/// Every alternative that extends `partial`.
inline std::vector<Row> extensions(const Schema& schema, const Row& partial) {
  std::vector<Row> rows{partial};
  for (const AttributeId attribute : schema.ids()) {
    if (partial[attribute] != open_value) continue;
    std::vector<Row> longer;
    for (Row row : rows) {
      for (const ValueId value : schema.value_ids(attribute)) {
        row[attribute] = value;
        longer.push_back(row);
      }
    }
    rows = longer;
  }
  return rows;
}

/// The first rule that matches, if any does.
inline const Rule* first_match(const std::vector<Rule>& rules, const Row& alternative) {
  for (const Rule& rule : rules) {
    bool holds = true;
    for (const auto& [attribute, values] : rule.when) {
      holds = holds && std::count(values.begin(), values.end(), alternative[attribute]) > 0;
    }
    if (holds) return &rule;
  }
  return nullptr;
}

inline std::optional<ValueId> determined_best(const CoNet& net, AttributeId attribute,
                                              const Row& partial) {
  Row relevant(partial.size(), ValueId{0});
  for (const AttributeId parent : net.table(attribute).parents) relevant[parent] = partial[parent];
  std::set<ValueId> answers;
  for (const Row& row : extensions(net.schema(), relevant)) {
    answers.insert(first_match(net.table(attribute).rules, row)->best);
  }
  if (answers.size() > 1 || answers.contains(open_value)) return std::nullopt;
  return *answers.begin();
}

/// Algorithm 3, as far as it gets.
inline Row sweep(const CoNet& net, Row row) {
  for (Row before; before != row;) {
    before = row;
    for (const AttributeId attribute : net.schema().ids()) {
      if (row[attribute] != open_value) continue;
      row[attribute] = determined_best(net, attribute, row).value_or(open_value);
    }
  }
  return row;
}

inline bool is_whole(const Row& row) {
  return std::count(row.begin(), row.end(), open_value) == 0;
}

}  // namespace conet::oracle
