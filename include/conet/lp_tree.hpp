// A lexicographic preference tree: a linear order on alternatives. To compare two, walk down while
// they agree; the first node on which they differ decides. Subtrees may be shared. An LpTree is
// immutable and cheap to copy.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conet/value_order.hpp"

namespace conet {

namespace limits {
/// A shared node counts once.
inline constexpr std::size_t tree_nodes = 200'000;
}  // namespace limits

struct LpNode {
  AttributeId attribute;
  /// Linear orders. The first rule that matches wins, and conditions may use the ancestors that
  /// have one child.
  std::vector<OrderRule> rules;
  /// Positions among the tree's nodes: none, one for all values, or one per value.
  std::vector<std::uint32_t> children;
  bool operator==(const LpNode&) const = default;

  [[nodiscard]] bool branches() const { return children.size() > 1; }
};

struct TreeClasses {
  /// UP: each attribute has one unconditional order throughout.
  bool unconditional_preferences;
  /// UI: every branch has the attributes in the same order.
  bool unconditional_importance;

  [[nodiscard]] bool linear() const {
    return unconditional_preferences && unconditional_importance;
  }
};

struct TreeDecision {
  /// The most important attribute on which two alternatives differ.
  AttributeId attribute;
  bool first_is_better;
};

class LpTree {
 public:
  /// The first node is the root. An Error names the node at fault, by `names` if they are given.
  LpTree(SchemaPtr schema, std::vector<LpNode> nodes, const std::vector<std::string>& names = {});

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] const SchemaPtr& shared_schema() const { return schema_; }
  /// Renumbered level by level, so that parents come before their children.
  [[nodiscard]] const std::vector<LpNode>& nodes() const { return *nodes_; }
  /// Null below a leaf.
  [[nodiscard]] const LpNode* child(const LpNode& node, ValueId value) const {
    return node.children.empty() ? nullptr : &nodes()[node.children[node.branches() ? value : 0]];
  }
  [[nodiscard]] TreeClasses classes() const;

  /// Told each attribute from the root down with the order in force, `pick` returns its value, or
  /// open_value to stop there.
  Row descend(const std::function<ValueId(AttributeId, const ValueOrder&)>& pick) const;

  /// Nothing if the alternatives are equal.
  [[nodiscard]] std::optional<TreeDecision> compare(RowView first, RowView second) const;
  /// From 1 for the best, in decimal: a rank may have thousands of digits.
  [[nodiscard]] std::string rank(RowView alternative) const;
  /// The inverse of rank(). Throws an Error for a rank that no alternative has.
  [[nodiscard]] Row alternative_at(std::string_view rank) const;
  /// Shows `visit` the alternatives that extend `partial`, best first, until it returns false.
  void for_each_completion(RowView partial, const std::function<bool(RowView)>& visit) const;
  /// The first `count` of those, or all if there are fewer.
  [[nodiscard]] std::vector<Row> best_completions(RowView partial, std::size_t count) const;

 private:
  SchemaPtr schema_;
  std::shared_ptr<const std::vector<LpNode>> nodes_;
};

/// The number of alternatives, in decimal.
std::string count_alternatives(const Schema& schema);

}  // namespace conet
