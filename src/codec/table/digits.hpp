// Reversible rewritings that turn a column of many numbers into one of few categories. They work on
// the digits as text, so they suit prices, dates and serial numbers in any spelling.
#pragma once

#include <optional>
#include <string>

#include "codec/text/string_list.hpp"

namespace conet::codec {

/// A string that differs from the one before only in its digits becomes their difference:
/// "A-09", "A-10", "B-1" become "=A-09", "+1", "=B-1".
StringList to_steps(const StringList& strings);

/// Throws an Error if a step is malformed, or the result would pass `most_bytes`.
StringList from_steps(const StringList& steps, std::size_t most_bytes);

/// Stands for a digit that is stored apart, without a model.
inline constexpr char wildcard = '\x05';

struct Rounded {
  StringList patterns;
  /// The digits that the wildcards stand for.
  std::string digits;
};

/// Keeps each number's first `kept` significant digits and its exponent: with 2, "0.04719e3"
/// becomes "0.047??e3". Nothing comes of strings that hold a wildcard already.
std::optional<Rounded> round_off(const StringList& strings, int kept);

std::size_t count_wildcards(std::string_view pattern);

/// Takes the digits that it needs from the front of `digits`, which must have enough.
void fill_wildcards(std::string& pattern, std::string_view& digits);

}  // namespace conet::codec
