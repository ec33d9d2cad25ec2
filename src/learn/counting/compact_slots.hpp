// Slots for counting within one set of rows. A wide attribute may have thousands of values, of
// which a node deep in a tree has a handful, and only those get a slot here. The other attributes
// keep the slots that the index gives them, unless only a few of a very wide table are asked for.
#pragma once

#include "learn/counting/attribute_set.hpp"
#include "learn/counting/row_index.hpp"

namespace conet::learn {

class CompactSlots {
 public:
  /// The target gets no slots if it is wide, and nor does a wide attribute that `only` lacks. With
  /// `few`, no other attribute does.
  Work assign(const RowIndex& index, const RowSet& rows, AttributeId target,
              const AttributeSet* only, const std::vector<AttributeId>* few);

  /// A multiple of slots_per_step.
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  /// An attribute's slots, in the order of its values.
  [[nodiscard]] std::pair<std::size_t, std::size_t> range(AttributeId attribute) const {
    if (has_few_ || index_->is_wide(attribute)) return ranges_[attribute];
    const std::size_t first = index_->first_slot(attribute);
    return {first, first + index_->domains()[attribute]};
  }
  [[nodiscard]] ValueId value(AttributeId attribute, std::size_t slot) const {
    return index_->is_wide(attribute) ? values_[slot]
                                      : static_cast<ValueId>(slot - range(attribute).first);
  }

  /// As the index's, for some of the rows.
  Work add_counts(std::span<const RowBlock> rows, std::span<double> counts) const;

 private:
  void gather(const std::vector<AttributeId>& few);

  const RowIndex* index_ = nullptr;
  bool has_few_ = false;
  /// The bits of the few attributes, kept for the next node of the same tree.
  SlotBits few_bits_;
  std::pair<std::uint64_t, const void*> gathered_for_{};
  std::vector<AttributeId> counted_;
  /// These three are filled only for wide attributes: by attribute, by slot, and by the index's
  /// slot.
  std::vector<std::pair<std::size_t, std::size_t>> ranges_;
  std::vector<ValueId> values_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> is_present_;
};

}  // namespace conet::learn
