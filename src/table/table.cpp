#include "conet/table.hpp"

#include <numeric>

namespace conet {

std::uint64_t Table::orders() const {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

Row Table::row(std::size_t index) const {
  Row values(columns.size());
  copy_row(index, values);
  return values;
}

void Table::copy_row(std::size_t index, RowSpan out) const {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    out[column] = columns[column][index];
  }
}

void Table::set_row(std::size_t index, RowView values) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    columns[column][index] = values[column];
  }
}

void Table::append(RowView values, std::uint64_t count) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    columns[column].push_back(values[column]);
  }
  counts.push_back(count);
}

}  // namespace conet
