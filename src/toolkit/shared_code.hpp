#pragma once

#include <optional>
#include <utility>

#include "conet/co_net.hpp"
#include "conet/monitor.hpp"

namespace conet {

/// Two alternatives to which Algorithm 4 gives the same code, if there are any. A code always has
/// the contexts, since they are known.
std::optional<std::pair<Row, Row>> find_shared_code(const CoNet& net, const Monitor& monitor);

}  // namespace conet
