// SIMD loops over sets of stored products. A set has one bit per product, in whole aligned blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace conet::recommend {

using Word = std::uint64_t;
inline constexpr std::size_t block_words = 8;
inline constexpr std::size_t block_products = 64 * block_words;

/// The products that have some value: those in both sets. Two sets, one for each digit of its id,
/// let an attribute of d values make do with 2√d of them.
struct Holders {
  const Word* low;
  const Word* high;
};

/// A small number for each product. Bit b of the numbers is the set at planes + b × words.
struct Counters {
  Word* planes;
  std::size_t words;
  /// From 3 to 16.
  std::size_t depth;
};

/// Each product's orders but one, as sets of its bits, lowest first. Best sellers come first in the
/// index, so the higher planes end early.
struct RepeatPlane {
  const Word* set;
  std::size_t words;
};

struct Tally {
  std::uint32_t products = 0;
  std::uint32_t orders = 0;
  bool operator==(const Tally&) const = default;
};

inline constexpr std::size_t holders_per_step = 8;

/// Sets each counter to how many of `values` its product has. Their number must be a multiple of
/// holders_per_step.
void count_matches(std::span<const Holders> values, const Counters& counters);
/// Adds one to the counters of the holders, or takes one away.
void adjust_matches(Holders value, bool add, const Counters& counters);
/// The highest counter among the products of a set that is not empty.
std::size_t most_matches(const Counters& counters, const Word* among, Word* scratch);

// These two write a subset of `among`, and return its size.
std::uint32_t select_matches(const Counters& counters, std::size_t matches, const Word* among,
                             Word* out);
std::uint32_t select_holders(Holders value, const Word* among, std::size_t words, Word* out);

/// Tallies the holders of each value within `set`. Without `repeats`, a product is one order.
void tally_holders(std::span<const Holders> values, const Word* set, std::size_t words,
                   std::span<const RepeatPlane> repeats, Tally* out);

}  // namespace conet::recommend
