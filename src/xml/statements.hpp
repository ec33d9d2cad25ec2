// Statements that all hold at once, as in XML, turned into rules of which the first match wins.
#pragma once

#include <string>
#include <vector>

#include "net/rankings/order_rules.hpp"

namespace conet {

struct XmlStatement {
  /// Sorted by attribute, with one value each.
  When when;
  std::vector<Preference> pairs;
  /// What messages call it.
  std::string name;
};

/// In each case the rules give the union of the statements that match, which may be empty. Throws
/// an Error where that union puts a value above itself.
std::vector<OrderRule> rules_from_statements(const std::vector<XmlStatement>& statements,
                                             AttributeId owner, const Schema& schema,
                                             RuleBudget& budget);

}  // namespace conet
