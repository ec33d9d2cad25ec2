// What depends on what, and which alternatives are optimal. Trees are read as the nets that they
// induce, and a CO-net says only that its best value is above the others.
#pragma once

#include <span>
#include <vector>

#include "conet/any_net.hpp"
#include "conet/monitor.hpp"

namespace conet {

/// Pa(X|u): the attributes that are open in `given`, and whose change alone can change the row of
/// `attribute` in some extension of it. Empty exactly when `given` determines the attribute.
std::vector<AttributeId> parents_given(const AnyNet& net, AttributeId attribute, RowView given);

/// Whether, with all else equal, no change of `others` changes the order on the values of
/// `attribute`.
bool is_preferentially_independent(const AnyNet& net, AttributeId attribute,
                                   std::span<const AttributeId> others);

/// The same for its best value.
bool is_independent_for_optimality(const AnyNet& net, AttributeId attribute,
                                   std::span<const AttributeId> others);

/// The alternatives that no swap improves, in lexicographic order. If there are more than `count`,
/// that many of them.
std::vector<Row> undominated_alternatives(const AnyNet& net, std::size_t count,
                                          const Monitor& monitor = {});

/// The inverse of opt in a conditionally acyclic net: the partial instantiations that complete to
/// `alternative`, which are those between its code and itself. The first is the code. If there are
/// more than `count`, that many of them.
std::vector<Row> inverse_of_opt(const CoNet& net, RowView alternative, std::size_t count);

}  // namespace conet
