// How much say each expert has. That depends on the situation, such as how many past orders fit the
// choices, and is fitted to held-out orders.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace conet::recommend {

// The order of the experts and of the clues is part of the model file's format.

/// Each gives a probability to every value of an attribute.
enum Expert : std::uint8_t {
  /// The stored products that lack the fewest choices vote, by their orders or once each.
  nearest_orders,
  nearest_products,
  /// Those that lack one more.
  runners_up,
  /// Values just behind the leader among the nearest products. In a table that lists each product
  /// once, the one still to come is likelier to have those.
  laggards,
  /// The products that have the choices most related to the attribute.
  broad_context,
  narrow_context,
  mixtures,
  /// The mixtures' opinion times that of the contexts.
  consensus,
  expert_count
};

/// Numbers from zero up that describe a situation.
enum Clue : std::uint8_t {
  nearest_order_count,
  nearest_product_count,
  nearest_distance,
  leader_product_count,
  runner_up_count,
  broad_context_size,
  narrow_context_size,
  narrow_context_depth,
  choice_count,
  domain_size,
  /// How far the nearest orders and the mixtures disagree.
  discord,
  /// How much surer the narrow context is than the mixtures.
  context_lead,
  clue_count
};

using PerExpert = std::array<float, expert_count>;
using Clues = std::array<float, clue_count>;

inline float weigh(const PerExpert& opinions, const PerExpert& weights) {
  std::array<float, expert_count / 2> pairs;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = opinions[i] * weights[i] + opinions[i + pairs.size()] * weights[i + pairs.size()];
  }
  return (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
}

struct Situation {
  Clues clues{};
  /// From zero, for an expert without an opinion, to one.
  PerExpert speaks{};
};

/// An expert's say is in proportion to how much it speaks, times 2^(bias + Σ slope × log2(1 +
/// clue)).
struct Gate {
  PerExpert biases{};
  std::array<PerExpert, clue_count> slopes{};
  bool operator==(const Gate&) const = default;
};

struct Blend {
  /// They sum to one.
  [[nodiscard]] PerExpert weights(const Situation& situation) const;

  /// For when some past product has all the choices, and for when none does.
  std::array<Gate, 2> gates;
};

struct Trial {
  Situation situation;
  /// What each expert gave the value that the customer took.
  PerExpert chances;
};

/// What a history too short to spare any orders gets.
Blend default_blend();

/// Makes the trials likely, and stays near the default where few `orders` stand behind them.
Blend fit_blend(std::span<const Trial> trials, std::size_t orders, std::uint64_t seed);

}  // namespace conet::recommend
