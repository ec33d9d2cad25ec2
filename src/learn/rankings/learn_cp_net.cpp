// A learnt CO-net knows the shares of all values, so it already holds a CP-net. Its rules tell
// apart cases whose shares differ, as 60/40 does from 90/10. Such cases have one order, so the
// tests between them are dropped, and with them any parent that never changes the order.
#include "conet/any_net.hpp"
#include "learn/rankings/rankings.hpp"
#include "net/rankings/induced_tables.hpp"

namespace conet::learn {

CpNet learn_cp_net(const CoNet& learnt) {
  const CpNet net = to_cp_net(learnt, OtherValues::by_counts);
  return cp_net_from_diagrams(
      net.shared_schema(), [&](AttributeId attribute, DiagramStore& store, const NameOrder& name) {
        return store.copy(diagram_of(net, attribute), [&](RuleDiagram::Outcome rule) {
          return name(net.table(attribute).rules[rule].order);
        });
      });
}

}  // namespace conet::learn
