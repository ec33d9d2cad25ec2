// Code lengths, for the encoder's choices. They come from basic arithmetic alone, so every machine
// makes the same choices.
#pragma once

#include <bit>
#include <cstdint>

namespace conet::codec {

/// Within 0.00002 of log₂.
inline double quick_log2(double number) {
  constexpr std::uint64_t fraction_bits = (std::uint64_t{1} << 52) - 1;
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const double halved = std::bit_cast<double>((bits & fraction_bits) | std::uint64_t{1023} << 52);
  const double ratio = (halved - 1) / (halved + 1);
  const double square = ratio * ratio;
  const double series = 1 + square * (1 / 3.0 + square * (1 / 5.0 + square * (1 / 6.4)));
  return static_cast<int>(bits >> 52) - 1023 + 2.8853900817779268 * ratio * series;
}

/// Takes a range coder's place, and only adds up what it would write.
class BitCounter {
 public:
  bool code(bool bit, std::uint32_t one) {
    chance_ *= (bit ? one : 65'536 - one) * 0x1p-16;
    if (chance_ < 0x1p-512) {
      chance_ *= 0x1p512;
      whole_bits_ += 512;
    }
    return bit;
  }
  [[nodiscard]] double bits() const { return whole_bits_ - quick_log2(chance_); }

 private:
  double chance_ = 1;
  double whole_bits_ = 0;
};

}  // namespace conet::codec
