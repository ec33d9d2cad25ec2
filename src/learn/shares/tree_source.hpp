// Orders under one weighting, from which rules with shares are grown and counted.
#pragma once

#include <memory>
#include <vector>

#include "conet/table.hpp"
#include "learn/trees/tree_grower.hpp"
#include "recommend/net/share_tree.hpp"

namespace conet::learn {

/// How many orders each row of a table stands for.
using Counts = std::vector<std::uint64_t>;

struct Growth {
  /// What a test costs, besides its list of values.
  double split_bits;
  std::uint64_t min_orders;
  /// Whether orders of the attributes will be searched, and not only tried.
  bool is_searched;
  /// Null lets a tree test any attribute. They must outlive the source.
  const Candidates* candidates = nullptr;
};

/// Calls for different attributes may run at once.
class TreeSource {
 public:
  /// `meter` must outlive it.
  TreeSource(const Table& products, const Counts& counts, const Growth& growth, WorkMeter& meter);

  [[nodiscard]] TreeGrower& grower() { return grower_; }
  /// Of a test's two sides, the larger comes last.
  recommend::ShareTree grow(AttributeId attribute, const AttributeSet& allowed);
  /// Gives each leaf the counts of the orders that reach it.
  void count(AttributeId attribute, recommend::ShareTree& tree) const;

 private:
  void copy_subtree(const Tree& tree, std::uint32_t at, AttributeId attribute, const RowSet& rows,
                    recommend::ShareTree& copy) const;
  void count_subtree(recommend::ShareTree& tree, std::uint32_t at, AttributeId attribute,
                     const RowSet& rows) const;

  RowIndex index_;
  TreeGrower grower_;
};

/// By attribute, since attributes may forget their past at different speeds.
using TreeSources = std::vector<std::shared_ptr<TreeSource>>;

/// Each attribute's tree tests only those before it in `order`.
recommend::Net grow_net(const TreeSources& sources, std::span<const AttributeId> order);
/// TreeSource::count() for every tree.
void count_net(const TreeSources& sources, recommend::Net& net);

}  // namespace conet::learn
