// Powers and logarithms to about six digits. The C library's own differ in their last bit from one
// processor to the next, and learning would carry that difference into the model.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <vector>

namespace conet::recommend {

/// Starts on a cache line, as the widest SIMD loads want.
template <typename Item>
using AlignedVector = std::vector<Item, boost::alignment::aligned_allocator<Item, 64>>;

/// Powers of two stop here, so that their products never become slow subnormal numbers.
inline constexpr float exponent_limit = 60;

/// Taylor's series of 2^(x + 1/2), highest power first.
inline constexpr std::array<float, 6> power_series{0.001885650F, 0.013602089F, 0.078494663F,
                                                   0.339731584F, 0.980258143F, 1.414213562F};
/// The series of log2((1 + t) / (1 − t)) / t in t², highest power first.
inline constexpr std::array<float, 4> logarithm_series{0.412198583F, 0.577078016F, 0.961796694F,
                                                       2.885390082F};
inline constexpr std::int32_t root_half_bits = 0x3F3504F3;

inline float limit_exponent(float exponent) {
  return std::min(std::max(exponent, -exponent_limit), exponent_limit);
}

/// For exponents within the limit.
inline float limited_power_of_two(float exponent) {
  const float biased = exponent + 127;
  const auto whole = static_cast<std::int32_t>(biased);
  const float x = biased - static_cast<float>(whole) - 0.5F;
  const auto& c = power_series;
  const float fraction = ((((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4]) * x + c[5];
  return fraction * std::bit_cast<float>(whole << 23);
}

inline float power_of_two(float exponent) {
  return limited_power_of_two(limit_exponent(exponent));
}

/// For positive, normal numbers.
inline float binary_log(float number) {
  const auto bits = std::bit_cast<std::int32_t>(number);
  const std::int32_t whole = (bits - root_half_bits) >> 23;
  const auto mantissa = std::bit_cast<float>(bits - (whole << 23));
  const float t = (mantissa - 1) / (mantissa + 1);
  const float x = t * t;
  const auto& c = logarithm_series;
  return static_cast<float>(whole) + t * (((c[0] * x + c[1]) * x + c[2]) * x + c[3]);
}

/// log2(2^left + 2^right)
inline double add_logs(double left, double right) {
  const double larger = std::max(left, right);
  const double gap = std::max(std::min(left, right) - larger, double{-exponent_limit});
  return larger + binary_log(1 + limited_power_of_two(static_cast<float>(gap)));
}

}  // namespace conet::recommend
