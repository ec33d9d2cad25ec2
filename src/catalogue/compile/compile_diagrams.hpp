// From a formula to decision diagrams, within a limit on memory and work.
#pragma once

#include <optional>

#include "catalogue/diagram/diagram.hpp"
#include "catalogue/rules/formula.hpp"
#include "conet/monitor.hpp"

namespace conet {

/// Compiling and answering recurse once for each attribute that a diagram tests, and must fit a
/// thread's stack.
inline constexpr std::size_t most_tested_attributes = 5'000;

struct AttributeOrders {
  /// All attributes, as the files first name them.
  std::vector<AttributeId> file;
  /// By attribute, its place in the order in which tables take their columns. Empty without tables.
  std::vector<std::size_t> table_levels;
};

struct DiagramTask {
  const Formula& formula;
  /// No attribute's is empty.
  const ValueSet& domains;
  const AttributeOrders& orders;
  std::size_t visible_attributes;
  std::size_t memory_bytes;
};

struct Diagrams {
  /// There are no diagrams for a formula that nothing satisfies.
  bool is_unsatisfiable = false;
  /// With the hidden attributes quantified away. Absent if it does not fit.
  std::optional<Diagram> visible;
  /// Absent if it does not fit, or if no attribute is hidden.
  std::optional<Diagram> full;
};

Diagrams compile_diagrams(const DiagramTask& task, const Monitor& monitor);

}  // namespace conet
