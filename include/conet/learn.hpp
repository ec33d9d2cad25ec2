// The search for the CO-net that describes a history in the fewest bits. docs/learning.md has the
// method.
//
//   const CoNet net = learn_net(read_history(source).table);
#pragma once

#include <cstdint>
#include <vector>

#include "conet/co_net.hpp"
#include "conet/monitor.hpp"
#include "conet/table.hpp"

namespace conet {

/// What the model's own description costs.
enum class Tables {
  /// Only the contexts that its rules name: rule_model_bits().
  rules,
  /// A row for every assignment of the parents: equation 1.
  full
};

/// Counted in work, not in seconds, so that runs repeat.
enum class Effort { low, normal, high };

struct LearnOptions {
  Tables tables = Tables::rules;
  /// Allows no edges.
  bool separable = false;
  /// Allows no cycles. Otherwise the net may have some, and is conditionally acyclic.
  bool acyclic = false;
  /// These attributes come first, in this order, and parents come before their children.
  std::vector<AttributeId> order;
  Effort effort = Effort::normal;
  std::uint64_t seed = 0;
  /// 0 uses every core. The net does not depend on it.
  unsigned threads = 0;
};

/// `history` has a value in every cell, and is best merged. Each rule keeps the counts of the
/// orders that it decides.
CoNet learn_net(const Table& history, const LearnOptions& options = {},
                const Monitor& monitor = {});

}  // namespace conet
