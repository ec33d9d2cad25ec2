#pragma once

#include <vector>

#include "learn/counting/row_index.hpp"

namespace conet::learn {

/// Shortens a list that ends in a default rule: drops the rules, conditions, values and parents
/// that do not pay for themselves on `rows`. It brings in no new parent.
void prune_rules(std::vector<Rule>& rules, AttributeId target, double miss_bits,
                 const RowIndex& index, const RowSet& rows, WorkMeter& meter);

/// Drops the rules that decide fewer than `min_orders` of `rows`; later rules take their cases. The
/// list still ends in a default rule, and gains no parent.
void drop_rare_rules(std::vector<Rule>& rules, double min_orders, const RowIndex& index,
                     RowSet rows);

}  // namespace conet::learn
