#pragma once

#include <cstdint>
#include <random>
#include <utility>

namespace conet {

/// Seeded random numbers. The standard fixes its engines but not its distributions, so those are
/// written out here to give the same numbers everywhere.
class Random {
 public:
  /// Parallel tasks take one `stream` each, so that results do not depend on scheduling.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : engine_(seed * 0x9E3779B97F4A7C15ULL + stream * 0xD1B54A32D192ED03ULL) {}

  std::uint64_t next() { return engine_(); }
  /// In [0, bound).
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<unsigned __int128>(next()) * bound) >> 64);
  }
  /// In [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1.0p-53; }
  bool chance(double probability) { return unit() < probability; }

  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t size = items.size(); size > 1; --size) {
      std::swap(items[size - 1], items[below(size)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace conet
