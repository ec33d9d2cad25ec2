// Holds out some orders for pruning, and makes the half-chosen copies.
#include "learn/rankings/examples.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"

namespace conet::learn {
namespace {

/// More would prune better, and leave less to grow the tree on.
constexpr double held_out_share = 0.1;
/// More copies make learning slower, and the completions hardly better.
constexpr double copies_per_order = 6;
/// These bound what copies add to the time, to about a second. Cells are copies times attributes.
constexpr double most_copies = 150'000;
constexpr double most_copied_cells = 1e7;

/// Rounds down or up at random, so that the mean is `number`.
double round_at_random(double number, Random& random) {
  return std::floor(number + random.unit());
}

/// Customers ask at every stage alike, but one who has chosen little asks about more attributes. So
/// the open share has a density that rises in a straight line.
std::vector<bool> draw_open_attributes(std::size_t attributes, Random& random) {
  const double share = std::sqrt(random.unit());
  std::vector<bool> open;
  while (open.size() < attributes) open.push_back(random.chance(share));
  return open;
}

}  // namespace

std::vector<Example> make_examples(const Table& history, std::uint64_t seed) {
  const std::size_t attributes = history.schema->size();
  const double rate = std::min(
      copies_per_order, std::min(most_copies, most_copied_cells / attributes) / history.orders());
  Random random(seed);
  std::vector<Example> examples;
  for (std::uint32_t row = 0; row < history.rows(); ++row) {
    const double orders = history.weights[row];
    const double held_out =
        std::min(orders, round_at_random(std::max(orders, 1.0) * held_out_share, random));
    for (const bool is_held_out : {false, true}) {
      const double weight = is_held_out ? held_out : orders - held_out;
      if (weight <= 0) continue;
      examples.push_back({row, weight, is_held_out, {}});
      for (auto copies = std::lround(round_at_random(weight * rate, random)); copies > 0;
           --copies) {
        examples.push_back({row, weight_of_copies / copies_per_order, is_held_out,
                            draw_open_attributes(attributes, random)});
      }
    }
  }
  return examples;
}

}  // namespace conet::learn
