#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace conet::learn {

/// How many entries a RowIndex needs for these counts.
std::size_t index_entries(std::span<const std::uint64_t> counts);

/// The counts themselves if they fit in `entries`, or else those of an even sample that about does.
std::vector<std::uint64_t> thin_counts(std::span<const std::uint64_t> counts, std::size_t entries,
                                       std::uint64_t seed);

}  // namespace conet::learn
