// Builds a circuit from decisions, and keeps it small. What all branches of a decision have in
// common is taken out of it, so forced values and independent parts rise as high as they can:
//
//   any(all(line ∈ {city}, steel, X), all(line ∈ {race}, carbon, X))
//     = all(X, any(all(line ∈ {city}, steel), all(line ∈ {race}, carbon)))
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "circuit/circuit.hpp"

namespace conet {

/// Thrown where compiling outgrows its memory or its work.
struct TooLarge {};

class FactoredBuilder {
 public:
  /// Nodes that share no attribute, and hold together. None is an `all`.
  using Factors = std::vector<NodeId>;
  struct Branch {
    std::vector<std::uint32_t> values;
    Factors factors;
  };

  /// The memory covers the factors that decide() returns, which callers keep.
  explicit FactoredBuilder(std::size_t memory_bytes) : bytes_left_(memory_bytes) {}

  NodeId leaf(AttributeId attribute, std::span<const std::uint32_t> values) {
    return builder_.leaf(attribute, values);
  }
  /// One or more branches, whose factors have the same attributes. Each has its own values of the
  /// attribute. Without an attribute, their factors must share no product.
  Factors decide(std::optional<AttributeId> attribute, std::vector<Branch> branches);
  void spend(std::size_t bytes);

  /// A branch's first operand is the leaf of the decided attribute, so a walk refutes it at once.
  [[nodiscard]] Circuit finish(Factors root);

 private:
  CircuitBuilder builder_;
  /// By node: the leaf that it was first a branch for, or 0.
  std::vector<NodeId> decided_leaves_;
  std::size_t bytes_left_;
};

}  // namespace conet
