// Decision trees, grown by entropy and pruned by description length, after Quinlan and Rivest,
// "Inferring decision trees using the minimum description length principle" (1989). A subtree is
// kept if it and its rows take fewer bits than a leaf and the same rows.
//
// A node's options do not depend on which parents are allowed, so each node is counted once and
// cached. Fitting again under another order mostly walks nodes that are known.
//
// Invariant: a fit tests only allowed attributes, and is sensitive to all that it tests.
#pragma once

#include <memory>
#include <vector>

#include "learn/trees/fitter.hpp"
#include "learn/trees/split_finder.hpp"

namespace conet::learn {

/// These bound the time of one fit. Higher limits find more of the tests that pay only deep down.
struct TreeLimits {
  std::size_t depth = 24;
  /// The most tests that one fit may try.
  std::size_t tests = 4096;
  /// Nodes less deep than this try their second-best test too.
  std::size_t wide_depth = 0;
  /// How many tests in a row may be tried without any gain in sight.
  std::size_t patience = 24;
  /// Without this, each fit starts afresh and looks at the allowed attributes alone. That is
  /// quicker where there are few fits, but Fit::sensitive tells nothing then.
  bool remembers = true;
};

class TreeGrower final : public Fitter {
 public:
  /// `index` and `meter` must outlive the grower.
  TreeGrower(const RowIndex& index, RowSet rows, TreeCosts costs, TreeLimits limits,
             WorkMeter& meter);
  ~TreeGrower() override;

  Fit fit(AttributeId target, const AttributeSet& allowed) override;
  /// Without lookups, each test has one arm.
  Tree tree(AttributeId target, const AttributeSet& parents) override;
  void try_harder() override;
  /// The tests that gain at the root, the best first. They last until the target's next fit.
  std::span<const Split> first_tests(AttributeId target);
  [[nodiscard]] std::vector<AttributeId> most_telling(AttributeId target, std::size_t count) const;

 private:
  struct Node;
  struct Cache;
  class Walk;

  const RowIndex& index_;
  RowSet rows_;
  TreeCosts costs_;
  TreeLimits limits_;
  WorkMeter& meter_;
  /// By target.
  std::vector<Cache> caches_;
};

}  // namespace conet::learn
