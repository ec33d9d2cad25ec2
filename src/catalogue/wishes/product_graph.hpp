// The products of a diagram that pass some gates, as a layered graph in which sums are path
// lengths.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "catalogue/diagram/diagram.hpp"
#include "catalogue/rules/linear_sum.hpp"
#include "conet/monitor.hpp"

namespace conet {

struct ProductGraph {
  using NodeId = std::uint32_t;
  static constexpr NodeId root = 0;

  struct Edge {
    NodeId child;
    /// A position in `events`.
    std::uint32_t event;
    ValueId value;
  };

  /// Absent if it would be too large. The gates of `formula` test only the diagram's attributes.
  /// Products pass all of `required`. Sums may depend on the `watched` gates.
  static std::optional<ProductGraph> build(const Diagram& diagram, const ValueSet& live,
                                           const Formula& formula, std::span<const GateId> required,
                                           std::span<const GateId> watched, const Monitor& monitor);

  [[nodiscard]] std::size_t levels() const { return order.size(); }
  [[nodiscard]] std::size_t nodes() const { return first_edge.size() - 1; }
  /// What each edge adds to the sum.
  [[nodiscard]] std::vector<Amount> costs_of(const LinearSum& sum) const;

  /// The attribute of each level.
  std::vector<AttributeId> order;
  /// For each level, for the terminal's, and one more. Every edge leads to the next level.
  std::vector<NodeId> first_node;
  /// For each node, and one more. A node's edges are sorted by value; it may have none.
  std::vector<std::uint32_t> first_edge;
  std::vector<Edge> edges;
  /// Sets of watched gates that become true on an edge. The first is empty.
  std::vector<std::vector<GateId>> events;
};

}  // namespace conet
