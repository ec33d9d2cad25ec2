// A net whose rules carry shares: a Bayesian network with a decision tree for each attribute. The
// chance of a product is the product of the shares of its values, each under the rule that the
// product meets.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "conet/co_net.hpp"

namespace conet::recommend {

using Counts = std::vector<ValueCount>;

/// Nodes stand depth first, from the root. A leaf is a rule.
struct ShareTree {
  /// Learnt trees are far shallower, and the stack is not.
  static constexpr std::size_t most_depth = 200;

  struct Node {
    [[nodiscard]] bool is_leaf() const { return sides[0] == 0; }
    [[nodiscard]] std::uint32_t side_of(ValueId value) const {
      return sides[std::ranges::binary_search(test.values, value) ? 0 : 1];
    }

    Condition test;
    /// For the listed values, and for the others.
    std::array<std::uint32_t, 2> sides{};
    std::uint32_t parent = 0;
    /// Of a leaf: its place among the leaves.
    std::uint32_t rule = 0;
    /// The orders that reach it, by value, without zeros.
    Counts counts;
  };

  /// Appends one side of `parent`. The first node needs no call.
  std::uint32_t add_side(std::uint32_t parent, bool is_listed);
  /// Once the leaves have their counts: numbers them, and gives the tests theirs.
  void finish();

  /// Under all the rules together.
  [[nodiscard]] double orders_of(ValueId value) const;
  /// `value_of(attribute)` gives each tested attribute's value.
  template <typename ValueOf>
  [[nodiscard]] const Node& leaf_by(const ValueOf& value_of) const {
    const Node* node = nodes.data();
    while (!node->is_leaf()) node = &nodes[node->side_of(value_of(node->test.attribute))];
    return *node;
  }

  std::vector<Node> nodes{{}};
  /// By rule.
  std::vector<std::uint32_t> leaves{0};
};

/// By attribute. No attribute depends on itself, even through others.
using Net = std::vector<ShareTree>;
/// By attribute and node: whether its test stays. One below a test that goes is never reached.
using KeptTests = std::vector<std::vector<bool>>;

double orders_in(const Counts& counts);
/// From a count for each value.
Counts counts_from(std::span<const double> orders);

KeptTests keep_tests(const Net& net, bool keeps);
std::size_t count_tests(const Net& net);
/// `rules`, if given, gets for each old rule the one that it has become part of.
ShareTree prune(const ShareTree& tree, const std::vector<bool>& kept,
                std::vector<std::uint32_t>* rules = nullptr);
Net prune(const Net& net, const KeptTests& kept);

/// Parents first. Within a cycle, the attribute that waits for the fewest goes next.
std::vector<AttributeId> parents_first(const std::vector<std::vector<AttributeId>>& parents);
std::vector<std::vector<AttributeId>> parents_in(const Net& net);

/// A rule for each leaf. They are disjoint, but for the last, which is "otherwise".
RuleTable list_rules(const ShareTree& tree, const Schema& schema);

/// The shares of a net lie in one list of cells: attribute by attribute, rule by rule, value by
/// value.
class Cells {
 public:
  Cells(const Net& net, const Schema& schema);

  [[nodiscard]] std::size_t size() const { return firsts_.back(); }
  [[nodiscard]] std::uint32_t first(std::size_t attribute) const { return firsts_[attribute]; }
  [[nodiscard]] std::uint32_t values(std::size_t attribute) const { return values_[attribute]; }
  [[nodiscard]] std::size_t attributes() const { return values_.size(); }
  /// That of the rule's first value.
  [[nodiscard]] std::uint32_t of_rule(std::size_t attribute, std::uint32_t rule) const {
    return firsts_[attribute] + rule * values_[attribute];
  }

 private:
  std::vector<std::uint32_t> firsts_{0};
  std::vector<std::uint32_t> values_;
};

}  // namespace conet::recommend
