// A net is not conditionally acyclic exactly when some assignment leaves attributes open and
// determines none of them. A smallest such set lies within one strongly connected component.
#pragma once

#include <optional>
#include <span>

#include "conet/check.hpp"
#include "toolkit/net_tables.hpp"

namespace conet {

/// A witness whose open attributes are among `component`, which is sorted.
std::optional<Witness> find_witness(const NetTables& tables, std::span<const AttributeId> component,
                                    const Monitor& monitor);

}  // namespace conet
