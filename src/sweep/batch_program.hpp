// A net compiled to a Boolean circuit that sweeps a block of rows at once, one row per bit.
//
// Each bit of an attribute's value is held on two rails, "may be 1" and "may be 0", and an open
// attribute has both set. Sent through a diagram, the rails mark every leaf that a row can reach.
// The attribute is determined where no bit of those leaves may be both, which is the exact test, so
// cyclic nets need nothing more than repeating their components.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/co_net.hpp"

namespace conet {

struct BatchProgram {
  BatchProgram(const CoNet& net, std::vector<std::vector<AttributeId>> components_in_order);

  static constexpr std::size_t block_rows = 1024;
  static constexpr std::uint32_t slot_bytes = block_rows / 8;

  /// A bit per row of the block, named by its offset in the working memory.
  using Slot = std::uint32_t;
  static constexpr Slot zeros = 0;
  static constexpr Slot ones = slot_bytes;
  /// The rails of the value that the diagram just evaluated gives.
  static constexpr Slot best_rails = 2 * slot_bytes;

  static constexpr Slot may_be(Slot rails, unsigned bit, bool set) {
    return rails + (2 * bit + (set ? 1 : 0)) * slot_bytes;
  }

  /// target = base | (left & right)
  struct Gate {
    Slot target;
    Slot base;
    Slot left;
    Slot right;
  };

  struct Column {
    unsigned bits;
    Slot open;
    Slot rails;
    /// From the rails to the sets of values that diagrams test.
    std::vector<Gate> tests;
    /// From the parents' tests to `best_rails`.
    std::vector<Gate> diagram;
    /// Outside a cycle, only a row that is stuck anyway can have open parents. The gates then leave
    /// out this best value, which is whatever remains, and set only the rails that differ from it.
    ValueId usual = open_value;
  };

  std::vector<std::vector<AttributeId>> components;
  std::vector<Column> columns;
  std::size_t memory_bytes = 0;
};

/// Sweeps one block in place, with the best instructions that the processor has. `memory` has
/// `memory_bytes` and is aligned for vectors. Rows that get stuck are left as they were, and their
/// positions are added to `stuck`.
void sweep_block(const BatchProgram& program, ValueId* const* columns, std::uint8_t* memory,
                 std::vector<std::size_t>& stuck);

}  // namespace conet
