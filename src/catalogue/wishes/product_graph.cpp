// On a decision diagram, the cheapest product is a shortest path (Andersen, Hadzic and Pisinger,
// "Interactive Cost Configuration Over Decision Diagrams", 2010). That needs every attribute on
// every path, and costs that an edge knows by itself. So the diagram is unfolded level by level. A
// node of the graph is a node of the diagram together with a residual: what the values above it
// have left of each gate. After `nav = yes`, the discount's `nav = yes and seats = leather` leaves
// `seats = leather`, and the edge on which that becomes true carries the discount.
//
// Invariant: a path from the root to the terminal is a buildable product that passes the required
// gates, and each watched gate that it passes is in the event of exactly one of its edges.
#include "catalogue/wishes/product_graph.hpp"

#include <algorithm>
#include <cassert>
#include <unordered_map>
#include <utility>

#include "catalogue/wishes/residuals.hpp"

namespace conet {
namespace {

// A pass over so many edges takes some 20 ms, and they take 100 MB with their costs. Beyond that
// the solver is usually quicker.
constexpr std::size_t most_edges = 4'000'000;

/// The node's values at the level, in order, each with the diagram's node that it leads to.
void list_branches(const Diagram& diagram, const ValueSet& live, Diagram::NodeId id,
                   std::size_t level, std::vector<std::pair<ValueId, Diagram::NodeId>>& branches) {
  branches.clear();
  const Diagram::Node& node = diagram.nodes[id];
  if (node.level > level) {
    live.for_each(diagram.order[level], [&](ValueId value) { branches.emplace_back(value, id); });
    return;
  }
  for (const Diagram::Edge& edge : diagram.edges_of(node)) {
    edge.for_each_value([&](ValueId value) { branches.emplace_back(value, edge.child); });
  }
  std::ranges::sort(branches);
}

}  // namespace

std::optional<ProductGraph> ProductGraph::build(const Diagram& diagram, const ValueSet& live,
                                                const Formula& formula,
                                                std::span<const GateId> required,
                                                std::span<const GateId> watched,
                                                const Monitor& monitor) {
  struct State {
    Diagram::NodeId node;
    std::uint32_t residual;
  };
  ProductGraph graph{.order = diagram.order, .first_node = {root}, .first_edge = {0}};
  Residuals residuals(diagram, formula, required, watched);
  std::vector<State> states{{diagram.root(), 0}};
  std::vector<std::pair<ValueId, Diagram::NodeId>> branches;
  for (std::size_t level = 0; level < graph.levels(); ++level) {
    monitor.throw_if_stopped();
    residuals.begin_level(graph.order[level]);
    graph.first_node.push_back(graph.first_node.back() + states.size());
    std::unordered_map<std::uint64_t, NodeId> children(states.size());
    for (const State state : std::exchange(states, {})) {
      list_branches(diagram, live, state.node, level, branches);
      for (const auto& [value, node] : branches) {
        const auto [residual, event] = residuals.step(state.residual, value, node);
        if (residual == Residuals::broken) continue;
        const auto [child, is_new] = children.try_emplace(std::uint64_t{node} << 32 | residual,
                                                          graph.first_node.back() + states.size());
        if (is_new) states.push_back({node, residual});
        graph.edges.push_back({child->second, event, value});
      }
      graph.first_edge.push_back(graph.edges.size());
      if (graph.edges.size() > most_edges || residuals.is_too_large()) return std::nullopt;
    }
  }
  assert(states.size() <= 1);
  graph.first_node.push_back(graph.first_node.back() + 1);
  graph.first_edge.push_back(graph.edges.size());
  graph.events = std::move(residuals).events();
  return graph;
}

std::vector<Amount> ProductGraph::costs_of(const LinearSum& sum) const {
  std::vector<Amount> by_event;
  for (const std::vector<GateId>& event : events) {
    Amount& amount = by_event.emplace_back();
    for (const GateId gate : event) amount += sum.by_gate.contains(gate) ? sum.by_gate.at(gate) : 0;
  }
  std::vector<Amount> costs;
  costs.reserve(edges.size());
  for (std::size_t level = 0; level < levels(); ++level) {
    const auto amounts = sum.by_value.find(order[level]);
    while (costs.size() < first_edge[first_node[level + 1]]) {
      const Edge& edge = edges[costs.size()];
      costs.push_back(by_event[edge.event] +
                      (amounts == sum.by_value.end() ? 0 : amounts->second[edge.value]));
    }
  }
  return costs;
}

}  // namespace conet
