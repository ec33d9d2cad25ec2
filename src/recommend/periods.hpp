#pragma once

#include <cstdint>
#include <vector>

#include "conet/recommender.hpp"

namespace conet::recommend {

/// A stretch of a dated history. Days count from 1970.
struct Period {
  std::int32_t first_day;
  std::int32_t last_day;
  double orders;
  /// By attribute and value.
  std::vector<std::vector<double>> counts;
};

/// Oldest first. None for a history without dates.
const std::vector<Period>& periods_of(const Recommender& recommender);

}  // namespace conet::recommend
