// An attribute's rules as a decision tree, with the orders that each leaf decides.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/co_net.hpp"

namespace conet::recommend {

struct RuleTree {
  /// Learnt trees are far shallower, and the stack is not.
  static constexpr std::size_t most_depth = 200;

  struct Node {
    std::uint32_t parent;
    /// What the products here have, beyond those of the parent. Empty for the root.
    When tests;
    /// The products here have none of the listed values.
    bool is_negated = false;
  };
  struct Leaf {
    std::uint32_t node;
    std::vector<ValueCount> counts;
    /// For a tree that was found behind a list: the leaf's place in that.
    std::uint32_t rule = 0;
  };

  /// Both depth first, from the root.
  std::vector<Node> nodes{{}};
  std::vector<Leaf> leaves;
  /// The rules are no tree. Each is then a leaf below the root, and the first that matches wins.
  bool is_list = false;
};

/// Finds the tree behind a list of rules. A model file lists only the shown net's leaves, in a form
/// that people can edit, but smoothing needs to know which rules are akin, and looking ahead needs
/// the conditions of the last rule, which is written "otherwise".
///
/// For example, "A = a and B = b", "A = a and B = c", "otherwise" all test A or come last, and
/// their lists for A do not overlap unless they are equal. So A is the root, and so on below it.
RuleTree find_rule_tree(const std::vector<Rule>& rules, const Schema& schema);

}  // namespace conet::recommend
