// The nets that an order induces, from diagrams of what the order says of each attribute.
#pragma once

#include <functional>

#include "conet/cp_net.hpp"
#include "net/rankings/diagram_store.hpp"

namespace conet {

/// The outcome that stands for an order. It is the same for orders that the net cannot tell apart.
using NameOrder = std::function<RuleDiagram::Outcome(const ValueOrder&)>;

/// Builds one attribute's diagram in the store.
using BuildDiagram = std::function<RuleDiagram::Link(AttributeId, DiagramStore&, const NameOrder&)>;

/// Each table has rules that exclude each other, and last one for its commonest outcome.
CoNet co_net_from_diagrams(const SchemaPtr& schema, const BuildDiagram& build);
CpNet cp_net_from_diagrams(const SchemaPtr& schema, const BuildDiagram& build);

}  // namespace conet
