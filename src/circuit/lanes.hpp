// A circuit is weighed in several ways at once, one in each lane of a vector. All weights are
// logarithms to the base 2, so that no product underflows however many attributes it has.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace conet {

inline constexpr std::size_t lane_count = 16;

struct alignas(64) Lanes : std::array<float, lane_count> {
  static Lanes of(float value) {
    Lanes lanes;
    lanes.fill(value);
    return lanes;
  }
  /// Always in the same order, so that every processor gives the same sum.
  [[nodiscard]] float sum() const {
    std::array<float, 4> quarters{};
    for (std::size_t lane = 0; lane < lane_count; ++lane) quarters[lane % 4] += (*this)[lane];
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
  }
};

/// The logarithm of zero. It is finite, so that a difference of two is no NaN.
inline constexpr float log_zero = -1e30F;
inline bool is_log_zero(double log) {
  return log < log_zero / 2;
}

/// The logarithm of a sum, from those of its terms.
inline double add_logs(double first, double second) {
  const double high = first > second ? first : second;
  const double gap = first > second ? second - first : first - second;
  constexpr double below_rounding = -54;
  return gap > below_rounding ? high + std::log2(1 + std::exp2(gap)) : high;
}

/// Adds to each of `sums` the entries of `table` at `rows`, moved on by `stride` for each next sum.
void add_rows(const Lanes* table, std::size_t stride, std::span<const std::uint32_t> rows,
              std::span<Lanes> sums);

/// The logarithm of the sum over all lanes of all vectors.
double log_sum(std::span<const Lanes> logs);

}  // namespace conet
