// Tuning a recommender on held-out orders. Each fold has mixtures of its own, which have not seen
// the fold's orders. The vote needs no such split, since it can leave out one order at a time.
#pragma once

#include "conet/monitor.hpp"
#include "recommend/parts.hpp"

namespace conet::recommend {

class Validation {
 public:
  /// Draws the held-out orders, for up to five folds.
  Validation(const ProductIndex& index, std::size_t folds, std::uint64_t seed);

  /// True if the history is too short to spare any orders. Then nothing can be fitted.
  [[nodiscard]] bool is_empty() const { return held_out_.empty(); }
  /// Each product's orders without those of the fold.
  [[nodiscard]] std::vector<std::uint32_t> training_orders(std::size_t fold) const;

  // These take one entry per fold.

  /// The mixtures with the smoothing and the sharpness that predict best.
  [[nodiscard]] std::vector<Mixture> fit_mixtures(const ValueNumbering& numbering,
                                                  const std::vector<MixtureCounts>& counts) const;
  [[nodiscard]] Blend fit_blend(const RecommenderParts& parts, std::span<const Mixture> mixtures,
                                std::size_t questions, const Monitor& monitor) const;
  [[nodiscard]] Novelty fit_novelty(const RecommenderParts& parts,
                                    std::span<const Mixture> mixtures) const;

 private:
  /// A held-out order, part-way through being configured in a random order of attributes.
  struct Question {
    std::size_t number;
    std::uint32_t product;
    Row whole;
    Row known;
    Choice next;
  };

  /// How many batches hold about so many questions, or as many as are worth their time.
  [[nodiscard]] std::size_t batches_for(std::size_t questions) const;
  /// Visits the questions of a batch. They are all of the fold `batch % folds_`.
  template <typename Visit>
  void ask(std::size_t batch, const Visit& visit) const;
  [[nodiscard]] double log_likelihood(const ValueNumbering& numbering,
                                      std::span<const Mixture> mixtures) const;

  const ProductIndex* index_;
  std::size_t folds_;
  std::uint64_t seed_;
  /// Products; the folds take turns.
  std::vector<std::uint32_t> held_out_;
};

}  // namespace conet::recommend
