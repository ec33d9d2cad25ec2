// The net times the catalogue, as one circuit. A leaf's label is the first cell of the rule that
// gives its values their shares.
#pragma once

#include <optional>
#include <vector>

#include "circuit/circuit.hpp"
#include "recommend/net/options.hpp"

namespace conet::recommend {

class NetCompiler {
 public:
  /// `catalogue` may be null. All must outlive the compiler.
  NetCompiler(const Net& net, const Schema& schema, const Options& options,
              const Catalogue* catalogue);

  /// Absent if it would have more links, or would take far longer than so many should. A net
  /// without tests always compiles.
  std::optional<Circuit> compile(const KeptTests& kept, std::size_t most_links);

  [[nodiscard]] const Net& net() const { return net_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] bool is_constrained() const { return given_ != nullptr; }
  /// Of a net without tests.
  [[nodiscard]] std::size_t least_links() const { return buildable().links(); }
  /// Of all the calls so far, in steps.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  class Search;
  [[nodiscard]] const Circuit& buildable() const { return given_ != nullptr ? *given_ : free_; }
  bool find_scopes();

  const Net& net_;
  const Schema& schema_;
  const Options& options_;
  const Cells cells_;
  const Circuit* given_ = nullptr;
  Circuit free_;
  /// For each `any` node of the catalogue, a bit for each of its attributes.
  std::vector<std::uint32_t> scope_of_;
  std::vector<std::uint64_t> scopes_;
  std::size_t words_;
  std::size_t work_ = 0;
};

}  // namespace conet::recommend
