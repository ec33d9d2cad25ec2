// Several mixtures of separable nets, averaged. A component is a kind of customer, who picks each
// attribute's value independently of the others.
#pragma once

#include <span>
#include <vector>

#include "recommend/arithmetic.hpp"
#include "recommend/mixture_kernels.hpp"
#include "recommend/value_numbering.hpp"

namespace conet::recommend {

/// What the model file holds of the mixtures.
struct MixtureCounts {
  /// A count is kept as the nearest whole number to this times its square root. Most become zero,
  /// and the rest lose less than their own sampling error.
  static constexpr float root_scale = 3;

  [[nodiscard]] std::size_t width() const { return mixtures * components; }

  std::size_t mixtures = 0;
  /// Of each mixture: a multiple of component_block.
  std::size_t components = 0;
  /// roots[value × width() + mixture × components + component]
  std::vector<std::uint32_t> roots;
  /// How many orders with the overall shares of values each component is taken to have seen.
  float smoothing = 1;
  /// The power to which a component's likelihood is raised. Below one, it makes up for choices that
  /// say the same thing.
  float sharpness = 1;
};

/// How many components, over all mixtures, a recommender may have for these attributes.
std::size_t component_limit(const ValueNumbering& numbering);

class Mixture {
 public:
  Mixture() = default;
  Mixture(const ValueNumbering& numbering, MixtureCounts counts);

  [[nodiscard]] const MixtureCounts& counts() const { return counts_; }
  void set_sharpness(float sharpness) { counts_.sharpness = sharpness; }

 private:
  friend class Posterior;
  [[nodiscard]] const Cost* costs(Choice choice) const {
    return costs_.data() + numbering_.number(choice) * counts_.width();
  }
  void estimate(AttributeId attribute, AlignedVector<float>& counts, AlignedVector<float>& logs);

  ValueNumbering numbering_;
  MixtureCounts counts_;
  AlignedVector<float> log_priors_;
  /// A row per value.
  AlignedVector<float> probabilities_;
  AlignedVector<Cost> costs_;
  /// A row per attribute: the cost of each component's likeliest value.
  AlignedVector<Cost> least_costs_;
};

/// Working memory: how well each component explains a set of choices.
class Posterior {
 public:
  explicit Posterior(const Mixture& mixture);

  void reset(std::span<const Choice> choices);
  void adjust(Choice choice, bool add);
  /// The probability of each value of an attribute that is not among the choices.
  void predict(AttributeId attribute, float* out);

  // These two ignore the choices. To them, a value that the history lacks is open.

  /// The binary logarithm of the chance of all the values of `row`.
  [[nodiscard]] double log_chance(RowView row);
  /// The same for the likeliest product with those values, had each mixture only its best
  /// component.
  [[nodiscard]] double log_peak_chance(RowView row);

 private:
  const Mixture* mixture_;
  std::vector<const Cost*> rows_;
  AlignedVector<std::int32_t> costs_;
  AlignedVector<float> weights_;
  bool has_weights_ = false;
  AlignedVector<std::int32_t> other_costs_;
  AlignedVector<float> other_weights_;
};

}  // namespace conet::recommend
