// A table as bitsets, one per value, for counting the values of all attributes in any set of rows:
// a bitmap index.
//
// A row whose count is 5 has one entry among the words of weight 1 and one among those of weight 4,
// so a weighted count is still a popcount per word.
//
// Invariants: the entries of a word have one weight, and each has one value of every attribute.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/counting/row_set.hpp"
#include "learn/counting/work_meter.hpp"
#include "learn/short_nets/code_lengths.hpp"

namespace conet::learn {

/// The rows of a set that have one value of some attribute.
struct ValueRows {
  ValueId value;
  double weight;
  RowSet rows;
};

/// The first of the heaviest values; the domain's first if there is none.
ValueId heaviest(std::span<const ValueRows> parts);

inline Work work_of_counting(std::span<const RowBlock> rows, const SlotBits& bits) {
  return rows.size() * (2 + bits.width / 14);
}

class RowIndex {
 public:
  /// `columns[attribute][row]` is below that attribute's domain size.
  RowIndex(Domains domains, std::span<const std::vector<ValueId>> columns,
           std::span<const std::uint64_t> counts);

  [[nodiscard]] const Domains& domains() const { return domains_; }
  [[nodiscard]] IdRange<AttributeId> ids() const { return IdRange<AttributeId>(domains_.size()); }
  [[nodiscard]] const RowSet& all_rows() const { return all_rows_; }
  /// How many orders each entry of the word stands for.
  [[nodiscard]] double word_weight(std::size_t word) const { return bits_.weights[word]; }
  [[nodiscard]] double orders_in(std::span<const RowBlock> rows) const;

  /// The counts of an attribute's values lie together, from its first slot on.
  [[nodiscard]] std::size_t slots() const { return slots_; }
  [[nodiscard]] std::size_t first_slot(AttributeId attribute) const {
    return first_slots_[attribute];
  }

  /// Adds the orders of each row to the slots of its values, and returns the work done.
  Work add_counts(std::span<const RowBlock> rows, std::span<double> counts) const;

  /// A wide attribute has no bitsets, and its slots follow those of all the narrow ones.
  [[nodiscard]] bool is_wide(AttributeId attribute) const {
    return domains_[attribute] > max_bitset_values;
  }
  [[nodiscard]] const std::vector<AttributeId>& wide_attributes() const { return wide_; }
  [[nodiscard]] std::size_t narrow_slots() const { return bits_.width; }
  [[nodiscard]] const SlotBits& bits() const { return bits_; }
  /// No other index has the same, even at the same address.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  /// Tells `visit` each entry's value and weight.
  template <typename Visit>
  Work for_each_wide_value(AttributeId attribute, std::span<const RowBlock> rows,
                           const Visit& visit) const {
    const ValueId* const values = wide_values_[attribute].data();
    Work work = 4 * rows.size();
    for (const RowBlock& block : rows) {
      const double weight = bits_.weights[block.word];
      for_each_entry(block, [&](std::size_t entry) {
        visit(values[entry], weight);
        ++work;
      });
    }
    return work;
  }

  /// The rows that have one of the values, or with `listed` false, the others.
  [[nodiscard]] RowSet select(const RowSet& rows, AttributeId attribute,
                              std::span<const ValueId> values, bool listed) const;
  [[nodiscard]] RowSet select(const RowSet& rows, const Condition& condition) const {
    return select(rows, condition.attribute, condition.values, true);
  }
  [[nodiscard]] RowSet select(RowSet rows, const When& when) const;
  /// Splits every cell by one more attribute.
  void refine(const Cells& cells, AttributeId attribute, Cells& refined) const;
  /// One part for each value that occurs, in the order of the values.
  [[nodiscard]] std::vector<ValueRows> partition(const RowSet& rows, AttributeId attribute) const;
  /// The same parts' orders alone.
  [[nodiscard]] std::vector<ValueCount> value_counts(const RowSet& rows,
                                                     AttributeId attribute) const;

 private:
  /// Above this, a bitset per value costs more than visiting the rows one by one.
  static constexpr std::size_t max_bitset_values = 48;

  void lay_out_slots();
  /// Returns the row of each entry.
  std::vector<std::uint32_t> lay_out_words(std::span<const std::uint64_t> counts);
  void fill_word(std::size_t word, AttributeId attribute, std::span<const ValueId> values);
  void refine_wide(const Cells& cells, AttributeId attribute, Cells& refined) const;
  [[nodiscard]] const std::uint64_t* bitsets(AttributeId attribute) const {
    return bits_.by_slot.data() + first_slots_[attribute];
  }

  inline static std::atomic<std::uint64_t> made = 0;
  std::uint64_t serial_ = ++made;
  Domains domains_;
  std::vector<std::size_t> first_slots_;
  std::size_t slots_ = 0;
  /// For the attributes that are not wide.
  SlotBits bits_;
  std::vector<AttributeId> wide_;
  /// For wide attributes only: the value of each entry.
  std::vector<std::vector<ValueId>> wide_values_;
  RowSet all_rows_;
};

}  // namespace conet::learn
