#include "plan/parts_list.hpp"

#include <map>

#include "base/fail.hpp"
#include "conet/text.hpp"
#include "table/cells/numbers.hpp"

namespace conet {

PartsTable::PartsTable(const TableSource& table) {
  using namespace reading;
  if (table.source == nullptr) return;
  CsvOptions options = table.csv;
  options.expected_names = {"part", "quantity", "when"};
  CsvReader reader(*table.source, options);
  std::vector<std::size_t> columns;
  columns.reserve(options.expected_names.size());
  for (const std::string& name : options.expected_names)
    columns.push_back(at_place([&] { return reader.name(); },
                               [&] { return require_column(reader.header(), name); }));
  std::map<std::string, std::size_t> positions;
  NumberColumn notation(options.decimal);
  std::vector<NumberReadings> numbers;
  for (CsvChunk chunk; reader.read(chunk);) {
    for (std::size_t row = 0; row < chunk.rows(); ++row) {
      const auto cell = [&](std::size_t column) {
        return clean_cell(chunk.cell(row, columns[column]));
      };
      const std::string place = fmt::format("{}:{}", reader.name(), chunk.lines[row]);
      if (cell(0).empty() || cell(1).empty()) fail("{}: a row needs a part and a quantity", place);
      const auto [entry, is_new] = positions.try_emplace(cell(0), names.size());
      if (is_new) names.push_back(cell(0));
      lines.push_back({entry->second, cell(1), cell(2), place});
      notation.see(numbers.emplace_back(read_number(cell(1), chunk.is_number(row, columns[1]))));
    }
  }
  // A plain quantity is written as its spreadsheet does, and any other as a rule's sum.
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!numbers[index].is_number() || !numbers[index].unit.empty()) continue;
    Line& line = lines[index];
    line.quantity =
        number_text(notation.value_of(numbers[index], line.place + ": " + quote(line.quantity)));
  }
}

PartsList::PartsList(const PartsTable& table, const Model& model, const std::string& on)
    : parts_(table.names.size()), rules_(model, model.shared_schema(), on) {
  for (const PartsTable::Line& line : table.lines) {
    at_place(
        [&] { return line.place; },
        [&] {
          lines_.push_back({line.part, rules_.parse_sum(line.quantity), rules_.parse(line.when)});
          for (const auto& scope : {rules_.gates.scope(lines_.back().quantity),
                                    rules_.gates.scope(lines_.back().when)}) {
            if (!scope.empty() && scope.back() >= model.visible_schema()->size())
              fail("no order has {}, so it has no forecast",
                   quote(model.schema().name(scope.back())));
          }
        });
  }
}

std::vector<double> PartsList::needs(RowView product) const {
  std::vector<double> quantities(parts_);
  for (const auto& [part, quantity, when] : lines_) {
    if (rules_.gates.holds(when, product))
      quantities[part] += Decimal{rules_.gates.value_of(quantity, product)}.to_double();
  }
  return quantities;
}

}  // namespace conet
