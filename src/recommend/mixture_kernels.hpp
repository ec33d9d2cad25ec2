// SIMD loops over the components of mixtures. Rows are aligned, and their `width` is a multiple of
// component_block. Sums are taken in one fixed order, so every SIMD target gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace conet::recommend {

inline constexpr std::size_t component_block = 16;

/// −log2 of a probability, in whole units so that sums do not depend on their order.
using Cost = std::uint16_t;
inline constexpr float cost_units_per_bit = 2048;

/// out += factor × row
void add_scaled(const float* row, float factor, std::size_t width, float* out);

/// From one attribute's counts, a row per value, to each component's probabilities and their
/// binary logarithms. `pseudo_counts` has one entry per value. `probabilities` may be `counts`.
void estimate_values(const float* counts, std::span<const float> pseudo_counts, std::size_t width,
                     float* probabilities, float* logs);
void logs_to_costs(const float* logs, std::size_t count, Cost* out);

/// Rows of values, each as a list of value numbers.
struct SparseRows {
  std::span<const float> weights;
  /// One more than there are rows.
  const std::uint32_t* starts;
  const std::uint32_t* values;
};

/// The expectation step. A component's log-likelihood for a row is `base` plus the rows of `gains`
/// for its values. The row's weight is shared out accordingly, into `sizes` and those of `counts`.
void share_out_rows(const SparseRows& rows, const float* base, const float* gains,
                    std::size_t width, float* sizes, float* counts);

void sum_costs(std::span<const Cost* const> rows, std::size_t width, std::int32_t* sums);
void adjust_costs(const Cost* row, bool add, std::size_t width, std::int32_t* sums);

inline constexpr std::size_t max_mixtures = 64;

/// Writes weights in proportion to 2^(log_priors − sharpness × costs), which sum to 1 / `mixtures`
/// in each stretch of `components`. Returns log2 of the sum of those powers in the last stretch.
float weigh_components(const float* log_priors, const std::int32_t* costs, float sharpness,
                       std::size_t mixtures, std::size_t components, float* weights);

/// out[r] = table[r] · weights
void weigh_rows(const float* table, std::size_t rows, const float* weights, std::size_t width,
                float* out);

}  // namespace conet::recommend
