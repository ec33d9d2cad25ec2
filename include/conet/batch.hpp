// Many rows at once, on all cores: in a table, or streamed as CSV in bounded memory.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conet/csv.hpp"
#include "conet/model.hpp"

namespace conet {

enum class Task {
  /// Fills each row with one coherent product.
  complete,
  /// Fills each open cell with its own likeliest value.
  recommend,
  /// Opens the cells that the net predicts. A row that would not decode again fails.
  encode,
  /// The sweep on the net alone.
  decode
};

struct BatchOptions {
  Task task = Task::complete;
  /// For Task::complete.
  Method method = Method::automatic;
  /// 0 uses every core.
  unsigned threads = 0;
};

/// The schema that a task's rows are over: the net's for encoding and decoding, else the model's.
const SchemaPtr& batch_schema(const Model& model, Task task);

/// Changes `rows` in place, and returns the rows that failed, which stay as they were. The table
/// may stop after the visible attributes; open hidden ones stay open.
std::vector<std::size_t> run_batch(const Model& model, Table& rows,
                                   const BatchOptions& options = {}, const Monitor& monitor = {});

/// Why run_batch() failed on a row.
std::string explain_failure(const Model& model, RowView row, const BatchOptions& options);

struct RowFailure {
  std::uint64_t line;
  /// A cell that the model does not know, and not a conflict or a stuck sweep.
  bool is_bad_input;
  std::string message;
};

struct StreamOptions {
  BatchOptions batch;
  CsvOptions csv;
  Formulas formulas = Formulas::guard;
  /// Choices for every row that leaves their attribute open.
  std::vector<Choice> defaults;
  /// Told each row that stays as it was, in order.
  std::function<void(const RowFailure&)> on_failure;
};

/// Writes the input's rows and columns in order, and then the attributes that it lacks. Returns the
/// number of rows.
std::uint64_t stream_csv(const Model& model, Source& input, Sink& output,
                         const StreamOptions& options = {}, const Monitor& monitor = {});

}  // namespace conet
