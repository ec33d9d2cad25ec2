// Lists of rules that give orders, as CP-nets and the nodes of LP-trees have them.
#pragma once

#include <string>
#include <vector>

#include "conet/value_order.hpp"
#include "net/co/rule_diagram.hpp"

namespace conet {

/// Sorts the values of conditions. An Error names the rule at fault.
void normalise_rules(std::vector<OrderRule>& rules, AttributeId owner, const Schema& schema);

/// An outcome is the position of the first rule that has the order in force. Throws an Error that
/// names a case, unless the rules cover them all.
RuleDiagram compile_rules(const std::vector<OrderRule>& rules, const Schema& schema);

/// The outcomes that some alternative leads to, sorted.
std::vector<RuleDiagram::Outcome> outcomes_of(const RuleDiagram& diagram);

/// "a > b > c", "a > b, a > c" or "no preference", safe for a terminal.
std::string describe(const ValueOrder& order, const Attribute& attribute);

/// Bounds what is made from an input: a few bytes of a file can stand for a wide order, and a
/// small tree for very many rules.
class RuleBudget {
 public:
  /// Each throws an Error past limits::derived_rules or the memory limit.
  void spend(const When& when);
  void spend(const OrderRule& rule);
  void spend_bytes(std::size_t bytes);

 private:
  std::size_t rules_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace conet
