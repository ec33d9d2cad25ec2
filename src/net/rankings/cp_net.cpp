// A CP-net checks its tables and compiles them to rule diagrams when it is made. Copies share both.
#include "conet/cp_net.hpp"

#include "base/fail.hpp"
#include "net/co/conditions.hpp"
#include "net/rankings/order_rules.hpp"

namespace conet {

struct CpNet::Data {
  std::vector<OrderTable> tables;
  std::vector<RuleDiagram> diagrams;
};

CpNet::CpNet(SchemaPtr schema, std::vector<OrderTable> tables) : schema_(std::move(schema)) {
  if (tables.size() != schema_->size()) fail("a net needs one table per attribute");
  auto data = std::make_shared<Data>();
  for (const AttributeId owner : schema_->ids()) {
    OrderTable& table = tables[owner];
    at_attribute(*schema_, owner, [&] {
      for (const AttributeId parent : table.parents) {
        if (parent >= schema_->size() || parent == owner)
          fail("a parent must be another attribute");
      }
      normalise_rules(table.rules, owner, *schema_);
      table.parents = mentioned_in(table.rules, table.parents);
      data->diagrams.push_back(compile_rules(table.rules, *schema_));
    });
  }
  data->tables = std::move(tables);
  data_ = std::move(data);
}

const std::vector<OrderTable>& CpNet::tables() const {
  return data_->tables;
}

bool CpNet::is_complete() const {
  for (const AttributeId attribute : schema_->ids()) {
    for (const RuleDiagram::Outcome outcome : outcomes_of(diagram_of(*this, attribute))) {
      if (!table(attribute).rules[outcome].order.is_linear()) return false;
    }
  }
  return true;
}

const ValueOrder& CpNet::order(AttributeId attribute, RowView alternative) const {
  return table(attribute).rules[diagram_of(*this, attribute).outcome(alternative)].order;
}

const RuleDiagram& diagram_of(const CpNet& net, AttributeId attribute) {
  return net.data_->diagrams[attribute];
}

}  // namespace conet
