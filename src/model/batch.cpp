// Many rows at once. Threads take blocks of rows as they come, each with a BatchWorker that it
// keeps. Rows that need the net alone go through the batch sweep, and all others are asked one by
// one.
//
// Invariant: a row's answer depends on no other row, so it is the same however the blocks are
// shared out.
#include "conet/batch.hpp"

#include <algorithm>
#include <atomic>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "model/batch_worker.hpp"
#include "net/co/rows.hpp"

namespace conet {
namespace {

bool is_about_the_net(Task task) {
  return task == Task::encode || task == Task::decode;
}

void check_schema(const Model& model, const Schema& given, Task task) {
  const auto is = [&](const SchemaPtr& schema) {
    return schema.get() == &given || schema->attributes() == given.attributes();
  };
  if (!is(batch_schema(model, task)) && (is_about_the_net(task) || !is(model.visible_schema()))) {
    fail("the table is not over the model's attributes and values");
  }
}

/// Whether the rows need the net alone, and can be swept many at a time.
bool is_plain_sweep(const Model& model, const BatchOptions& options) {
  if (is_about_the_net(options.task)) return options.task == Task::decode;
  const Method method = options.task == Task::complete ? options.method : Method::automatic;
  return model.resolve(method) == Method::sweep && model.catalogue() == nullptr &&
         options.where.empty() && !options.cheapest;
}

/// Sweeps many rows at a time. Contexts that are open stay so, unless the rows are codes.
std::vector<std::size_t> sweep_all(const Model& model, Table& rows, Task task, unsigned threads) {
  std::vector<std::pair<AttributeId, std::vector<ValueId>>> contexts;
  for (const AttributeId attribute : rows.schema->ids()) {
    if (task == Task::decode || !rows.schema->is_context(attribute)) continue;
    contexts.emplace_back(attribute, rows.columns[attribute]);
  }
  std::vector<std::size_t> failed = model.compiled_net().optimise(rows, threads);
  for (auto& [attribute, column] : contexts) rows.columns[attribute] = std::move(column);
  return failed;
}

}  // namespace

const SchemaPtr& batch_schema(const Model& model, Task task) {
  return is_about_the_net(task) ? schema_of(model.any_net()) : model.shared_schema();
}

std::vector<std::string> quote_columns(const Model& model, const BatchOptions& options) {
  const OptionsTable* table =
      model.catalogue() == nullptr ? nullptr : options_of(*model.catalogue());
  if (options.quote && (table == nullptr || !table->price()))
    fail("the model has no prices to quote");
  if (table == nullptr) return {};
  std::vector<std::string> names = table->quantities;
  if (std::ranges::any_of(table->currencies, is_currency_code)) names.emplace_back("currency");
  if (options.quote) names.emplace_back("lines");
  return names;
}

BatchWorker::BatchWorker(const Model& model, const BatchOptions& options, const Monitor& monitor)
    : options_(options), session_(model), quote_columns_(quote_columns(model, options)) {
  options_.method =
      model.resolve(options.task == Task::complete ? options.method : Method::automatic);
  session_.monitor = monitor;
  session_.time_limit = options.time_limit;
  session_.set_wishes(options.where, options.on);
  if (options.cheapest && !session_.has_prices())
    fail("the model has no prices, so no product is cheapest");
}

std::size_t BatchWorker::block_rows() const {
  // Four of the batch sweep's own blocks, over which the cost of starting it is spread.
  constexpr std::size_t swept_rows = 4096;
  // Rows that are asked one by one are slow, and small blocks share them out evenly.
  constexpr std::size_t asked_rows = 512;
  // Wide rows come in fewer, so that a block stays within a few megabytes.
  constexpr std::size_t most_cells = std::size_t{1} << 22;
  return std::min(is_plain_sweep(session_.model, options_) ? swept_rows : asked_rows,
                  most_cells / session_.schema->size());
}

std::string BatchWorker::lack_of_context(RowView row) {
  try {
    require_contexts(session_, row, options_.cheapest);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

bool BatchWorker::run_row(RowSpan row) {
  if (options_.task == Task::encode) {
    if (has_open_value(row)) return false;
    if (!decoder_) decoder_.emplace(session_.model.compiled_net());
    Row code = encode(decoder_->net(), row);
    std::ranges::copy(code, row.begin());
    return decoder_->optimise(code);
  }
  session_.begin_answer();
  if (!lack_of_context(row).empty()) return false;
  if (options_.cheapest) session_.wishlist().keep_cheapest(row);
  Predictor& predictor = session_.predictor(options_.method);
  return options_.task == Task::complete ? predictor.complete(row) : predictor.fill_likeliest(row);
}

std::vector<std::size_t> BatchWorker::run(Table& rows) {
  if (is_plain_sweep(session_.model, options_))
    return sweep_all(session_.model, rows, options_.task, 0);
  std::vector<std::size_t> failed;
  Row row(rows.columns.size());
  for (std::size_t index = 0; index < rows.rows(); ++index) {
    rows.copy_row(index, row);
    if (run_row(row)) {
      rows.set_row(index, row);
    } else {
      failed.push_back(index);
    }
  }
  return failed;
}

Product BatchWorker::quote(RowView product, std::vector<std::string>& notes) {
  session_.begin_answer();
  Product quoted{.row{product.begin(), product.end()}};
  add_quote(session_, quoted, notes);
  return quoted;
}

std::vector<std::string> BatchWorker::quote_cells(RowView product,
                                                  std::vector<std::string>& notes) {
  const Product quoted = quote(product, notes);
  std::vector<std::string> cells;
  for (const std::string& name : quote_columns_) {
    const auto total = std::ranges::find(quoted.totals, name, &Total::name);
    cells.push_back(total != quoted.totals.end() ? total->amount.text() : "");
    if (name == "currency") cells.back() = quoted.currency;
  }
  if (options_.quote && quoted.needs.empty())
    cells.back() = to_json(quoted.lines, *session_.schema);
  return cells;
}

std::string BatchWorker::explain_failure(RowView row) {
  const Schema& schema = *session_.schema;
  if (!is_about_the_net(options_.task)) {
    session_.begin_answer();
    if (std::string lack = lack_of_context(row); !lack.empty()) return lack;
    const std::optional<Conflict> conflict = find_clash(session_, choices_of(row));
    return conflict ? describe(*conflict, schema)
                    : describe(session_.predictor(options_.method).explain_stuck(row), schema);
  }
  const bool encodes = options_.task == Task::encode;
  if (encodes && has_open_value(row)) return "only a whole product has a code";
  if (!decoder_) decoder_.emplace(session_.model.compiled_net());
  Row code = encodes ? encode(decoder_->net(), row) : Row(row.begin(), row.end());
  decoder_->optimise(code);
  return (encodes ? "its code would not decode, as " : "") +
         describe(decoder_->explain_stuck(code), schema);
}

std::vector<std::size_t> run_batch(const Model& model, const RowBlocks& blocks,
                                   const BatchOptions& options, const Monitor& monitor) {
  check_schema(model, *blocks.schema, options.task);
  const std::size_t block_rows = BatchWorker(model, options).block_rows();
  const std::size_t count = (blocks.rows + block_rows - 1) / block_rows;
  std::vector<std::vector<std::size_t>> failed_by_block(count);
  std::atomic<std::size_t> next = 0;
  // A worker is costly to set up, so each thread keeps one and takes blocks as they come.
  const auto work = [&](std::size_t /*thread*/) {
    BatchWorker worker(model, options, monitor);
    Table block(blocks.schema);
    for (std::size_t index = next++; index < count; index = next++) {
      monitor.report("completing", static_cast<double>(index) / static_cast<double>(count));
      const std::size_t first = index * block_rows;
      block.weights.resize(std::min(block_rows, blocks.rows - first), 1);
      for (std::vector<ValueId>& column : block.columns) column.resize(block.rows(), open_value);
      blocks.read(first, block.rows(), block);
      failed_by_block[index] = worker.run(block);
      for (std::size_t row = 0; blocks.on_quote && row < block.rows(); ++row) {
        if (std::ranges::binary_search(failed_by_block[index], row)) continue;
        std::vector<std::string> notes;
        const Product product = worker.quote(block.row(row), notes);
        blocks.on_quote(first + row, product, notes);
      }
      blocks.write(first, block, failed_by_block[index]);
    }
  };
  with_threads(options.threads, [&] { parallel_for(std::min(available_threads(), count), work); });
  std::vector<std::size_t> failed;
  for (std::size_t index = 0; index < count; ++index) {
    for (const std::size_t row : failed_by_block[index]) failed.push_back(index * block_rows + row);
  }
  return failed;
}

std::vector<std::size_t> run_batch(const Model& model, Table& rows, const BatchOptions& options,
                                   const Monitor& monitor) {
  check_schema(model, *rows.schema, options.task);
  if (is_plain_sweep(model, options)) {
    return sweep_all(model, rows, options.task, options.threads);
  }
  const auto read = [&](std::size_t first, std::size_t count, Table& block) {
    for (const AttributeId attribute : rows.schema->ids()) {
      std::copy_n(&rows.columns[attribute][first], count, block.columns[attribute].begin());
    }
  };
  const auto write = [&](std::size_t first, Table& block, std::span<const std::size_t> /*failed*/) {
    for (const AttributeId attribute : rows.schema->ids()) {
      std::ranges::copy(block.columns[attribute], &rows.columns[attribute][first]);
    }
  };
  return run_batch(model,
                   {.schema = rows.schema, .rows = rows.rows(), .read = read, .write = write},
                   options, monitor);
}

std::string explain_failure(const Model& model, RowView row, const BatchOptions& options) {
  return BatchWorker(model, options).explain_failure(row);
}

std::vector<std::string> explain_failures(const Model& model, const Table& rows,
                                          const BatchOptions& options, const Monitor& monitor) {
  BatchWorker worker(model, options, monitor);
  std::vector<std::string> reasons(rows.rows());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    reasons[row] = worker.explain_failure(rows.row(row));
  return reasons;
}

}  // namespace conet
