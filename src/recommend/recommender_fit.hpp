// Recommender::learn() in two halves, of which only the second needs a net's graph.
#pragma once

#include <memory>
#include <vector>

#include "conet/recommender.hpp"

namespace conet::recommend {

class RecommenderFit {
 public:
  /// Fits all but the gate. `monitor` must outlive the result. Its threads are the caller's to
  /// limit.
  static std::unique_ptr<RecommenderFit> start(const Table& history, std::uint64_t seed,
                                               const Monitor& monitor);
  virtual ~RecommenderFit() = default;

  virtual Recommender finish(const std::vector<std::vector<AttributeId>>& parents) = 0;
};

}  // namespace conet::recommend
