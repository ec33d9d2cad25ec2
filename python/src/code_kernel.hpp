// From a frame's dictionary codes to value ids and back, fast enough to keep up with the sweep.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "conet/ids.hpp"

namespace conet::python {

/// A map from codes, in which -1 stands for a null and for open_value.
struct CodeMap {
  CodeMap() = default;
  CodeMap(std::vector<std::int32_t> targets_by_code, std::int32_t other_target);

  [[nodiscard]] std::int32_t operator()(std::uint64_t code) const {
    return code < targets.size() ? targets[code] : other;
  }

  std::vector<std::int32_t> targets;
  /// The target of a null, and of any code beyond `targets`.
  std::int32_t other = -1;
  /// Whether codes and targets fit signed bytes, so that vector shuffles can look them up.
  bool is_small = false;
  /// `targets` if it is small, padded with `other`.
  alignas(16) std::array<std::int8_t, 128> bytes{};
};

/// Consecutive codes in a frame's own memory. Negative ones are nulls.
struct CodeRun {
  [[nodiscard]] bool is_valid(std::size_t index) const {
    const std::size_t bit = offset + index;
    return validity == nullptr || ((validity[bit / 8] >> (bit % 8)) & 1) != 0;
  }

  const void* codes;
  /// Arrow's bitmap of the cells that are not null, or null if there is none.
  const std::uint8_t* validity;
  /// Where the run starts in both.
  std::size_t offset;
  std::size_t size;
  /// In bytes.
  std::size_t width;
  bool is_signed;
};

/// Calls `use` with a zero of the signed type that has `width` bytes.
template <typename Use>
decltype(auto) with_code_type(std::size_t width, const Use& use) {
  if (width == 1) return use(std::int8_t{});
  if (width == 2) return use(std::int16_t{});
  if (width == 4) return use(std::int32_t{});
  return use(std::int64_t{});
}

/// Far beyond every map for a null.
std::uint64_t code_at(const CodeRun& run, std::size_t index);

/// Maps the run's codes from `first` on into `values`.
void read_codes(const CodeRun& run, std::size_t first, const CodeMap& map,
                std::span<ValueId> values);
/// Maps `values` into signed codes of `width` bytes.
void write_codes(std::span<const ValueId> values, const CodeMap& map, void* codes,
                 std::size_t width);

}  // namespace conet::python
