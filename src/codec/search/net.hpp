// The net behind an archive, from the learner's search over orders and its tree grower. Here a leaf
// costs what an adaptive coder would write for its rows.
#pragma once

#include <span>
#include <vector>

#include "codec/search/effort.hpp"
#include "codec/table/features.hpp"

namespace conet::codec {

struct Net {
  /// Places in the sweep that it was learnt from.
  std::vector<std::uint32_t> order;
  /// In that order. A column without a test has no nodes.
  std::vector<std::vector<RuleNode>> rules;
};

/// The best net found for `rows`. With `also_as_given`, the net that keeps the order follows it.
std::vector<Net> learn_nets(Sweep sweep, std::span<const std::uint32_t> rows, bool also_as_given,
                            const Effort& effort, const Monitor& monitor);

}  // namespace conet::codec
