#pragma once

#include "conet/batch.hpp"
#include "model/session.hpp"

namespace conet {

/// The options table's quantities, then "currency" if it states any, and "lines" if they are asked
/// for.
std::vector<std::string> quote_columns(const Model& model, const BatchOptions& options);

/// One thread's part in a batch.
class BatchWorker {
 public:
  BatchWorker(const Model& model, const BatchOptions& options, const Monitor& monitor = {});

  /// How many rows to give run() at a time.
  [[nodiscard]] std::size_t block_rows() const;
  /// As run_batch().
  std::vector<std::size_t> run(Table& rows);
  /// A completed row with its totals and lines. Appends to `notes` what they leave out, unless it
  /// has that.
  Product quote(RowView product, std::vector<std::string>& notes);
  /// The same as text, for each of quote_columns().
  std::vector<std::string> quote_cells(RowView product, std::vector<std::string>& notes);
  std::string explain_failure(RowView row);

 private:
  bool run_row(RowSpan row);
  /// Empty unless the row lacks a context on which the question depends.
  std::string lack_of_context(RowView row);

  BatchOptions options_;
  Session session_;
  std::vector<std::string> quote_columns_;
  std::optional<Sweeper> decoder_;
};

}  // namespace conet
