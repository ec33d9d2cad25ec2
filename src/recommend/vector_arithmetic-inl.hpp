// The SIMD twins of arithmetic.hpp. Highway includes this once for each target.
#if defined(CONET_VECTOR_ARITHMETIC) == defined(HWY_TARGET_TOGGLE)
#ifdef CONET_VECTOR_ARITHMETIC
#undef CONET_VECTOR_ARITHMETIC
#else
#define CONET_VECTOR_ARITHMETIC
#endif

#include <hwy/highway.h>

#include "recommend/arithmetic.hpp"
#include "recommend/mixture_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace conet::recommend::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, component_block>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr hn::RebindToSigned<FloatTag> ints;

HWY_INLINE Floats load(const float* place) {
  return hn::Load(floats, place);
}
HWY_INLINE Floats splat(float number) {
  return hn::Set(floats, number);
}

template <std::size_t Terms>
HWY_INLINE Floats polynomial(const std::array<float, Terms>& series, Floats x) {
  Floats sum = splat(series[0]);
#pragma GCC unroll 8
  for (std::size_t term = 1; term < Terms; ++term) {
    sum = hn::Add(hn::Mul(sum, x), splat(series[term]));
  }
  return sum;
}

/// For exponents up to zero.
HWY_INLINE Floats powers_of_two(Floats exponents) {
  const Floats biased = hn::Add(hn::Max(exponents, splat(-exponent_limit)), splat(127));
  const auto whole = hn::ConvertTo(ints, biased);
  const Floats x = hn::Sub(hn::Sub(biased, hn::ConvertTo(floats, whole)), splat(0.5F));
  return hn::Mul(polynomial(power_series, x), hn::BitCast(floats, hn::ShiftLeft<23>(whole)));
}

HWY_INLINE Floats binary_logs(Floats numbers) {
  const auto bits = hn::BitCast(ints, numbers);
  const auto whole = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(ints, root_half_bits)));
  const Floats mantissa = hn::BitCast(floats, hn::Sub(bits, hn::ShiftLeft<23>(whole)));
  const Floats t = hn::Div(hn::Sub(mantissa, splat(1)), hn::Add(mantissa, splat(1)));
  return hn::Add(hn::ConvertTo(floats, whole),
                 hn::Mul(t, polynomial(logarithm_series, hn::Mul(t, t))));
}

HWY_INLINE float add_up(const std::array<float, component_block>& partial) {
  const auto column = [&](std::size_t i) {
    return (partial[i] + partial[i + 8]) + (partial[i + 4] + partial[i + 12]);
  };
  return (column(0) + column(2)) + (column(1) + column(3));
}

HWY_INLINE float largest(const float* row, std::size_t width) {
  Floats top = load(row);
  for (std::size_t i = 0; i < width; i += hn::Lanes(floats)) top = hn::Max(top, load(row + i));
  return hn::GetLane(hn::MaxOfLanes(floats, top));
}

HWY_INLINE void scale_row(float* row, std::size_t width, float factor) {
  for (std::size_t i = 0; i < width; i += hn::Lanes(floats)) {
    hn::Store(hn::Mul(load(row + i), splat(factor)), floats, row + i);
  }
}

/// Replaces each x with 2^(x − top), and returns their sum.
HWY_INLINE float raise_below_top(float* row, std::size_t width, float top) {
  alignas(64) std::array<float, component_block> partial;
  for (std::size_t lane = 0; lane < component_block; lane += hn::Lanes(floats)) {
    Floats sum = splat(0);
    for (std::size_t i = lane; i < width; i += component_block) {
      const Floats power = powers_of_two(hn::Sub(load(row + i), splat(top)));
      hn::Store(power, floats, row + i);
      sum = hn::Add(sum, power);
    }
    hn::Store(sum, floats, partial.data() + lane);
  }
  return add_up(partial);
}

}  // namespace conet::recommend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
