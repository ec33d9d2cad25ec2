// Chooses each column's contexts by coding it on trial.
#pragma once

#include <span>
#include <vector>

#include "codec/search/effort.hpp"
#include "codec/table/features.hpp"

namespace conet::codec {

/// Whether a cell is nearer to the one above it than to one further away, beyond chance.
bool follows_row_above(const Column& column, std::span<const std::uint32_t> rows);

/// Completes the plans, which come with their rule trees only. The trials code `rows`. Returns the
/// price of those rows, in bits.
double choose_contexts(Sweep sweep, std::span<ColumnPlan> plans,
                       std::span<const std::uint32_t> rows, const Effort& effort,
                       const Monitor& monitor);

}  // namespace conet::codec
