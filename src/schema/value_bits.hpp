// Loops over whole columns of values, written so that they take many values in each step.
#pragma once

#include <cstdint>
#include <span>

#include "conet/ids.hpp"

namespace conet {

/// Transposes up to 64 values: bit i of planes[b] becomes bit b of values[i].
void split_into_planes(std::span<const ValueId> values, std::span<std::uint64_t> planes);

/// Sets rows[v] to those of the rows `among` whose bits in `planes` spell v.
void rows_by_value(std::span<const std::uint64_t> planes, std::uint64_t among,
                   std::span<std::uint64_t> rows);

}  // namespace conet
