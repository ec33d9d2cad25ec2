// Many rows at once, on all cores: in a table, or streamed as CSV in bounded memory.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "conet/answers.hpp"
#include "conet/csv.hpp"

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
  /// As in a Question, for every row.
  std::string where;
  std::string on;
  /// For Task::complete.
  bool cheapest = false;
  /// Seconds for each row, after which the batch throws TimedOut. 0 is no limit.
  double time_limit = question_time_limit;
  /// For stream_csv(): adds a column with the lines of each price.
  bool quote = false;
};

/// The schema that a task's rows are over: the net's for encoding and decoding, else the model's.
const SchemaPtr& batch_schema(const Model& model, Task task);

/// Changes `rows` in place, and returns the rows that failed, which stay as they were. The table
/// may stop after the visible attributes; open hidden ones stay open.
std::vector<std::size_t> run_batch(const Model& model, Table& rows,
                                   const BatchOptions& options = {}, const Monitor& monitor = {});

/// Rows that are stored elsewhere. Both calls come from several threads at once.
struct RowBlocks {
  SchemaPtr schema;
  std::size_t rows;
  /// Sets each column of `block`, which has `count` rows, to the rows from `first` on.
  std::function<void(std::size_t first, std::size_t count, Table& block)> read;
  /// Takes them back done. `failed` has positions in the block.
  std::function<void(std::size_t first, Table& block, std::span<const std::size_t> failed)> write;
  /// If set, it is told the product of each row that did not fail, with its totals and its quote,
  /// and what they leave out.
  std::function<void(std::size_t row, const Product&, std::span<const std::string>)> on_quote;
};

std::vector<std::size_t> run_batch(const Model& model, const RowBlocks& blocks,
                                   const BatchOptions& options = {}, const Monitor& monitor = {});

/// Why run_batch() failed on a row.
std::string explain_failure(const Model& model, RowView row, const BatchOptions& options);
/// The same for each of several rows, which is far quicker than one by one.
std::vector<std::string> explain_failures(const Model& model, const Table& rows,
                                          const BatchOptions& options, const Monitor& monitor = {});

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
  std::vector<NamedChoice> defaults;
  /// Told each row that stays as it was, in order.
  std::function<void(const RowFailure&)> on_failure;
  /// Columns that pass through, whatever they are called.
  std::vector<std::string> ignore;
  /// The rows are past orders, in which an empty cell says that nothing was chosen.
  bool as_history = false;
};

/// Writes the input's rows and columns in order, and then the attributes that it lacks. Returns the
/// number of rows.
std::uint64_t stream_csv(const Model& model, Source& input, Sink& output,
                         const StreamOptions& options = {}, const Monitor& monitor = {});

/// Reads the columns and cells of a table of your own, as stream_csv() reads those of a file. Ids
/// are those of batch_schema(). It is immutable.
class CellReader {
 public:
  /// Notes go to `options.csv.on_note`.
  CellReader(const Model& model, const StreamOptions& options);

  /// The result's fields, in the schema's order. Letter case, spaces and punctuation in names do
  /// not matter. Throws an Error if no column is an attribute, or if one looks like a slip for one.
  [[nodiscard]] std::vector<Field> fields(const std::vector<std::string>& header) const;
  /// A typed cell is written as ColumnKind says, and so leaves no doubt about its separators. An
  /// Error names the nearest spellings or the range.
  [[nodiscard]] Choices read(const Field& field, std::string_view cell,
                             bool is_typed = false) const;
  [[nodiscard]] const Choices& defaults() const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace conet
