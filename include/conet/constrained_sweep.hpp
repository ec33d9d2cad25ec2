// The Forward Sweep under a catalogue: each attribute in turn gets its best value that can still be
// extended to a buildable product.
#pragma once

#include <memory>
#include <span>

#include "conet/catalogue.hpp"
#include "conet/sweep.hpp"

namespace conet {

/// Working memory: one per thread.
class ConstrainedSweeper {
 public:
  enum class Outcome { completed, conflict, stuck };

  /// The net's schema is the catalogue's base. The counts in its rules say what is second best.
  ConstrainedSweeper(const CompiledNet& net, const Catalogue& catalogue);
  ConstrainedSweeper(ConstrainedSweeper&&) noexcept;
  ConstrainedSweeper& operator=(ConstrainedSweeper&&) noexcept;
  ~ConstrainedSweeper();

  /// Fills the open visible attributes of `row`, which is over the catalogue's schema and may stop
  /// before the hidden attributes. It changes only if completed. To the net's rules, an attribute
  /// with a value that only the catalogue has looks as if it had its best value.
  Outcome optimise(RowSpan row);

  /// The attributes that the last optimise() could not give their best value, in sweep order.
  [[nodiscard]] std::span<const AttributeId> moved() const;
  /// After Outcome::stuck.
  [[nodiscard]] Stuck explain_stuck();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace conet
