// Counts the products of a catalogue that has no diagram.
#pragma once

#include <optional>
#include <string>

#include "catalogue/rules/formula.hpp"
#include "conet/feasibility.hpp"
#include "conet/monitor.hpp"

namespace conet {

/// The number of distinct products over the first `visible` attributes, in decimal. Absent if
/// counting takes more than `memory_bytes`, or work in proportion to that.
std::optional<std::string> count_models(const Formula& formula, const Schema& schema,
                                        const ValueSet& domains, std::size_t visible,
                                        std::size_t memory_bytes, const Monitor& monitor);

}  // namespace conet
