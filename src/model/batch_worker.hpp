#pragma once

#include "conet/batch.hpp"
#include "model/engine.hpp"

namespace conet {

/// One thread's part in a batch.
class BatchWorker {
 public:
  BatchWorker(const Model& model, const BatchOptions& options);

  /// Whether the rows need the net alone, and can be swept many at a time.
  [[nodiscard]] bool is_plain_sweep() const;
  /// Does the task for the rows from `begin` to `end`, and appends those that fail.
  void run(Table& rows, std::size_t begin, std::size_t end, std::vector<std::size_t>& failed);
  std::string explain_failure(RowView row);

 private:
  bool run_row(RowSpan row);

  Task task_;
  Engine engine_;
  Method method_;
};

}  // namespace conet
