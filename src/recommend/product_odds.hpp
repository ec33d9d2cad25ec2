// How likely whole products are, given some choices: the customer either ends like one of the
// nearest past products, or orders something new, as the mixtures predict.
#pragma once

#include "recommend/predictor.hpp"

namespace conet::recommend {

/// A binary logarithm, since the chances of wide products underflow.
using LogWeight = double;
inline constexpr LogWeight no_weight = -1e300;

/// Working memory.
class ProductOdds {
 public:
  ProductOdds(const RecommenderParts& parts, Predictor& predictor);

  /// Sets the choices that the other calls are about.
  void anchor(RowView choices);
  /// The nearest stored products.
  [[nodiscard]] const Voters& voters() const { return voters_; }
  /// Whether they have every one of the choices.
  [[nodiscard]] bool is_exact() const { return is_exact_; }
  /// False if the customer will hardly end like any of them. They then have no weight: on a wide
  /// table, even a remote chance of a copy would outweigh every new product.
  [[nodiscard]] bool voters_matter() const { return per_repeat_ != no_weight; }
  /// Gives a voter no more weight, as when it cannot be built.
  void dismiss(std::size_t product);

  /// Of all the products that have the values of `row`, which must keep the choices.
  [[nodiscard]] LogWeight weight(RowView row);
  /// The same, and quicker, for the row of an exact voter.
  [[nodiscard]] LogWeight voter_weight(std::size_t product, RowView row);
  /// Whether the likeliest new product could be heavier than this, by a rough estimate.
  [[nodiscard]] bool new_may_beat(LogWeight weight);

 private:
  [[nodiscard]] LogWeight with_repeats(LogWeight as_new, Tally tally) const;

  const RecommenderParts* parts_;
  Predictor* predictor_;
  LogWeight new_orders_;
  Row choices_;
  Voters voters_;
  ProductSet agreeing_;
  bool is_exact_ = false;
  LogWeight per_repeat_ = 0;
};

/// The binary logarithm of the chance that an order has all the values of `row`.
LogWeight log_chance(const RecommenderParts& parts, Predictor& predictor, RowView row);

}  // namespace conet::recommend
