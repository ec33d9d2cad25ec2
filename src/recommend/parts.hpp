#pragma once

#include "recommend/blend.hpp"
#include "recommend/mixture.hpp"
#include "recommend/product_index.hpp"
#include "recommend/related.hpp"

namespace conet {
namespace recommend {

/// How customers divide between past products and new ones. A product's weight is its orders less
/// the discount, plus `new_orders` times its chance under the mixtures.
struct Novelty {
  [[nodiscard]] float repeat_weight(Tally tally) const {
    return static_cast<float>(tally.orders) - discount * static_cast<float>(tally.products);
  }
  /// Where no past product has all the choices: the odds that the open attributes end as in one of
  /// the nearest. They halve with each further choice that those lack.
  [[nodiscard]] float copy_odds_at(std::size_t distance) const {
    return copy_odds * power_of_two(1 - static_cast<float>(distance));
  }

  float discount = 0.5F;
  float new_orders = 1;
  float copy_odds = 1;
};

}  // namespace recommend

struct RecommenderParts {
  SchemaPtr schema;
  recommend::ValueNumbering numbering;
  /// The products are in order of weight, heaviest first.
  recommend::ProductIndex index;
  /// Whether they are only a sample of a longer history.
  bool is_sample;
  recommend::Related related;
  recommend::Mixture mixture;
  recommend::Blend blend;
  recommend::Novelty novelty;
};

}  // namespace conet
