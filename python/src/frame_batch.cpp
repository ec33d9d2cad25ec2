// A batch over a data frame. Each thread takes a block of rows from the frame's codes to a table
// that fits its cache, does the task, and writes the result's codes, so no copy of the frame is
// made.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "distinct_cells.hpp"

namespace conet::python {
namespace {

using OutputCodes = nb::ndarray<nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Amounts = nb::ndarray<double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

struct InputColumn : Cells {
  CodeColumn codes;
};

/// Cells that are no single value, such as lists, get their codes as they turn up.
class TextCoder {
 public:
  std::int32_t code_of(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = codes_.try_emplace(text, static_cast<std::int32_t>(texts.size()));
    if (is_new) texts.push_back(text);
    return entry->second;
  }

  Names texts;

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::int32_t> codes_;
};

struct Column {
  void* cell(std::size_t row) {
    return static_cast<char*>(output.data()) + row * output.itemsize();
  }
  void set(std::size_t row, std::int32_t code) {
    with_code_type(output.itemsize(), [&]<typename Code>(Code /*zero*/) {
      *static_cast<Code*>(cell(row)) = static_cast<Code>(code);
    });
  }
  void restore(std::size_t row) { set(row, input ? by_input_code(input->codes.at(row)) : -1); }
  void read(std::size_t first, Table& block) const {
    for (std::size_t item = 0; input && item < field.attributes.size(); ++item) {
      input->codes.read(first, input->values[item], block.columns[field.attributes[item]]);
    }
  }

  Field field;
  std::optional<InputColumn> input;
  OutputCodes output;
  /// The output's code for each value, and for each code of the input that stays as it was.
  CodeMap by_value;
  CodeMap by_input_code;
  /// For a list. Its codes follow those of the input.
  std::unique_ptr<TextCoder> coder;
};

/// The rows that failed, and the reasons for the first of them.
using Failures = std::pair<std::vector<std::size_t>, Names>;

class FrameBatch {
 public:
  FrameBatch(const Model& model, const BatchOptions& options, const Names& header,
             const Names& ignore, std::size_t rows, const Pairs& defaults, bool fills_only,
             bool as_history)
      : model_(model),
        options_(options),
        schema_(batch_schema(model, options.task)),
        reader_(model,
                {.batch = options,
                 .csv = {.on_note = [this](const std::string& note) { notes_.push_back(note); }},
                 .defaults = defaults,
                 .ignore = ignore,
                 .as_history = as_history}),
        defaults_(schema_->open_row()),
        fills_only_(fills_only),
        rows_(rows) {
    for (const auto [attribute, value] : reader_.defaults().values) defaults_[attribute] = value;
    for (const AttributeId attribute : schema_->ids()) absent_.push_back(attribute);
    for (Field& field : reader_.fields(header)) {
      auto coder = field.is_list ? std::make_unique<TextCoder>() : nullptr;
      columns_.push_back({.field = std::move(field), .coder = std::move(coder)});
    }
  }

  /// The result's columns: each one's name, position in the input, type and values, and whether it
  /// may stay open in a row that does not fail. A list has no values of its own.
  [[nodiscard]] auto fields() const {
    std::vector<std::tuple<std::string, std::optional<std::size_t>, std::string, Names, bool>>
        fields;
    for (const Column& column : columns_) {
      const Field& field = column.field;
      const Attribute& attribute = schema_->attributes()[field.attributes.front()];
      const Names values = field.is_list ? Names() : value_texts(field.attributes.front());
      const bool may_stay_open = options_.task == Task::encode || attribute.role == Role::context ||
                                 field.attributes.front() >= model_.visible_schema()->size();
      const bool is_item = attribute.kind == AttributeKind::item && !field.is_list;
      fields.emplace_back(field.name, field.column, is_item ? "" : attribute.type, values,
                          may_stay_open);
    }
    return fields;
  }

  /// The names of the price and of the other totals that each row gets.
  [[nodiscard]] Names quantities() const {
    const bool may_have = options_.task == Task::complete && model_.catalogue() != nullptr;
    return may_have ? model_.catalogue()->quantities() : Names();
  }

  /// Returns the value that each text names, or -1.
  Targets set_input(std::size_t index, nb::handle codes, const Names& texts, bool is_typed) {
    Column& column = columns_.at(index);
    const InputColumn& input = column.input.emplace(InputColumn{
        read_cells(reader_, column.field, texts, is_typed, fills_only_, defaults_, notes_),
        CodeColumn(codes)});
    if (input.codes.size() != rows_) throw Error("the columns differ in length");
    for (const AttributeId attribute : column.field.attributes) std::erase(absent_, attribute);
    return input.named;
  }

  void set_output(std::size_t index, const OutputCodes& output, Targets by_value,
                  Targets by_input_code) {
    if (output.size() != rows_) throw Error("the columns differ in length");
    Column& column = columns_.at(index);
    column.output = output;
    column.by_value = CodeMap(std::move(by_value), -1);
    column.by_input_code = CodeMap(std::move(by_input_code), -1);
  }

  /// `totals` has a row for each quantity, and gets NaN for the rows that fail.
  Failures run(const Amounts& totals, std::size_t max_reasons, nb::handle progress) {
    RowBlocks blocks{schema_, rows_, std::bind_front(&FrameBatch::read_block, this),
                     std::bind_front(&FrameBatch::write_block, this)};
    std::set<std::string> unpriced;
    const Names names = quantities();
    if (totals.shape(0) > 0) {
      blocks.on_quote = [&](std::size_t row, const Product& product, auto notes) {
        for (std::size_t at = 0; at < names.size(); ++at) {
          const auto total = std::ranges::find(product.totals, names[at], &Total::name);
          totals(at, row) = total == product.totals.end() ? NAN : total->amount.to_double();
        }
        const std::string lines = options_.quote ? to_json(product.lines, *schema_) : "";
        const std::scoped_lock lock(mutex_);
        set_quote_cell("currency", row, product.currency);
        set_quote_cell("lines", row, lines);
        unpriced.insert(notes.begin(), notes.end());
      };
    }
    return watched(progress, [&](const Monitor& monitor) {
      run_batch(model_, blocks, options_, monitor);
      notes_.insert(notes_.end(), unpriced.begin(), unpriced.end());
      std::ranges::sort(failed_);
      failed_.erase(std::ranges::unique(failed_).begin(), failed_.end());
      const std::size_t explained = std::min(failed_.size(), max_reasons);
      Failures failures{failed_, explain(std::span(failed_).first(explained), monitor)};
      for (const std::size_t row : failed_) {
        for (Column& column : columns_) column.restore(row);
        for (std::size_t at = 0; at < totals.shape(0); ++at) totals(at, row) = NAN;
        for (auto& [name, column] : quotes_) column.codes[row] = -1;
      }
      return failures;
    });
  }

  [[nodiscard]] const Names& new_texts(std::size_t index) const {
    return columns_.at(index).coder->texts;
  }

  [[nodiscard]] const Names& notes() const { return notes_; }

  /// The quote's columns of text that any row has: each one's name, texts and codes.
  [[nodiscard]] auto quote_columns() const {
    std::vector<std::tuple<std::string, Names, Targets>> columns;
    columns.reserve(quotes_.size());
    for (const auto& [name, column] : quotes_)
      columns.emplace_back(name, column.coder.texts, column.codes);
    return columns;
  }

 private:
  struct QuoteColumn {
    TextCoder coder;
    Targets codes;
  };

  void set_quote_cell(const char* name, std::size_t row, const std::string& text) {
    if (text.empty()) return;
    QuoteColumn& column = quotes_[name];
    column.codes.resize(rows_, -1);
    column.codes[row] = column.coder.code_of(text);
  }

  /// What to write for each of the attribute's values.
  [[nodiscard]] Names value_texts(AttributeId attribute) const {
    Names texts = schema_->attributes()[attribute].values;
    for (const auto& [choice, number] : reader_.defaults().numbers) {
      if (choice.attribute == attribute) texts[choice.value] = number;
    }
    return texts;
  }

  void read_block(std::size_t first, std::size_t count, Table& block) const {
    for (const Column& column : columns_) column.read(first, block);
    for (const AttributeId id : absent_) block.columns[id].assign(count, defaults_[id]);
  }

  void write_lists(std::size_t first, Table& block, Column& column) const {
    Names cells(block.rows());
    for (std::size_t row = 0; row < block.rows(); ++row) {
      cells[row] = list_cell(block, column.field, row);
    }
    // One cell cannot leave some items open, so a code has the whole list or nothing.
    const bool is_code = options_.task == Task::encode;
    if (is_code) column.read(first, block);
    const auto own = static_cast<std::int32_t>(column.by_input_code.targets.size());
    for (std::size_t row = 0; row < block.rows(); ++row) {
      if (is_code && !cells[row].empty()) cells[row] = list_cell(block, column.field, row);
      column.set(first + row, own + column.coder->code_of(cells[row]));
    }
  }

  void write_block(std::size_t first, Table& block, std::span<const std::size_t> unanswered) {
    std::vector<std::size_t> failed(unanswered.begin(), unanswered.end());
    for (Column& column : columns_) {
      std::vector<ValueId>& values = block.columns[column.field.attributes.front()];
      if (column.coder) {
        write_lists(first, block, column);
      } else {
        write_codes(values, column.by_value, column.cell(first), column.output.itemsize());
      }
      if (!column.input || !column.input->fates) continue;
      // The values are written, so their place is free for the cells' fates.
      column.input->codes.read(first, *column.input->fates, values);
      for (std::size_t row = 0; row < values.size(); ++row) {
        const auto fate = static_cast<Fate>(values[row]);
        if (fate == Fate::stays) column.restore(first + row);
        if (fate == Fate::fails_its_row) failed.push_back(row);
      }
    }
    const std::scoped_lock lock(mutex_);
    for (const std::size_t row : failed) failed_.push_back(first + row);
  }

  /// Why a cell fails the row; empty if none does.
  [[nodiscard]] std::string bad_cell(std::size_t row) const {
    for (const Column& column : columns_) {
      if (!column.input || !column.input->fates) continue;
      const InputColumn& input = *column.input;
      const std::uint64_t code = std::min(input.codes.at(row), input.faults.size() - 1);
      if (static_cast<Fate>((*input.fates)(code)) == Fate::fails_its_row) return input.faults[code];
    }
    return {};
  }

  [[nodiscard]] Names explain(std::span<const std::size_t> rows, const Monitor& monitor) const {
    Names reasons;
    Table unanswered(schema_);
    Table one(schema_, 1);
    for (const std::size_t row : rows) {
      if (!reasons.emplace_back(bad_cell(row)).empty()) continue;
      read_block(row, 1, one);
      unanswered.append(one.row(0));
    }
    if (unanswered.rows() == 0) return reasons;
    const Names others = explain_failures(model_, unanswered, options_, monitor);
    auto next = others.begin();
    for (std::string& reason : reasons) {
      if (reason.empty()) reason = *next++;
    }
    return reasons;
  }

  Model model_;
  BatchOptions options_;
  SchemaPtr schema_;
  Names notes_;
  CellReader reader_;
  Row defaults_;
  bool fills_only_;
  std::size_t rows_;
  std::vector<Column> columns_;
  /// The attributes that the frame has no column for.
  std::vector<AttributeId> absent_;
  /// For what the threads gather.
  std::mutex mutex_;
  std::vector<std::size_t> failed_;
  std::map<std::string, QuoteColumn> quotes_;
};

}  // namespace

void bind_frame_batch(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<FrameBatch>(module, "FrameBatch")
      .def(nb::init<const Model&, const BatchOptions&, const Names&, const Names&, std::size_t,
                    const Pairs&, bool, bool>())
      .def_prop_ro("notes", &FrameBatch::notes)
      .def("quantities", &FrameBatch::quantities)
      .def("fields", &FrameBatch::fields)
      .def("set_input", &FrameBatch::set_input)
      .def("set_output", &FrameBatch::set_output, "field"_a, "output"_a.noconvert(), "by_value"_a,
           "by_input_code"_a)
      .def("run", &FrameBatch::run, "totals"_a.noconvert(), "max_reasons"_a, "progress"_a.none())
      .def("quote_columns", &FrameBatch::quote_columns)
      .def("new_texts", &FrameBatch::new_texts);
}

}  // namespace conet::python
