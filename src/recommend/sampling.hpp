// Which orders a recommender keeps, and which it holds out to tune itself.
#pragma once

#include "base/random.hpp"
#include "conet/table.hpp"
#include "recommend/product_index.hpp"

namespace conet::recommend {

/// All of the history if it has at most `limit` products. Otherwise every quantity is divided by
/// one number and rounded up or down at random: best sellers stay, with a fair sample of the rest.
Products keep_products(const Table& history, std::size_t limit, Random random);

/// `wanted` different orders, one from each of as many equal stretches, as positions in `counts`.
template <typename Count>
std::vector<std::uint32_t> draw_orders(const std::vector<Count>& counts, std::uint64_t total,
                                       std::size_t wanted, Random random) {
  const auto start_of = [&](std::size_t stretch) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(total) * stretch / wanted);
  };
  std::vector<std::uint32_t> drawn;
  std::uint32_t position = 0;
  std::uint64_t passed = 0;
  for (std::size_t stretch = 0; stretch < wanted; ++stretch) {
    const std::uint64_t order =
        start_of(stretch) + random.below(start_of(stretch + 1) - start_of(stretch));
    while (passed + counts[position] <= order) passed += counts[position++];
    drawn.push_back(position);
  }
  return drawn;
}

}  // namespace conet::recommend
