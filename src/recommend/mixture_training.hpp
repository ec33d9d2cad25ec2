// Fitting mixtures of separable nets by expectation-maximisation.
#pragma once

#include "base/random.hpp"
#include "recommend/mixture.hpp"
#include "recommend/product_index.hpp"

namespace conet::recommend {

/// Products as lists of their values other than the commonest, which is all that a pass visits.
struct TrainingSet {
  TrainingSet(const ValueNumbering& numbering, const Products& products);

  /// For each attribute, as a value number.
  std::vector<std::uint32_t> commonest;
  /// Each value's share of its attribute.
  std::vector<float> shares;
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> values;
};

/// What each product counts for, given its orders.
std::vector<float> training_weights(std::span<const std::uint32_t> orders);

/// Fits one mixture. Its `weights` have an entry per product; zero leaves the product out.
class MixtureTrainer {
 public:
  MixtureTrainer(const ValueNumbering& numbering, const TrainingSet& set, std::size_t components);

  /// Starts each component near one product, drawn at random.
  void scatter(std::span<const float> weights, Random random);
  /// One pass over the products.
  void improve(std::span<const float> weights);
  /// The trainers must have the same number of components.
  static MixtureCounts gather(std::span<const MixtureTrainer> trainers);

 private:
  [[nodiscard]] float* row(AlignedVector<float>& table, std::size_t value) const {
    return table.data() + value * components_;
  }
  void count_commonest();

  const ValueNumbering* numbering_;
  const TrainingSet* set_;
  std::size_t components_;
  AlignedVector<float> sizes_;
  /// A row per value.
  AlignedVector<float> counts_;
  AlignedVector<float> gains_;
};

}  // namespace conet::recommend
