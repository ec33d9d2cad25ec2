// Keeps the memory that learning needs within bounds, however many rows a history has.
#pragma once

#include "table/history/raw_table.hpp"

namespace conet::reading {

/// The most rows that are learnt from, for a table with so many columns.
std::size_t most_learnt_rows(std::size_t columns);

/// Moves the weight of rows that agree in `columns` to one of them. If more than `most_rows`
/// are left, it keeps an even sample of the orders in about so many rows, and returns true. Rows
/// that go get the weight zero. The rows' order makes no difference.
bool condense_rows(std::span<const RawColumn* const> columns, std::size_t most_rows,
                   std::vector<double>& weights);

}  // namespace conet::reading
