// Rows of small integers, stored by column.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/schema.hpp"

namespace conet {

struct Table {
  explicit Table(SchemaPtr table_schema, std::size_t row_count = 0)
      : schema(std::move(table_schema)),
        columns(schema->size(), std::vector<ValueId>(row_count, open_value)),
        counts(row_count, 1) {}

  [[nodiscard]] std::size_t rows() const { return counts.size(); }
  /// The sum of the counts.
  [[nodiscard]] std::uint64_t orders() const;
  [[nodiscard]] Row row(std::size_t index) const;
  void copy_row(std::size_t index, RowSpan out) const;
  void set_row(std::size_t index, RowView values);
  void append(RowView values, std::uint64_t count = 1);

  SchemaPtr schema;
  /// columns[attribute][row]
  std::vector<std::vector<ValueId>> columns;
  /// How many orders each row stands for.
  std::vector<std::uint64_t> counts;
};

/// The distinct rows in lexicographic order, with their counts summed. The result does not depend
/// on the order of the rows, so nothing that is learnt from it does.
Table merge_rows(Table table);

}  // namespace conet
