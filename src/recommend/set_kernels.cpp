#include "recommend/set_kernels.hpp"

#include <array>

// This target has a population count for whole vectors.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recommend/set_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace conet::recommend::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Word, block_words>;
using Bits = hn::Vec<Tag>;
constexpr Tag tag;

HWY_INLINE Bits load(Holders value, std::size_t word) {
  return hn::And(hn::Load(tag, value.low + word), hn::Load(tag, value.high + word));
}

HWY_INLINE std::uint32_t total(Bits counts) {
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(tag, counts)));
}

/// A full adder: adds two bits to `sum` and returns the carry.
HWY_INLINE Bits add_pair(Bits& sum, Bits left, Bits right) {
  const Bits differ = hn::Xor(left, right);
  const Bits carry = hn::Or(hn::And(differ, sum), hn::AndNot(differ, left));
  sum = hn::Xor(sum, differ);
  return carry;
}

// Harley and Seal's tree of adders: eight inputs cost seven of them and one rippling carry.
void count_matches(std::span<const Holders> values, const Counters& counters) {
  const auto [planes, words, depth] = counters;
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    Bits ones = hn::Zero(tag);
    Bits twos = ones;
    Bits fours = ones;
    for (std::size_t bit = 3; bit < depth; ++bit) hn::Store(ones, tag, planes + bit * words + word);
    for (std::size_t first = 0; first < values.size(); first += holders_per_step) {
      const Holders* next = values.data() + first;
      const Bits a = add_pair(ones, load(next[0], word), load(next[1], word));
      const Bits b = add_pair(ones, load(next[2], word), load(next[3], word));
      const Bits c = add_pair(ones, load(next[4], word), load(next[5], word));
      const Bits d = add_pair(ones, load(next[6], word), load(next[7], word));
      const Bits ab = add_pair(twos, a, b);
      const Bits cd = add_pair(twos, c, d);
      Bits carry = add_pair(fours, ab, cd);
      for (std::size_t bit = 3; (std::size_t{1} << bit) <= first + holders_per_step; ++bit) {
        if (bit == depth) break;
        Word* place = planes + bit * words + word;
        const Bits old = hn::Load(tag, place);
        hn::Store(hn::Xor(old, carry), tag, place);
        carry = hn::And(old, carry);
      }
    }
    hn::Store(ones, tag, planes + word);
    hn::Store(twos, tag, planes + words + word);
    hn::Store(fours, tag, planes + 2 * words + word);
  }
}

void adjust_matches(Holders value, bool add, const Counters& counters) {
  const auto [planes, words, depth] = counters;
  // A carry moves on past ones, and a borrow past zeros.
  const Bits flip = hn::Set(tag, add ? Word{0} : ~Word{0});
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    Bits carry = load(value, word);
    for (std::size_t bit = 0; bit < depth; ++bit) {
      Word* place = planes + bit * words + word;
      const Bits old = hn::Load(tag, place);
      hn::Store(hn::Xor(old, carry), tag, place);
      carry = hn::And(hn::Xor(old, flip), carry);
    }
  }
}

std::uint32_t select_holders(Holders value, const Word* among, std::size_t words, Word* out) {
  Bits counts = hn::Zero(tag);
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    const Bits kept = hn::And(load(value, word), hn::Load(tag, among + word));
    hn::Store(kept, tag, out + word);
    counts = hn::Add(counts, hn::PopulationCount(kept));
  }
  return total(counts);
}

std::uint32_t select_matches(const Counters& counters, std::size_t matches, const Word* among,
                             Word* out) {
  const auto [planes, words, depth] = counters;
  Bits counts = hn::Zero(tag);
  std::array<Word, 16> wanted;
  for (std::size_t bit = 0; bit < depth; ++bit) wanted[bit] = Word{0} - ((matches >> bit) & 1);
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    Bits kept = hn::Load(tag, among + word);
    for (std::size_t bit = 0; bit < depth; ++bit) {
      const Bits plane = hn::Load(tag, planes + bit * words + word);
      kept = hn::AndNot(hn::Xor(plane, hn::Set(tag, wanted[bit])), kept);
    }
    hn::Store(kept, tag, out + word);
    counts = hn::Add(counts, hn::PopulationCount(kept));
  }
  return total(counts);
}

HWY_INLINE Bits count_common(Holders value, const Word* set, const Word* other, std::size_t words) {
  Bits counts = hn::Zero(tag);
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    const Bits both = hn::And(hn::Load(tag, set + word), hn::Load(tag, other + word));
    counts = hn::Add(counts, hn::PopulationCount(hn::And(both, load(value, word))));
  }
  return counts;
}

std::size_t most_matches(const Counters& counters, const Word* among, Word* scratch) {
  std::size_t most = 0;
  for (std::size_t bit = counters.depth; bit-- > 0;) {
    const Word* plane = counters.planes + bit * counters.words;
    if (total(count_common({plane, plane}, among, among, counters.words)) == 0) continue;
    HWY_NAMESPACE::select_holders({plane, plane}, among, counters.words, scratch);
    among = scratch;
    most |= std::size_t{1} << bit;
  }
  return most;
}

void tally_holders(std::span<const Holders> values, const Word* set, std::size_t words,
                   std::span<const RepeatPlane> repeats, Tally* out) {
  for (const Holders value : values) {
    Bits repeated = hn::Zero(tag);
    for (std::size_t bit = repeats.size(); bit-- > 0;) {
      const Bits counts = count_common(value, set, repeats[bit].set, repeats[bit].words);
      repeated = hn::Add(hn::Add(repeated, repeated), counts);
    }
    const Bits both = hn::Add(hn::ShiftLeft<32>(repeated), count_common(value, set, set, words));
    const Word sum = hn::GetLane(hn::SumOfLanes(tag, both));
    const auto products = static_cast<std::uint32_t>(sum);
    *out++ = {products, products + static_cast<std::uint32_t>(sum >> 32)};
  }
}

}  // namespace conet::recommend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conet::recommend {

HWY_EXPORT(count_matches);
HWY_EXPORT(adjust_matches);
HWY_EXPORT(most_matches);
HWY_EXPORT(select_matches);
HWY_EXPORT(select_holders);
HWY_EXPORT(tally_holders);

void count_matches(std::span<const Holders> values, const Counters& counters) {
  HWY_DYNAMIC_DISPATCH(count_matches)(values, counters);
}

void adjust_matches(Holders value, bool add, const Counters& counters) {
  HWY_DYNAMIC_DISPATCH(adjust_matches)(value, add, counters);
}

std::size_t most_matches(const Counters& counters, const Word* among, Word* scratch) {
  return HWY_DYNAMIC_DISPATCH(most_matches)(counters, among, scratch);
}

std::uint32_t select_matches(const Counters& counters, std::size_t matches, const Word* among,
                             Word* out) {
  return HWY_DYNAMIC_DISPATCH(select_matches)(counters, matches, among, out);
}

std::uint32_t select_holders(Holders value, const Word* among, std::size_t words, Word* out) {
  return HWY_DYNAMIC_DISPATCH(select_holders)(value, among, words, out);
}

void tally_holders(std::span<const Holders> values, const Word* set, std::size_t words,
                   std::span<const RepeatPlane> repeats, Tally* out) {
  HWY_DYNAMIC_DISPATCH(tally_holders)(values, set, words, repeats, out);
}

}  // namespace conet::recommend
#endif
