#pragma once

#include <vector>

#include "recommend/net/share_tree.hpp"

namespace conet::recommend {

struct RankedTest {
  AttributeId attribute;
  std::uint32_t node;
  /// In bits.
  double gain;
  /// About how large the circuit is with this test and all before it. Only ratios mean anything.
  double size;
};

/// The net's tests by their gain for what they add to its circuit, each after the one above it.
/// Those that would make it hopelessly large are left out.
std::vector<RankedTest> rank_tests(const Net& net, const Schema& schema);

}  // namespace conet::recommend
