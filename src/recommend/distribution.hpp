// The model as one distribution over products: a mixture of the net that `show` prints and, where
// held-out orders showed a gain, further nets, separable nets and best sellers.
//
// Invariants: the parts' weights add up to 1, and the shown net gives every product a positive
// probability. Once the shown net has been edited, it is the only part.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "conet/recommender.hpp"
#include "recommend/parts/best_sellers.hpp"
#include "recommend/parts/separable_nets.hpp"
#include "recommend/parts/share_net.hpp"
#include "recommend/periods.hpp"

namespace conet::recommend {

/// What was learnt besides the shown net, as the model file holds it.
struct Learnt {
  struct Net {
    double weight;
    /// By attribute. Each test has two sides, of which one is negated.
    std::vector<RuleTree> trees;
  };

  /// By attribute: a checksum of each learnt rule's conditions and best value. Any other rule of
  /// the shown net was written by hand.
  std::vector<std::vector<std::uint32_t>> rule_checksums;
  /// Of the whole shown net with its counts. Once that differs, the net answers alone.
  std::uint32_t net_checksum = 0;
  double shown_weight = 1;
  std::vector<Net> further_nets;
  double classes_weight = 0;
  ClassCounts classes;
  double best_sellers_weight = 0;
  /// In order of their probability under the whole distribution.
  SoldProducts best_sellers;
  /// How many of those are likelier than any product that is not listed.
  std::size_t unbeaten = 0;
  double orders = 0;
  /// Oldest first. None for a history without dates.
  std::vector<Period> periods;
};

/// Marks the net's rules as learnt, and not written by hand.
void record_rules(const CoNet& net, Learnt& learnt);

struct Distribution {
  struct WeightedPart {
    double log_weight;
    std::unique_ptr<const Part> part;
  };

  Distribution(CoNet shown, Learnt learnt_parts);
  static const Distribution& of(const Recommender& recommender) {
    return *recommender.distribution_;
  }
  static Recommender share(Distribution distribution) {
    return Recommender(std::make_shared<const Distribution>(std::move(distribution)));
  }
  /// The same products in another order.
  void reorder_best_sellers(SoldProducts products);

  [[nodiscard]] const Schema& schema() const { return net.schema(); }
  [[nodiscard]] const ShareNet& shown() const {
    return static_cast<const ShareNet&>(*parts[0].part);
  }

  CoNet net;
  Learnt learnt;
  bool is_edited;
  HandWritten by_hand;
  /// The shown net comes first.
  std::vector<WeightedPart> parts;
  /// The last of the parts, or null.
  const BestSellers* best_sellers = nullptr;
  /// The history's values make so few products that questions are answered by listing them.
  bool is_small;
  std::vector<AttributeId> contexts;
};

}  // namespace conet::recommend
