// Nets, trees and orders for the tests of reasoning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conet/any_net.hpp"
#include "conet/ranking.hpp"
#include "support/fixtures.hpp"
#include "toolkit/oracle.hpp"

namespace conet::test {

AnyNet net_from_text(std::string_view json);
/// A file of examples/paper.
AnyNet paper_net(const std::string& name);
Ranking ranking_from_text(std::string_view csv);
Ranking ranking_of(const SchemaPtr& schema, const oracle::Order& order);

/// Each of the 4,096 CP-nets with full tables on three binary attributes.
CpNet three_binary_net(unsigned number);

/// From one to `max_values` values each.
SchemaPtr random_schema(Random& random, std::size_t attributes, std::size_t max_values);
/// Overlapping rules with lists of values, on any attributes. With `partial`, some orders are.
CpNet random_cp_net(Random& random, std::size_t attributes, std::size_t max_values, bool partial);
/// Cyclic and conditionally acyclic, acyclic, or arbitrary, by turns.
CpNet varied_cp_net(std::uint64_t seed);
LpTree varied_tree(std::uint64_t seed);

}  // namespace conet::test
