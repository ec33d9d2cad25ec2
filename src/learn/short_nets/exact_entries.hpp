// Equation 2 prices a miss by how many others its row has. The search works with estimates of those
// prices; here they are exact.
#pragma once

#include <span>
#include <vector>

#include "learn/trees/tree.hpp"

namespace conet::learn {

/// An attribute's table for some rows.
struct PartTree {
  const RowSet* rows;
  Tree tree;
};

/// Changes the best values of leaves until no change of one shortens equation 2.
/// `trees[attribute]` cover every row once.
void optimise_entries(std::vector<std::vector<PartTree>>& trees, const RowIndex& index,
                      WorkMeter& meter);

}  // namespace conet::learn
