#pragma once

#include <span>

#include "learn/switches/structure.hpp"

namespace conet::learn {

/// The structure's tables as rules, with the counts of the rows in `index`. Rule tables are
/// pruned at `miss_bits`, and full tables get the entries that are best under equation 2.
CoNet write_net(const SchemaPtr& schema, const Structure& structure, const RowIndex& index,
                std::span<const double> miss_bits, WorkMeter& meter);

}  // namespace conet::learn
