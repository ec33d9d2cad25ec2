// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "code_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include <algorithm>

#include "code_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace conet::python::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Cells go through buffers of bytes in steps of this many. It is a multiple of every vector.
constexpr std::size_t step = 256;

template <typename From, typename To>
HWY_INLINE void convert(const From* HWY_RESTRICT from, To* HWY_RESTRICT to) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): -1 must stay -1 at every width.
  for (std::size_t index = 0; index < step; ++index) to[index] = static_cast<To>(from[index]);
}

HWY_INLINE void look_up(const std::int8_t* codes, [[maybe_unused]] const std::uint8_t* validity,
                        const CodeMap& map, std::int8_t* targets) {
#if HWY_TARGET == HWY_SCALAR
  const CodeRun run{codes, validity, 0, step, 1, true};
  for (std::size_t index = 0; index < step; ++index) {
    targets[index] = static_cast<std::int8_t>(map(code_at(run, index)));
  }
#else
  // A shuffle looks up 16 entries, so the high half of a code picks among shuffles.
  const hn::CappedTag<std::int8_t, 64> bytes;
  const auto other = hn::Set(bytes, static_cast<std::int8_t>(map.other));
  const std::size_t entries = map.targets.size();
  for (std::size_t at = 0; at < step; at += hn::Lanes(bytes)) {
    const auto code = hn::LoadU(bytes, codes + at);
    const auto low = hn::And(code, hn::Set(bytes, 15));
    const auto high = hn::Xor(code, low);
    auto target = other;
    for (std::size_t first = 0; first < entries; first += 16) {
      const auto found = hn::TableLookupBytes(hn::LoadDup128(bytes, &map.bytes[first]), low);
      const auto is_here = hn::Eq(high, hn::Set(bytes, static_cast<std::int8_t>(first)));
      target = hn::IfThenElse(is_here, found, target);
    }
    if (validity != nullptr) {
      target = hn::IfThenElse(hn::LoadMaskBits(bytes, validity + at / 8), target, other);
    }
    hn::StoreU(target, bytes, targets + at);
  }
#endif
}

template <typename From, typename To>
void map_steps(const From* from, const std::uint8_t* validity, std::size_t count,
               const CodeMap& map, To* to) {
  alignas(64) std::array<std::int8_t, step> bytes;
  for (std::size_t at = 0; at < count; at += step) {
    convert(from + at, bytes.data());
    look_up(bytes.data(), validity == nullptr ? nullptr : validity + at / 8, map, bytes.data());
    convert(bytes.data(), to + at);
  }
}

}  // namespace

// Both do whole steps only, and return how many cells that was.

std::size_t read_steps(const CodeRun& run, std::size_t first, const CodeMap& map,
                       std::span<ValueId> values) {
  const std::size_t count = values.size() / step * step;
  const std::size_t start = run.offset + first;
  const std::uint8_t* validity = run.validity == nullptr ? nullptr : run.validity + start / 8;
  with_code_type(run.width, [&]<typename Code>(Code /*zero*/) {
    map_steps(static_cast<const Code*>(run.codes) + start, validity, count, map, values.data());
  });
  return count;
}

std::size_t write_steps(std::span<const ValueId> values, const CodeMap& map, void* codes,
                        std::size_t width) {
  const std::size_t count = values.size() / step * step;
  with_code_type(width, [&]<typename Code>(Code /*zero*/) {
    map_steps(values.data(), nullptr, count, map, static_cast<Code*>(codes));
  });
  return count;
}

}  // namespace conet::python::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conet::python {

HWY_EXPORT(read_steps);
HWY_EXPORT(write_steps);

CodeMap::CodeMap(std::vector<std::int32_t> targets_by_code, std::int32_t other_target)
    : targets(std::move(targets_by_code)), other(other_target) {
  const auto fits = [](std::int32_t target) { return target <= INT8_MAX; };
  is_small = targets.size() <= bytes.size() && fits(other) &&
             std::all_of(targets.begin(), targets.end(), fits);
  for (std::size_t code = 0; code < bytes.size() && is_small; ++code) {
    bytes[code] = static_cast<std::int8_t>((*this)(code));
  }
}

std::uint64_t code_at(const CodeRun& run, std::size_t index) {
  if (!run.is_valid(index)) return UINT64_MAX;
  return with_code_type(run.width, [&]<typename Code>(Code /*zero*/) {
    const Code code = static_cast<const Code*>(run.codes)[run.offset + index];
    return run.is_signed && code < 0 ? UINT64_MAX
                                     : std::uint64_t{static_cast<std::make_unsigned_t<Code>>(code)};
  });
}

void read_codes(const CodeRun& run, std::size_t first, const CodeMap& map,
                std::span<ValueId> values) {
  std::size_t done = 0;
  const auto read_plainly = [&](std::size_t end) {
    for (; done < end; ++done) values[done] = static_cast<ValueId>(map(code_at(run, first + done)));
  };
  if (map.is_small) {
    // Vectors read the bitmap by whole bytes.
    if (run.validity != nullptr) read_plainly(std::min(-(run.offset + first) % 8, values.size()));
    done += HWY_DYNAMIC_DISPATCH(read_steps)(run, first + done, map, values.subspan(done));
  }
  read_plainly(values.size());
}

void write_codes(std::span<const ValueId> values, const CodeMap& map, void* codes,
                 std::size_t width) {
  const std::size_t done =
      map.is_small ? HWY_DYNAMIC_DISPATCH(write_steps)(values, map, codes, width) : 0;
  with_code_type(width, [&]<typename Code>(Code /*zero*/) {
    for (std::size_t index = done; index < values.size(); ++index) {
      static_cast<Code*>(codes)[index] = static_cast<Code>(map(values[index]));
    }
  });
}

}  // namespace conet::python
#endif
