// Gives slots to the values of wide attributes that occur in a set of rows, and counts into them.
#include "learn/counting/compact_slots.hpp"

#include <utility>

namespace conet::learn {

void CompactSlots::gather(const std::vector<AttributeId>& few) {
  const decltype(gathered_for_) key{index_->serial(), &few};
  if (std::exchange(gathered_for_, key) == key) return;
  std::vector<std::size_t> sources;
  for (const AttributeId attribute : few) {
    if (index_->is_wide(attribute)) continue;
    const std::size_t values = index_->domains()[attribute];
    ranges_[attribute] = {sources.size(), sources.size() + values};
    for (std::size_t value = 0; value < values; ++value)
      sources.push_back(index_->first_slot(attribute) + value);
  }
  const SlotBits& all = index_->bits();
  const std::size_t width = few_bits_.width = sources.size() + -sources.size() % slots_per_step;
  few_bits_.weights = all.weights;
  few_bits_.by_slot.resize(all.weights.size() * width);
  for (const RowBlock& block : index_->all_rows()) {
    std::uint64_t* const own = few_bits_.by_slot.data() + block.word * width;
    for (std::size_t slot = 0; slot < width; ++slot)
      own[slot] = slot < sources.size() ? all.by_slot[block.word * all.width + sources[slot]] : 0;
  }
}

Work CompactSlots::assign(const RowIndex& index, const RowSet& rows, AttributeId target,
                          const AttributeSet* only, const std::vector<AttributeId>* few) {
  index_ = &index;
  counted_.clear();
  ranges_.resize(index.domains().size());
  slots_.resize(index.slots());
  has_few_ = few != nullptr;
  if (has_few_) gather(*few);
  if (!has_few_) gathered_for_ = {};
  values_.resize(has_few_ ? few_bits_.width : index.narrow_slots());
  Work work = 0;
  for (const AttributeId attribute : has_few_ ? *few : index.wide_attributes()) {
    if (!index.is_wide(attribute)) continue;
    ranges_[attribute] = {values_.size(), values_.size()};
    if (attribute == target || (only != nullptr && !only->contains(attribute))) continue;
    counted_.push_back(attribute);
    const std::size_t domain = index.domains()[attribute];
    const auto give_slot = [&](std::size_t value) {
      slots_[index.first_slot(attribute) + value] = static_cast<std::uint32_t>(values_.size());
      values_.push_back(static_cast<ValueId>(value));
    };
    // So many rows have most of the values, and looking would cost more than it saves.
    if (2 * rows.size() > domain) {
      for (std::size_t value = 0; value < domain; ++value) give_slot(value);
    } else {
      is_present_.assign(domain / 64 + 1, 0);
      work += index.for_each_wide_value(attribute, rows, [&](ValueId value, double /*weight*/) {
        is_present_[value / 64] |= std::uint64_t{1} << value % 64;
      });
      for (std::size_t word = 0; word < is_present_.size(); ++word) {
        for_each_entry({is_present_[word], word}, give_slot);
      }
    }
    ranges_[attribute].second = values_.size();
  }
  values_.resize(values_.size() + -values_.size() % slots_per_step);
  return work;
}

Work CompactSlots::add_counts(std::span<const RowBlock> rows, std::span<double> counts) const {
  const SlotBits& bits = has_few_ ? few_bits_ : index_->bits();
  add_slot_counts(rows, bits, counts.data());
  Work work = work_of_counting(rows, bits);
  for (const AttributeId attribute : counted_) {
    const std::uint32_t* const slots = &slots_[index_->first_slot(attribute)];
    work += index_->for_each_wide_value(
        attribute, rows, [&](ValueId value, double weight) { counts[slots[value]] += weight; });
  }
  return work;
}

}  // namespace conet::learn
