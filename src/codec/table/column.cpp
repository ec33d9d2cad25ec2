#include "codec/table/column.hpp"

#include "codec/damage.hpp"
#include "codec/table/digits.hpp"

namespace conet::codec {

void restore_cells(Column& column, std::size_t most_bytes) {
  if (!column.form.steps && !column.form.rounded) return;
  // A step is at most two bytes longer than its cell.
  const std::size_t most_step_bytes = most_bytes + 2 * column.symbols.size();
  StringList cells;
  std::string cell;
  std::string_view digits = column.digits;
  for (const Symbol symbol : column.symbols.rows()) {
    cell = column.strings[symbol];
    if (column.form.rounded) fill_wildcards(cell, digits);
    expect_intact(cells.bytes() + cell.size() <= most_step_bytes);
    cells.push_back(cell);
  }
  column = {.strings = column.form.steps ? from_steps(cells, most_bytes) : std::move(cells)};
}

std::size_t count_digits(const Column& column, std::size_t most) {
  if (!column.form.rounded) return 0;
  std::vector<std::size_t> wildcards(column.strings.size());
  for (std::size_t value = 0; value < wildcards.size(); ++value) {
    wildcards[value] = count_wildcards(column.strings[value]);
  }
  std::size_t digits = 0;
  for (const Symbol symbol : column.symbols.rows()) digits += wildcards[symbol];
  expect_intact(digits <= most);
  return digits;
}

}  // namespace conet::codec
