// Decides the class of a net, as Gimenez and Mengin (ECAI 2023) define them. Dependencies that make
// no difference are dropped first. Only a strongly connected component of the rest can leave a
// sweep stuck (Proposition 1), so each is searched for a witness by itself.
#include "conet/check.hpp"

#include <algorithm>

#include "base/graph.hpp"
#include "toolkit/witness_search.hpp"

namespace conet {
namespace {

/// The nets of a tree are conditionally acyclic by definition, so they need no search.
NetCheck classify(const AnyNet& net, bool is_of_tree, const Monitor& monitor) {
  const NetTables tables(net);
  const ParentLists parents = tables.true_parents(monitor);
  NetCheck check;
  for (const AttributeId attribute : tables.schema().ids()) {
    check.dependencies += parents[attribute].size();
    check.redundant_parents += tables.listed_parents(attribute).size() - parents[attribute].size();
  }
  check.cyclic_groups = components_in_order(parents);
  std::erase_if(check.cyclic_groups, [](const auto& group) { return group.size() == 1; });
  if (check.cyclic_groups.empty()) {
    check.net_class = check.dependencies == 0 ? NetClass::separable : NetClass::acyclic;
    return check;
  }
  for (std::size_t group = 0; group < check.cyclic_groups.size() && !is_of_tree && !check.witness;
       ++group) {
    monitor.report("checking the cycles", static_cast<double>(group) / check.cyclic_groups.size());
    check.witness = find_witness(tables, check.cyclic_groups[group], monitor);
  }
  check.net_class =
      check.witness ? NetClass::not_conditionally_acyclic : NetClass::conditionally_acyclic;
  return check;
}

bool always_has_best(const CoNet& net) {
  for (const AttributeId attribute : net.schema().ids()) {
    if (diagram_of(net, attribute).find_case(open_value)) return false;
  }
  return true;
}

/// With two values, the best one says all that a complete row does.
bool is_binary(const Schema& schema) {
  return std::ranges::all_of(
      schema.attributes(), [](const Attribute& attribute) { return attribute.values.size() <= 2; });
}

}  // namespace

std::string_view name_of(NetClass net_class) {
  constexpr std::array<std::string_view, 4> names{"separable", "acyclic", "conditionally-acyclic",
                                                  "not-conditionally-acyclic"};
  return names[static_cast<std::size_t>(net_class)];
}

NetCheck check_net(const AnyNet& net, const Monitor& monitor) {
  const auto* tree = std::get_if<LpTree>(&net);
  NetCheck check = classify(net, tree != nullptr, monitor);
  if (const auto* co_net = std::get_if<CoNet>(&net)) {
    check.is_complete = always_has_best(*co_net);
    return check;
  }
  check.co_net_class = is_binary(*schema_of(net))
                           ? check.net_class
                           : classify(to_co_net(net), tree != nullptr, monitor).net_class;
  if (tree != nullptr) {
    check.tree_classes = tree->classes();
    check.redundant_parents = 0;
  } else {
    check.is_complete = std::get<CpNet>(net).is_complete();
  }
  return check;
}

}  // namespace conet
