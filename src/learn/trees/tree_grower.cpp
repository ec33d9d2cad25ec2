// Grows a tree depth first, and gives a subtree up once it costs more than the best alternative.
#include "learn/trees/tree_grower.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <optional>

namespace conet::learn {
namespace {

/// Past this much for all targets together, what was counted is forgotten.
constexpr std::size_t most_cache_bytes = std::size_t{64} << 20;

SplitFinder& thread_finder() {
  thread_local SplitFinder finder;
  return finder;
}

}  // namespace

struct TreeGrower::Node {
  struct Children {
    const Split* split;
    std::array<std::unique_ptr<Node>, 2> nodes;
  };

  [[nodiscard]] std::span<const ValueId> values_of(const Split& test) const {
    return std::span(options.values).subspan(test.first_value, test.value_count);
  }

  NodeOptions options;
  std::vector<Children> tried;
  /// What the latest walk chose: neither for a leaf.
  const Lookup* lookup = nullptr;
  const Split* split = nullptr;
};

struct TreeGrower::Cache {
  std::unique_ptr<Node> root;
  std::size_t bytes = 0;
};

/// One fit. Rows are selected only on the way to a node that is new.
class TreeGrower::Walk {
 public:
  Walk(TreeGrower& grower, AttributeId target, const AttributeSet& allowed)
      : grower_(grower),
        index_(grower.index_),
        cache_(grower.caches_[target]),
        target_(target),
        allowed_(allowed),
        leaf_bits_(grower.costs_.best_value_bits(index_.domains()[target])) {
    if (cache_.bytes > most_cache_bytes / grower.caches_.size()) cache_ = {};
    fit_.parents = fit_.sensitive = AttributeSet(grower.caches_.size());
    Path root{.rows = grower.rows_};
    if (!cache_.root) cache_.root = analyse(root);
    fit_.bits = choose(*cache_.root, root, HUGE_VAL, grower.limits_.patience);
    collect(*cache_.root);
    assert(fit_.parents.is_subset_of(allowed) && fit_.parents.is_subset_of(fit_.sensitive));
    grower.meter_.add(150 + 50 * tests_);
  }

  ~Walk() {
    if (!grower_.limits_.remembers) cache_ = {};
  }

  Fit take_fit() { return std::move(fit_); }

  Tree tree() {
    Tree tree;
    Path root{.rows = grower_.rows_};
    copy(*cache_.root, root, tree);
    return tree;
  }

 private:
  struct Path {
    Path* parent = nullptr;
    const Node* above = nullptr;
    const Split* split = nullptr;
    /// 0 for the rows that the split lists, 1 for the others.
    std::size_t side = 0;
    std::size_t depth = 0;
    std::optional<RowSet> rows;
  };

  const RowSet& rows_at(Path& path) {
    if (!path.rows) {
      const RowSet& above = rows_at(*path.parent);
      path.rows = index_.select(above, path.split->attribute, path.above->values_of(*path.split),
                                path.side == 0);
      grower_.meter_.add(100 + 3 * above.size());
    }
    return *path.rows;
  }

  std::unique_ptr<Node> analyse(Path& path) {
    auto node = std::make_unique<Node>();
    node->options =
        thread_finder().analyse(index_, grower_.costs_, target_, rows_at(path),
                                grower_.limits_.remembers ? nullptr : &allowed_, grower_.meter_);
    const NodeOptions& options = node->options;
    cache_.bytes += 2 * sizeof(Node) + options.splits.capacity() * sizeof(Split) +
                    options.lookups.capacity() * sizeof(Lookup) +
                    options.values.capacity() * sizeof(ValueId);
    return node;
  }

  static Node::Children& children_of(Node& node, const Split& split) {
    for (Node::Children& children : node.tried) {
      if (children.split == &split) return children;
    }
    return node.tried.emplace_back(Node::Children{&split, {}});
  }

  /// Returns the bits of the subtree chosen, which is the best found if that is below `bound`.
  double choose(Node& node, Path& path, double bound, std::size_t patience) {
    const TreeLimits& limits = grower_.limits_;
    double best = leaf_bits_ + node.options.leaf_data_bits;
    node.lookup = nullptr;
    node.split = nullptr;
    for (const Lookup& lookup : node.options.lookups) {
      fit_.sensitive.insert(lookup.attribute);
      if (!allowed_.contains(lookup.attribute)) continue;
      best = leaf_bits_ + lookup.bits;
      node.lookup = &lookup;
      patience = limits.patience;
      break;
    }
    const double least_split = grower_.costs_.split_bits + 2 * leaf_bits_;
    if (path.depth == limits.depth || tests_ >= limits.tests || patience == 0) return best;

    std::size_t tries = path.depth < limits.wide_depth ? 2 : 1;
    for (const Split& split : node.options.splits) {
      if (tries == 0 || least_split >= std::min(best, bound)) break;
      fit_.sensitive.insert(split.attribute);
      if (!allowed_.contains(split.attribute)) continue;
      --tries;
      ++tests_;
      const double limit = std::min(best, bound);
      // Until a side is grown, it counts with the least that it can cost.
      double bits = split.bits + 2 * leaf_bits_;
      for (std::size_t side = 0; side < 2 && bits < limit; ++side) {
        Path below{&path, &node, &split, side, path.depth + 1};
        std::unique_ptr<Node>& child = children_of(node, split).nodes[side];
        if (!child) child = analyse(below);
        bits -= leaf_bits_;
        bits += choose(*child, below, limit - bits, patience - 1);
      }
      if (bits >= limit) continue;
      best = bits;
      node.split = &split;
    }
    return best;
  }

  void collect(Node& node) {
    if (node.split != nullptr) {
      fit_.parents.insert(node.split->attribute);
      for (const auto& child : children_of(node, *node.split).nodes) collect(*child);
    } else if (node.lookup != nullptr) {
      fit_.parents.insert(node.lookup->attribute);
      fit_.data_bits += node.lookup->bits - node.lookup->model_bits;
    } else {
      fit_.data_bits += node.options.leaf_data_bits;
    }
  }

  std::uint32_t copy(Node& node, Path& path, Tree& tree) {
    const std::uint32_t at = tree.add_leaf(node.options.best);
    Tree::Node made{.best = node.options.best};
    if (node.split != nullptr) {
      const auto copy_side = [&](std::size_t side) {
        Path below{&path, &node, node.split, side};
        return copy(*children_of(node, *node.split).nodes[side], below, tree);
      };
      made.tested = node.split->attribute;
      const std::span values = node.values_of(*node.split);
      made.arms.push_back({{values.begin(), values.end()}, copy_side(0)});
      made.otherwise = copy_side(1);
    } else if (node.lookup != nullptr) {
      // Few lookups end up in a tree, so their lists are counted again and not kept.
      made.tested = node.lookup->attribute;
      for (auto& [best, values] : thread_finder().lookup_lists(
               index_, grower_.costs_, target_, rows_at(path), made.tested, grower_.meter_)) {
        made.arms.push_back({std::move(values), tree.add_leaf(best)});
      }
      made.otherwise = tree.add_leaf(made.best);
    }
    tree.nodes[at] = std::move(made);
    return at;
  }

  TreeGrower& grower_;
  const RowIndex& index_;
  Cache& cache_;
  AttributeId target_;
  const AttributeSet& allowed_;
  double leaf_bits_;
  std::size_t tests_ = 0;
  Fit fit_;
};

TreeGrower::TreeGrower(const RowIndex& index, RowSet rows, TreeCosts costs, TreeLimits limits,
                       WorkMeter& meter)
    : index_(index),
      rows_(std::move(rows)),
      costs_(std::move(costs)),
      limits_(limits),
      meter_(meter),
      caches_(index.domains().size()) {}

TreeGrower::~TreeGrower() = default;

Fit TreeGrower::fit(AttributeId target, const AttributeSet& allowed) {
  return Walk(*this, target, allowed).take_fit();
}

Tree TreeGrower::tree(AttributeId target, const AttributeSet& parents) {
  return Walk(*this, target, parents).tree();
}

std::span<const Split> TreeGrower::first_tests(AttributeId target) {
  fit(target, AttributeSet(caches_.size()));
  return caches_[target].root->options.splits;
}

std::vector<AttributeId> TreeGrower::most_telling(AttributeId target, std::size_t count) const {
  return thread_finder().most_telling(index_, costs_, target, count);
}

void TreeGrower::try_harder() {
  limits_.wide_depth += 2;
  limits_.patience += 2;
}

}  // namespace conet::learn
