// Prices a column's plan by coding the column without writing anything.
#pragma once

#include <span>
#include <vector>

#include "codec/search/proposals.hpp"

namespace conet::codec {

struct Trial {
  /// For the rows, and for their share of the plan itself.
  double bits = 0;
  /// What decoding the rows would take, in contexts consulted.
  double time = 0;
  /// The decisions that were in some doubt; only the first of them, if there are very many.
  std::vector<Outcome> outcomes;
};

/// Replaces `trial`, whose memory it reuses.
void run_trial(Features& features, const ColumnPlan& plan, std::span<const std::uint32_t> rows,
               Trial& trial);

}  // namespace conet::codec
