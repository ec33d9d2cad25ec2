#include "toolkit/oracle.hpp"

#include <algorithm>
#include <utility>

namespace conet::oracle {
namespace {

std::vector<Row> all_rows(const Schema& schema, bool with_open) {
  std::vector<Row> rows{{}};
  for (const Attribute& attribute : schema.attributes()) {
    std::vector<Row> longer;
    for (const Row& row : rows) {
      for (std::size_t value = 0; value < attribute.values.size() + (with_open ? 1 : 0); ++value) {
        longer.push_back(row);
        longer.back().push_back(value < attribute.values.size() ? ValueId(value) : open_value);
      }
    }
    rows = longer;
  }
  return rows;
}

template <typename AnyRule>
const AnyRule& first_match(const std::vector<AnyRule>& rules, const Row& row) {
  return *std::find_if(rules.begin(), rules.end(), [&](const AnyRule& rule) {
    return std::all_of(rule.when.begin(), rule.when.end(), [&](const Condition& condition) {
      return std::count(condition.values.begin(), condition.values.end(), row[condition.attribute]);
    });
  });
}

template <typename Prefers>
FullNet tabulate(const std::vector<Row>& rows, const Prefers& prefers) {
  const Row last = *std::max_element(rows.begin(), rows.end());
  FullNet net;
  for (const Row& row : rows) {
    auto& tables = net.rows[row];
    tables.resize(row.size());
    for (const AttributeId attribute : IdRange<AttributeId>(row.size())) {
      for (const ValueId better : IdRange<ValueId>(last[attribute] + 1)) {
        for (const ValueId worse : IdRange<ValueId>(last[attribute] + 1)) {
          if (prefers(row, attribute, better, worse)) tables[attribute].emplace(better, worse);
        }
      }
    }
  }
  return net;
}

Row with(Row row, std::size_t attribute, ValueId value) {
  row[attribute] = value;
  return row;
}

IdRange<ValueId> values_of(const FullNet& net, std::size_t attribute) {
  return IdRange<ValueId>(net.rows.rbegin()->first[attribute] + 1);
}

std::size_t width(const FullNet& net) {
  return net.rows.begin()->first.size();
}

bool every_sweep_ends(const FullNet& net, const Row& row) {
  for (const AttributeId attribute : IdRange<AttributeId>(row.size())) {
    if (row[attribute] != open_value || !is_determined(net, attribute, row)) continue;
    for (const ValueId value : values_of(net, attribute)) {
      if (!every_sweep_ends(net, with(row, attribute, value))) return false;
    }
    return true;
  }
  return std::count(row.begin(), row.end(), open_value) == 0;
}

std::vector<Row> worsenings(const FullNet& net, const Row& row) {
  std::vector<Row> rows;
  for (std::size_t attribute = 0; attribute < row.size(); ++attribute) {
    for (const auto& [better, worse] : net.rows.at(row)[attribute]) {
      if (better == row[attribute]) rows.push_back(with(row, attribute, worse));
    }
  }
  return rows;
}

std::map<Row, std::size_t> places_in(const Order& order) {
  std::map<Row, std::size_t> places;
  for (const Row& row : order) places.emplace(row, places.size());
  return places;
}

}  // namespace

std::vector<Row> alternatives(const Schema& schema) {
  return all_rows(schema, false);
}

std::vector<Row> partial_instantiations(const Schema& schema) {
  return all_rows(schema, true);
}

bool extends(const Row& row, const Row& partial) {
  for (std::size_t attribute = 0; attribute < row.size(); ++attribute) {
    if (partial[attribute] != open_value && partial[attribute] != row[attribute]) return false;
  }
  return true;
}

FullNet full_net(const CpNet& net) {
  return tabulate(alternatives(net.schema()), [&](const Row& row, AttributeId attribute,
                                                  ValueId better, ValueId worse) {
    return first_match(net.table(attribute).rules, row).order.prefers(better, worse);
  });
}

FullNet full_net(const CoNet& net) {
  return tabulate(alternatives(net.schema()), [&](const Row& row, AttributeId attribute,
                                                  ValueId better, ValueId worse) {
    return better != worse && first_match(net.table(attribute).rules, row).best == better;
  });
}

FullNet full_net(const Order& best_first) {
  const auto places = places_in(best_first);
  return tabulate(
      best_first, [&](const Row& row, AttributeId attribute, ValueId better, ValueId worse) {
        return places.at(with(row, attribute, better)) < places.at(with(row, attribute, worse));
      });
}

FullNet best_values_only(const FullNet& net) {
  FullNet reduced = net;
  for (auto& [row, tables] : reduced.rows) {
    for (std::size_t attribute = 0; attribute < row.size(); ++attribute) {
      std::map<ValueId, std::size_t> wins;
      for (const auto& pair : tables[attribute]) ++wins[pair.first];
      const std::size_t others = net.rows.rbegin()->first[attribute];
      std::erase_if(tables[attribute], [&](const auto& pair) { return wins[pair.first] < others; });
    }
  }
  return reduced;
}

std::vector<AttributeId> parents_given(const FullNet& net, AttributeId attribute,
                                       const Row& given) {
  std::set<AttributeId> parents;
  for (const auto& [row, tables] : net.rows) {
    if (!extends(row, given)) continue;
    for (const AttributeId other : IdRange<AttributeId>(row.size())) {
      if (given[other] != open_value) continue;
      if (net.rows.at(with(row, other, ValueId{0}))[attribute] != tables[attribute])
        parents.insert(other);
    }
  }
  return {parents.begin(), parents.end()};
}

bool is_determined(const FullNet& net, AttributeId attribute, const Row& given) {
  const Pairs* first = nullptr;
  for (const auto& [row, tables] : net.rows) {
    if (!extends(row, given)) continue;
    if (first == nullptr) first = &tables[attribute];
    if (*first != tables[attribute]) return false;
  }
  return true;
}

NetClass net_class(const FullNet& net) {
  const Row nothing(width(net), open_value);
  std::map<AttributeId, std::vector<AttributeId>> waiting;
  for (const AttributeId attribute : IdRange<AttributeId>(width(net))) {
    const auto parents = parents_given(net, attribute, nothing);
    if (!parents.empty()) waiting[attribute] = parents;
  }
  if (waiting.empty()) return NetClass::separable;
  for (std::size_t round = 0; round < width(net); ++round) {
    const auto before = waiting;
    std::erase_if(waiting, [&](const auto& entry) {
      return std::none_of(entry.second.begin(), entry.second.end(),
                          [&](AttributeId parent) { return before.contains(parent); });
    });
  }
  if (waiting.empty()) return NetClass::acyclic;
  return every_sweep_ends(net, nothing) ? NetClass::conditionally_acyclic
                                        : NetClass::not_conditionally_acyclic;
}

bool is_witness(const FullNet& net, const Witness& witness) {
  Row explained = witness.assignment;
  for (const auto& [attribute, rows] : witness.undetermined) {
    if (std::exchange(explained[attribute], ValueId{0}) != open_value) return false;
    std::set<Pairs> said;
    for (const auto& choices : rows) {
      Row row = witness.assignment;
      std::replace(row.begin(), row.end(), open_value, ValueId{0});
      for (const auto [parent, value] : choices) row[parent] = value;
      if (!extends(row, witness.assignment)) return false;
      said.insert(net.rows.at(row)[attribute]);
    }
    if (said.size() != 2) return false;
  }
  return !witness.undetermined.empty() && net.rows.contains(explained);
}

std::set<Row> dominated_by(const FullNet& net, const Row& start) {
  std::set<Row> reached;
  for (std::vector<Row> pending{start}; !pending.empty();) {
    const Row row = pending.back();
    pending.pop_back();
    for (const Row& next : worsenings(net, row)) {
      if (reached.insert(next).second) pending.push_back(next);
    }
  }
  return reached;
}

bool is_chain(const FullNet& net, Row start, const std::vector<Swap>& swaps, const Row& end) {
  for (const auto [attribute, from, to] : swaps) {
    if (start[attribute] != from || !net.rows.at(start)[attribute].contains({from, to}))
      return false;
    start[attribute] = to;
  }
  return start == end;
}

std::vector<Row> undominated(const FullNet& net) {
  std::set<Row> rows;
  for (const auto& entry : net.rows) rows.insert(entry.first);
  for (const auto& entry : net.rows) {
    for (const Row& worse : worsenings(net, entry.first)) rows.erase(worse);
  }
  return {rows.begin(), rows.end()};
}

Order order_of(const LpTree& tree) {
  Order order = alternatives(tree.schema());
  std::sort(order.begin(), order.end(), [&](const Row& left, const Row& right) {
    if (left == right) return false;
    const LpNode* node = tree.nodes().data();
    while (left[node->attribute] == right[node->attribute]) {
      node = &tree.nodes()[node->children[node->children.size() == 1 ? 0 : left[node->attribute]]];
    }
    return first_match(node->rules, left)
        .order.prefers(left[node->attribute], right[node->attribute]);
  });
  return order;
}

bool extends_dominance(const Order& order, const FullNet& net) {
  const auto places = places_in(order);
  for (const auto& [row, place] : places) {
    for (const Row& worse : worsenings(net, row)) {
      if (places.at(worse) < place) return false;
    }
  }
  return true;
}

Row opt(const Order& order, const Row& partial) {
  return *std::find_if(order.begin(), order.end(),
                       [&](const Row& row) { return extends(row, partial); });
}

std::set<Row> inverse_of_opt(const Order& order, const Schema& schema, const Row& alternative) {
  std::set<Row> rows;
  for (const Row& partial : partial_instantiations(schema)) {
    if (extends(alternative, partial) && opt(order, partial) == alternative) rows.insert(partial);
  }
  return rows;
}

bool is_uniquely_encoding(const Order& order, const Schema& schema) {
  return std::all_of(order.begin(), order.end(), [&](const Row& alternative) {
    const std::set<Row> rows = inverse_of_opt(order, schema, alternative);
    return std::any_of(rows.begin(), rows.end(), [&](const Row& smallest) {
      return std::all_of(rows.begin(), rows.end(),
                         [&](const Row& row) { return extends(row, smallest); });
    });
  });
}

}  // namespace conet::oracle
