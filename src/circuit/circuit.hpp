// A set of products as a circuit of sums and products (a smooth d-DNNF), on which every question is
// a pass up and perhaps a pass down.
//
//   any( all(line ∈ {city}, frame ∈ {steel}, rack ∈ {no, yes}),
//        all(line ∈ {race}, frame ∈ {carbon}, rack ∈ {no}) )         three products
//
// Invariants:
// - The operands of `all` share no attribute.
// - The operands of `any` have the same attributes, and share no product.
// - Operands come before their nodes, the last node is the root, and every node is reachable.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "conet/ids.hpp"

namespace conet {

using NodeId = std::uint32_t;

struct Circuit {
  /// An `all` without operands always holds, and an `any` without operands never does.
  enum class Kind : std::uint8_t { leaf, all, any };
  static constexpr std::uint32_t no_label = ~std::uint32_t{0};

  struct Node {
    /// Its operands, or a leaf's values.
    std::uint32_t first;
    std::uint32_t size;
    /// Of a leaf: names the weights that its values get. A catalogue's leaves have none.
    std::uint32_t label;
    /// Of a leaf.
    AttributeId attribute;
    Kind kind;
  };

  /// Of a leaf, the sorted values that its attribute may have.
  [[nodiscard]] std::span<const std::uint32_t> operands_of(const Node& node) const {
    return {operands.data() + node.first, node.size};
  }
  [[nodiscard]] NodeId root() const { return static_cast<NodeId>(nodes.size() - 1); }
  /// What a pass costs.
  [[nodiscard]] std::size_t links() const { return operands.size(); }

  std::vector<Node> nodes;
  std::vector<std::uint32_t> operands;
};

/// Makes each node once. The caller sees to the first two invariants.
class CircuitBuilder {
 public:
  static constexpr NodeId always = 0;
  static constexpr NodeId never = 1;

  CircuitBuilder();
  CircuitBuilder(CircuitBuilder&&) noexcept;
  CircuitBuilder& operator=(CircuitBuilder&&) noexcept;
  ~CircuitBuilder();

  /// `values` are sorted.
  NodeId leaf(AttributeId attribute, std::span<const std::uint32_t> values,
              std::uint32_t label = Circuit::no_label);
  // These two may reorder `operands`.
  NodeId all(std::span<NodeId> operands);
  NodeId any(std::span<NodeId> operands);

  /// All the nodes so far.
  [[nodiscard]] const Circuit& circuit() const;
  /// The nodes that `root` reaches.
  [[nodiscard]] Circuit finish(NodeId root) const;

 private:
  struct State;
  NodeId combine(Circuit::Kind kind, std::span<NodeId> operands);

  std::unique_ptr<State> state_;
};

}  // namespace conet
