// The tables of any kind of net, for questions that ask only whether two rows say the same.
#pragma once

#include <vector>

#include "conet/any_net.hpp"
#include "conet/monitor.hpp"
#include "net/co/rule_diagram.hpp"

namespace conet {

using ParentLists = std::vector<std::vector<AttributeId>>;

class NetTables {
 public:
  /// A tree stands for the CP-net that it induces.
  explicit NetTables(const AnyNet& net);

  [[nodiscard]] const Schema& schema() const { return *schema_of(net_); }
  [[nodiscard]] const RuleDiagram& diagram(AttributeId attribute) const;
  [[nodiscard]] const std::vector<AttributeId>& listed_parents(AttributeId attribute) const;
  /// Those of each rule.
  [[nodiscard]] std::vector<const When*> conditions(AttributeId attribute) const;

  /// Pa(X|u), sorted.
  [[nodiscard]] std::vector<AttributeId> parents_given(AttributeId attribute, RowView given,
                                                       const Monitor& monitor) const;
  /// For each attribute, the parents that make a difference.
  [[nodiscard]] ParentLists true_parents(const Monitor& monitor) const;

 private:
  /// Never a tree.
  AnyNet net_;
};

}  // namespace conet
