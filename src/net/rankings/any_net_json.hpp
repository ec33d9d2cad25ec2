// The model file's part that holds the net, for every kind.
#pragma once

#include "base/json_fwd.hpp"
#include "conet/any_net.hpp"

namespace conet {

/// By the document's "kind". Keys that belong to no net are left to the caller.
AnyNet read_net(const Json& document, Compilation compilation = Compilation::now);
Json net_json(const AnyNet& net);

/// Adds "order" to a rule, or "pairs" for a partial order.
void add_order(Json& rule, const ValueOrder& order, const Attribute& attribute);

}  // namespace conet
