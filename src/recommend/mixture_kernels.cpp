#include "recommend/mixture_kernels.hpp"

#include "recommend/arithmetic.hpp"

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recommend/mixture_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "recommend/vector_arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace conet::recommend::HWY_NAMESPACE {

constexpr hn::Rebind<Cost, FloatTag> narrow;

HWY_INLINE auto load_costs(const Cost* costs) {
  return hn::PromoteTo(ints, hn::Load(narrow, costs));
}

void add_scaled(const float* row, float factor, std::size_t width, float* out) {
  for (std::size_t i = 0; i < width; i += hn::Lanes(floats)) {
    hn::Store(hn::Add(load(out + i), hn::Mul(load(row + i), splat(factor))), floats, out + i);
  }
}

void estimate_values(const float* counts, std::span<const float> pseudo_counts, std::size_t width,
                     float* probabilities, float* logs) {
  for (std::size_t i = 0; i < width; i += hn::Lanes(floats)) {
    Floats total = splat(0);
    for (std::size_t value = 0, place = i; value < pseudo_counts.size(); ++value, place += width) {
      // Counts that were found by subtraction can fall just below zero.
      const Floats count =
          hn::Add(hn::Max(load(counts + place), splat(0)), splat(pseudo_counts[value]));
      hn::Store(count, floats, probabilities + place);
      total = hn::Add(total, count);
    }
    const Floats scale = hn::Div(splat(1), total);
    for (std::size_t value = 0, place = i; value < pseudo_counts.size(); ++value, place += width) {
      const Floats share = hn::Max(hn::Mul(load(probabilities + place), scale), splat(0x1p-31F));
      hn::Store(share, floats, probabilities + place);
      hn::Store(binary_logs(share), floats, logs + place);
    }
  }
}

void logs_to_costs(const float* logs, std::size_t count, Cost* out) {
  for (std::size_t i = 0; i < count; i += hn::Lanes(floats)) {
    const Floats units = hn::Sub(splat(0.5F), hn::Mul(load(logs + i), splat(cost_units_per_bit)));
    hn::Store(hn::DemoteTo(narrow, hn::ConvertTo(ints, units)), narrow, out + i);
  }
}

// A tile is several vectors of components, which gives the loop over rows enough to do.

template <std::size_t Vectors>
HWY_INLINE void sum_gains(const float* base, const float* gains,
                          std::span<const std::uint32_t> values, std::size_t width, float* out) {
  const std::size_t lanes = hn::Lanes(floats);
  Floats sums[Vectors];
  HWY_UNROLL(4) for (std::size_t v = 0; v < Vectors; ++v) sums[v] = load(base + v * lanes);
  for (const std::uint32_t value : values) {
    const float* row = gains + value * width;
    HWY_UNROLL(4)
    for (std::size_t v = 0; v < Vectors; ++v) sums[v] = hn::Add(sums[v], load(row + v * lanes));
  }
  HWY_UNROLL(4)
  for (std::size_t v = 0; v < Vectors; ++v) hn::Store(sums[v], floats, out + v * lanes);
}

template <std::size_t Vectors>
HWY_INLINE void add_tile(const float* shares, float* row) {
  const std::size_t lanes = hn::Lanes(floats);
  HWY_UNROLL(4) for (std::size_t v = 0; v < Vectors; ++v) {
    hn::Store(hn::Add(load(row + v * lanes), load(shares + v * lanes)), floats, row + v * lanes);
  }
}

template <std::size_t Vectors>
void share_out_in_tiles(const SparseRows& rows, const float* base, const float* gains,
                        std::size_t width, float* sizes, float* counts) {
  const std::size_t tile = Vectors * hn::Lanes(floats);
  AlignedVector<float> scratch(width);
  float* const shares = scratch.data();
  for (std::size_t row = 0; row < rows.weights.size(); ++row) {
    if (rows.weights[row] == 0) continue;
    const std::span values(rows.values + rows.starts[row], rows.values + rows.starts[row + 1]);
    for (std::size_t i = 0; i < width; i += tile) {
      sum_gains<Vectors>(base + i, gains + i, values, width, shares + i);
    }
    const float total = raise_below_top(shares, width, largest(shares, width));
    scale_row(shares, width, rows.weights[row] / total);
    for (std::size_t i = 0; i < width; i += tile) {
      add_tile<Vectors>(shares + i, sizes + i);
      for (const std::uint32_t value : values)
        add_tile<Vectors>(shares + i, counts + value * width + i);
    }
  }
}

void share_out_rows(const SparseRows& rows, const float* base, const float* gains,
                    std::size_t width, float* sizes, float* counts) {
  if (width % (4 * hn::Lanes(floats)) == 0) {
    share_out_in_tiles<4>(rows, base, gains, width, sizes, counts);
  } else {
    share_out_in_tiles<1>(rows, base, gains, width, sizes, counts);
  }
}

void sum_costs(std::span<const Cost* const> rows, std::size_t width, std::int32_t* sums) {
  const std::size_t lanes = hn::Lanes(floats);
  std::size_t i = 0;
  for (; i + 4 * lanes <= width; i += 4 * lanes) {
    auto a = hn::Zero(ints);
    auto b = a;
    auto c = a;
    auto d = a;
    for (const Cost* row : rows) {
      a = hn::Add(a, load_costs(row + i));
      b = hn::Add(b, load_costs(row + i + lanes));
      c = hn::Add(c, load_costs(row + i + 2 * lanes));
      d = hn::Add(d, load_costs(row + i + 3 * lanes));
    }
    hn::Store(a, ints, sums + i);
    hn::Store(b, ints, sums + i + lanes);
    hn::Store(c, ints, sums + i + 2 * lanes);
    hn::Store(d, ints, sums + i + 3 * lanes);
  }
  for (; i < width; i += lanes) {
    auto sum = hn::Zero(ints);
    for (const Cost* row : rows) sum = hn::Add(sum, load_costs(row + i));
    hn::Store(sum, ints, sums + i);
  }
}

void adjust_costs(const Cost* row, bool add, std::size_t width, std::int32_t* sums) {
  for (std::size_t i = 0; i < width; i += hn::Lanes(floats)) {
    const auto old = hn::Load(ints, sums + i);
    const auto cost = load_costs(row + i);
    hn::Store(add ? hn::Add(old, cost) : hn::Sub(old, cost), ints, sums + i);
  }
}

float weigh_components(const float* log_priors, const std::int32_t* costs, float sharpness,
                       std::size_t mixtures, std::size_t components, float* weights) {
  const Floats per_unit = splat(sharpness / cost_units_per_bit);
  for (std::size_t i = 0; i < mixtures * components; i += hn::Lanes(floats)) {
    const Floats bits = hn::Mul(hn::ConvertTo(floats, hn::Load(ints, costs + i)), per_unit);
    hn::Store(hn::Sub(load(log_priors + i), bits), floats, weights + i);
  }
  // Stage by stage, so that one mixture's work fills the waits of another.
  std::array<float, max_mixtures> tops;
  std::array<float, max_mixtures> totals;
  for (std::size_t m = 0; m < mixtures; ++m)
    tops[m] = largest(weights + m * components, components);
  for (std::size_t m = 0; m < mixtures; ++m) {
    totals[m] = raise_below_top(weights + m * components, components, tops[m]);
  }
  for (std::size_t m = 0; m < mixtures; ++m) {
    scale_row(weights + m * components, components, 1 / (totals[m] * static_cast<float>(mixtures)));
  }
  return tops[mixtures - 1] + binary_log(totals[mixtures - 1]);
}

void weigh_rows(const float* table, std::size_t rows, const float* weights, std::size_t width,
                float* out) {
  for (std::size_t row = 0; row < rows; ++row, table += width) {
    alignas(64) std::array<float, component_block> partial;
    for (std::size_t lane = 0; lane < component_block; lane += hn::Lanes(floats)) {
      Floats sum = splat(0);
      for (std::size_t i = lane; i < width; i += component_block) {
        sum = hn::Add(sum, hn::Mul(load(table + i), load(weights + i)));
      }
      hn::Store(sum, floats, partial.data() + lane);
    }
    out[row] = add_up(partial);
  }
}

}  // namespace conet::recommend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conet::recommend {

HWY_EXPORT(add_scaled);
HWY_EXPORT(estimate_values);
HWY_EXPORT(logs_to_costs);
HWY_EXPORT(share_out_rows);
HWY_EXPORT(sum_costs);
HWY_EXPORT(adjust_costs);
HWY_EXPORT(weigh_components);
HWY_EXPORT(weigh_rows);

void add_scaled(const float* row, float factor, std::size_t width, float* out) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(row, factor, width, out);
}

void estimate_values(const float* counts, std::span<const float> pseudo_counts, std::size_t width,
                     float* probabilities, float* logs) {
  HWY_DYNAMIC_DISPATCH(estimate_values)(counts, pseudo_counts, width, probabilities, logs);
}

void logs_to_costs(const float* logs, std::size_t count, Cost* out) {
  HWY_DYNAMIC_DISPATCH(logs_to_costs)(logs, count, out);
}

void share_out_rows(const SparseRows& rows, const float* base, const float* gains,
                    std::size_t width, float* sizes, float* counts) {
  HWY_DYNAMIC_DISPATCH(share_out_rows)(rows, base, gains, width, sizes, counts);
}

void sum_costs(std::span<const Cost* const> rows, std::size_t width, std::int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(sum_costs)(rows, width, sums);
}

void adjust_costs(const Cost* row, bool add, std::size_t width, std::int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(adjust_costs)(row, add, width, sums);
}

float weigh_components(const float* log_priors, const std::int32_t* costs, float sharpness,
                       std::size_t mixtures, std::size_t components, float* weights) {
  return HWY_DYNAMIC_DISPATCH(weigh_components)(log_priors, costs, sharpness, mixtures, components,
                                                weights);
}

void weigh_rows(const float* table, std::size_t rows, const float* weights, std::size_t width,
                float* out) {
  HWY_DYNAMIC_DISPATCH(weigh_rows)(table, rows, weights, width, out);
}

}  // namespace conet::recommend
#endif
