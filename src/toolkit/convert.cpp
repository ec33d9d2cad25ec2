// The induced nets of Gimenez and Mengin (ECAI 2023) have exactly the parents that make a
// difference. So a net is first rewritten in the other kind, and then loses the parents that do
// not.
#include "conet/convert.hpp"

#include <type_traits>

#include "toolkit/net_tables.hpp"
#include "toolkit/restrict_rules.hpp"

namespace conet {
namespace {

/// A parent that makes no difference may as well have its first value.
template <typename Net>
Net without_redundant_parents(const Net& net, const Monitor& monitor) {
  const ParentLists parents = NetTables(net).true_parents(monitor);
  auto tables = net.tables();
  for (const AttributeId attribute : net.schema().ids()) {
    auto& table = tables[attribute];
    if (table.parents == parents[attribute]) continue;
    Row fixed(net.schema().size(), ValueId{0});
    for (const AttributeId parent : parents[attribute]) fixed[parent] = open_value;
    table = {parents[attribute], restrict_rules(table.rules, fixed)};
    if constexpr (std::is_same_v<Net, CoNet>) {
      for (Rule& rule : table.rules) rule.counts.clear();
    }
  }
  return {net.shared_schema(), std::move(tables)};
}

}  // namespace

CoNet induced_co_net(const AnyNet& net, const Monitor& monitor) {
  return without_redundant_parents(to_co_net(net), monitor);
}

CpNet induced_cp_net(const AnyNet& net, const Monitor& monitor) {
  return without_redundant_parents(to_cp_net(net, OtherValues::by_counts), monitor);
}

}  // namespace conet
