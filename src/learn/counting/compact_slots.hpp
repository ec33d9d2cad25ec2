// Slots for counting within one set of rows. A wide attribute may have thousands of values, of
// which a node deep in a tree has a handful, and only those get a slot here. The other attributes
// keep the slots that the index gives them.
#pragma once

#include "learn/counting/attribute_set.hpp"
#include "learn/counting/row_index.hpp"

namespace conet::learn {

class CompactSlots {
 public:
  /// The target gets no slots if it is wide, and nor does a wide attribute that `only` lacks.
  Work assign(const RowIndex& index, const RowSet& rows, AttributeId target,
              const AttributeSet* only);

  /// A multiple of slots_per_step.
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  /// An attribute's slots, in the order of its values.
  [[nodiscard]] std::pair<std::size_t, std::size_t> range(AttributeId attribute) const {
    if (index_->is_wide(attribute)) return ranges_[attribute];
    const std::size_t first = index_->first_slot(attribute);
    return {first, first + index_->domains()[attribute]};
  }
  [[nodiscard]] ValueId value(AttributeId attribute, std::size_t slot) const {
    return index_->is_wide(attribute) ? values_[slot]
                                      : static_cast<ValueId>(slot - index_->first_slot(attribute));
  }

  /// As the index's, for some of the rows.
  Work add_counts(std::span<const RowBlock> rows, std::span<double> counts) const;

 private:
  const RowIndex* index_ = nullptr;
  std::vector<AttributeId> counted_;
  /// These three are filled only for wide attributes: by attribute, by slot, and by the index's
  /// slot.
  std::vector<std::pair<std::size_t, std::size_t>> ranges_;
  std::vector<ValueId> values_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> is_present_;
};

}  // namespace conet::learn
