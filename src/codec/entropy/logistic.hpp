// Probabilities and log-odds. The tables are built with integers only, so they are the same on
// every machine.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/entropy/range_coder.hpp"

namespace conet::codec {

/// Log-odds are in 256ths of a nat, from −max_logit to max_logit.
inline constexpr int max_logit = 2815;

inline constexpr auto squash_table = [] {
  constexpr std::uint64_t one = std::uint64_t{1} << 31;
  constexpr std::uint64_t decay = 2'139'111'403;  // exp(−1/256) · 2³¹
  std::array<std::uint16_t, 2 * max_logit + 1> table{};
  std::uint64_t odds_against = one;
  for (int logit = 0; logit <= max_logit; ++logit) {
    const std::uint64_t against = ((odds_against << 17) / (one + odds_against) + 1) / 2;
    table[max_logit - logit] = static_cast<std::uint16_t>(against);
    table[max_logit + logit] = static_cast<std::uint16_t>(65'536 - against);
    odds_against = odds_against * decay >> 31;
  }
  return table;
}();

inline constexpr auto stretch_table = [] {
  std::array<std::int16_t, 4096> table{};
  int index = 0;
  for (int step = 0; step < 4096; ++step) {
    while (squash_table[index] < step * 16 + 8) ++index;
    table[step] = static_cast<std::int16_t>(index - max_logit);
  }
  return table;
}();

inline Probability squash(std::int64_t logit) {
  return squash_table[std::clamp<std::int64_t>(logit, -max_logit, max_logit) + max_logit];
}

inline int stretch(Probability probability) {
  return stretch_table[probability >> 4];
}

}  // namespace conet::codec
