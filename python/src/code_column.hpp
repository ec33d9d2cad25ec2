// The dictionary codes of a frame's column, read where they lie.
#pragma once

#include <memory>
#include <vector>

#include "bindings.hpp"
#include "code_kernel.hpp"

namespace conet::python {

class CodeColumn {
 public:
  /// `codes` is a NumPy array of integers, or offers integers or dictionaries as an Arrow stream.
  explicit CodeColumn(nb::handle codes);

  [[nodiscard]] std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  [[nodiscard]] std::uint64_t at(std::size_t row) const;
  /// Maps the codes from row `first` on into `values`.
  void read(std::size_t first, const CodeMap& map, std::span<ValueId> values) const;

 private:
  void add_array(nb::handle array);
  void add_stream(nb::handle capsule);
  void add_run(const CodeRun& run, std::shared_ptr<void> owner);
  /// The run that holds a row, and the row's place in it.
  [[nodiscard]] std::pair<const CodeRun&, std::size_t> locate(std::size_t row) const;

  std::vector<CodeRun> runs_;
  /// The row after each run.
  std::vector<std::size_t> ends_;
  std::vector<std::shared_ptr<void>> owners_;
};

}  // namespace conet::python
