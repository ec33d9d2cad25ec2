#include <algorithm>
#include <deque>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "model/batch_worker.hpp"
#include "table/columns.hpp"

namespace conet {
namespace {

/// How the input's columns map to attributes and to the output's columns.
struct Layout {
  Layout(const Model& model, const std::vector<std::string>& header, const StreamOptions& options)
      : schema(batch_schema(model, options.batch.task)),
        input_width(header.size()),
        attribute_at(header.size()) {
    const std::size_t visible = model.visible_schema()->size();
    const bool needs_all = options.batch.task == Task::encode;
    column_of = require_columns(header, *schema, needs_all ? visible : 0);
    for (const AttributeId attribute : schema->ids()) {
      if (column_of[attribute]) {
        attribute_at[*column_of[attribute]] = attribute;
      } else if (attribute < visible) {
        attribute_at.emplace_back(attribute);
      }
      cells.emplace_back();
      for (const std::string& value : schema->attributes()[attribute].values) {
        append_csv_cell(cells.back().emplace_back(), value, options.formulas);
      }
    }
  }

  SchemaPtr schema;
  std::size_t input_width;
  std::vector<std::optional<std::size_t>> column_of;
  /// By output column; absent for one that passes through.
  std::vector<std::optional<AttributeId>> attribute_at;
  /// Each value as it is written.
  std::vector<std::vector<std::string>> cells;
};

/// A chunk of rows on its way from text to text.
class Slot {
 public:
  Slot(const Model& model, const Layout& layout, const StreamOptions& options)
      : model_(model), layout_(layout), options_(options), worker_(model, options.batch) {}

  void work() {
    text.clear();
    failures.clear();
    const std::size_t count = chunk.rows();
    Table rows(layout_.schema, count);
    std::vector<std::string> bad_cells(count);
    for (const AttributeId attribute : layout_.schema->ids()) {
      if (layout_.column_of[attribute]) read_column(attribute, rows, bad_cells);
    }
    for (const auto [attribute, value] : options_.defaults) {
      std::replace(rows.columns[attribute].begin(), rows.columns[attribute].end(), open_value,
                   value);
    }
    std::vector<std::size_t> failed;
    if (worker_.is_plain_sweep()) {
      failed = model_.compiled_net().optimise(rows);
    } else {
      worker_.run(rows, 0, count, failed);
    }
    for (std::size_t row = 0; row < count; ++row) {
      const bool is_bad = !bad_cells[row].empty();
      const bool stays = is_bad || std::binary_search(failed.begin(), failed.end(), row);
      if (stays) {
        failures.push_back({chunk.lines[row], is_bad,
                            is_bad ? bad_cells[row] : worker_.explain_failure(rows.row(row))});
      }
      write_row(row, stays ? nullptr : &rows);
    }
  }

  CsvChunk chunk;
  std::string text;
  std::vector<RowFailure> failures;

 private:
  void read_column(AttributeId attribute, Table& rows, std::vector<std::string>& bad_cells) const {
    const Schema& schema = *layout_.schema;
    const bool holds_orders = options_.batch.task == Task::encode;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const std::string_view cell = chunk.cell(row, *layout_.column_of[attribute]);
      const std::optional<ValueId> value = holds_orders ? find_order_value(schema, attribute, cell)
                                                        : find_query_value(schema, attribute, cell);
      rows.columns[attribute][row] = value.value_or(open_value);
      if (value || !bad_cells[row].empty()) continue;
      const std::string cleaned = clean_cell(cell);
      bad_cells[row] = schema.describe_unknown(attribute, cleaned.empty() ? none_text : cleaned);
    }
  }

  /// Without `rows`, the input's cells are written again.
  void write_row(std::size_t row, const Table* rows) {
    const std::size_t start = text.size();
    for (std::size_t column = 0; column < layout_.attribute_at.size(); ++column) {
      const std::optional<AttributeId> attribute = layout_.attribute_at[column];
      if (attribute && rows != nullptr) {
        const ValueId value = rows->columns[*attribute][row];
        if (value != open_value) text += layout_.cells[*attribute][value];
      } else if (column < layout_.input_width) {
        append_csv_cell(text, chunk.cell(row, column), options_.formulas);
      }
      text += ',';
    }
    text.pop_back();
    // A blank line would be no row at all.
    if (text.size() == start) text += "\"\"";
    text += '\n';
  }

  const Model& model_;
  const Layout& layout_;
  const StreamOptions& options_;
  BatchWorker worker_;
};

std::string header_line(const Layout& layout, const std::vector<std::string>& header,
                        Formulas formulas) {
  std::string line;
  for (std::size_t column = 0; column < layout.attribute_at.size(); ++column) {
    const std::optional<AttributeId> attribute = layout.attribute_at[column];
    append_csv_cell(line, attribute ? layout.schema->name(*attribute) : header[column], formulas);
    line += column + 1 < layout.attribute_at.size() ? ',' : '\n';
  }
  return line;
}

}  // namespace

std::uint64_t stream_csv(const Model& model, Source& input, Sink& output,
                         const StreamOptions& options, const Monitor& monitor) {
  CsvOptions csv = options.csv;
  // To encode, rows are past orders, among which a row of bare separators is none.
  csv.keep_empty_rows = options.batch.task != Task::encode;
  std::optional<CsvReader> opened;
  with_threads(options.batch.threads, [&] { opened.emplace(input, csv); });
  CsvReader& reader = *opened;
  const Layout layout = at_place([&] { return reader.name(); },
                                 [&] { return Layout(model, reader.header(), options); });
  // Narrow rows come out wide, so it takes a count of rows to bound the output of a chunk. Rows
  // that are done one by one are slow, and small chunks share them out evenly.
  const std::size_t most_rows = BatchWorker(model, options.batch).is_plain_sweep() ? 4096 : 512;
  const std::size_t chunk_rows =
      std::clamp<std::size_t>((1 << 19) / layout.schema->size(), 1, most_rows);
  std::uint64_t rows = 0;
  with_threads(options.batch.threads, [&] {
    std::deque<Slot> slots;
    while (slots.size() < 6 * available_threads()) slots.emplace_back(model, layout, options);
    output.write(header_line(layout, reader.header(), options.formulas));
    run_pipeline(
        slots.size(), [&](std::size_t slot) { return reader.read(slots[slot].chunk, chunk_rows); },
        [&](std::size_t slot) { slots[slot].work(); },
        [&](std::size_t slot) {
          output.write(slots[slot].text);
          rows += slots[slot].chunk.rows();
          for (const RowFailure& failure : slots[slot].failures) {
            if (options.on_failure) options.on_failure(failure);
          }
          monitor.report(count_of(rows, "row"), 0);
        });
  });
  // Ctrl-C also ends the program that feeds a pipe, which looks like the end of the input.
  monitor.throw_if_stopped();
  return rows;
}

}  // namespace conet
