#include "codec/entropy/context_slots.hpp"

#include <algorithm>

namespace conet::codec {

ContextSlots::ContextSlots(std::span<const std::uint64_t> key_counts, std::size_t stride,
                           std::size_t length)
    : stride_(stride) {
  const std::size_t direct_keys = std::clamp<std::size_t>(16 * length, stride, 1 << 17) / stride;
  const auto hashed = std::count_if(key_counts.begin(), key_counts.end(),
                                    [&](std::uint64_t keys) { return keys > direct_keys; });
  hashed_places_ = std::min<std::size_t>(hashed * 4 * (length + 2048), 1 << 21);
  std::size_t size = hashed_places_ + stride;
  for (std::size_t context = 0; context < key_counts.size(); ++context) {
    if (key_counts[context] > direct_keys) continue;
    starts_[context] = size;
    size += key_counts[context] * stride;
  }
  slots_.resize(size + 16);
}

}  // namespace conet::codec
