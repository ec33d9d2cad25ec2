// The paper's definitions by brute force. Nothing here calls the library: nets and trees are read
// as plain lists of rules.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "conet/check.hpp"
#include "conet/dominance.hpp"

namespace conet::oracle {

using Pairs = std::set<std::pair<ValueId, ValueId>>;
using Order = std::vector<Row>;

std::vector<Row> alternatives(const Schema& schema);
std::vector<Row> partial_instantiations(const Schema& schema);
bool extends(const Row& row, const Row& partial);

/// For each alternative and attribute, the pairs (better, worse) of its values.
struct FullNet {
  bool operator==(const FullNet&) const = default;
  std::map<Row, std::vector<Pairs>> rows;
};

FullNet full_net(const CpNet& net);
FullNet full_net(const CoNet& net);
/// The CP-net that an order induces.
FullNet full_net(const Order& best_first);
/// Only the pairs of a value that is above all others.
FullNet best_values_only(const FullNet& net);

std::vector<AttributeId> parents_given(const FullNet& net, AttributeId attribute, const Row& given);
bool is_determined(const FullNet& net, AttributeId attribute, const Row& given);
/// By trying every sweep.
NetClass net_class(const FullNet& net);
bool is_witness(const FullNet& net, const Witness& witness);

/// All that one or more worsening swaps lead to.
std::set<Row> dominated_by(const FullNet& net, const Row& start);
bool is_chain(const FullNet& net, Row start, const std::vector<Swap>& swaps, const Row& end);
std::vector<Row> undominated(const FullNet& net);

/// By sorting with the definition's comparison.
Order order_of(const LpTree& tree);
bool extends_dominance(const Order& order, const FullNet& net);
Row opt(const Order& order, const Row& partial);
std::set<Row> inverse_of_opt(const Order& order, const Schema& schema, const Row& alternative);
bool is_uniquely_encoding(const Order& order, const Schema& schema);

}  // namespace conet::oracle
