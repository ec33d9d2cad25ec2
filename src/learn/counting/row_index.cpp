// Builds the bitmap index, and selects, groups and counts rows with it.
#include "learn/counting/row_index.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "base/parallel.hpp"
#include "schema/value_bits.hpp"

namespace conet::learn {
namespace {

std::uint64_t bit_of(std::size_t entry) {
  return std::uint64_t{1} << (entry % 64);
}

}  // namespace

ValueId heaviest(std::span<const ValueRows> parts) {
  const auto found = std::ranges::max_element(parts, {}, &ValueRows::weight);
  return found == parts.end() ? ValueId{} : found->value;
}

RowIndex::RowIndex(Domains domains, std::span<const std::vector<ValueId>> columns,
                   std::span<const std::uint64_t> counts)
    : domains_(std::move(domains)), wide_values_(domains_.size()) {
  lay_out_slots();
  const std::vector<std::uint32_t> row_of = lay_out_words(counts);
  bits_.by_slot.resize(all_rows_.size() * bits_.width);
  // Beyond the caches, fetching the entries would take longer than the popcounts.
  constexpr std::size_t most_chunks = std::size_t{1} << 19;
  const std::size_t chunks = (row_of.size() + 1) * bits_.chunks();
  if (chunks <= most_chunks) bits_.by_entry.resize(chunks);
  for (const AttributeId attribute : wide_) wide_values_[attribute].resize(row_of.size());
  // 4,096 rows, beside which starting a task costs little.
  constexpr std::size_t words_per_task = 64;
  parallel_ranges(all_rows_.size(), words_per_task, [&](std::size_t begin, std::size_t end) {
    std::array<ValueId, 64> values;
    for (std::size_t word = begin; word < end; ++word) {
      const std::size_t size = std::popcount(all_rows_[word].mask);
      const std::uint32_t* const rows = &row_of[64 * word];
      for (const AttributeId attribute : ids()) {
        const ValueId* const column = columns[attribute].data();
        for (std::size_t entry = 0; entry < size; ++entry) values[entry] = column[rows[entry]];
        fill_word(word, attribute, {values.data(), size});
      }
    }
  });
}

void RowIndex::fill_word(std::size_t word, AttributeId attribute, std::span<const ValueId> values) {
  assert(std::ranges::max(values) < domains_[attribute]);
  if (is_wide(attribute)) {
    std::copy(values.begin(), values.end(), &wide_values_[attribute][64 * word]);
    return;
  }
  std::array<std::uint64_t, std::bit_width(max_bitset_values)> all_planes;
  const std::span planes = std::span(all_planes).first(std::bit_width(domains_[attribute] - 1));
  split_into_planes(values, planes);
  const std::size_t first = first_slots_[attribute];
  rows_by_value(planes, all_rows_[word].mask,
                {&bits_.by_slot[word * bits_.width + first], domains_[attribute]});
  if (bits_.by_entry.empty()) return;
  const std::size_t stride = bits_.chunks();
  EntryChunk* chunks = &bits_.by_entry[64 * word * stride];
  for (const ValueId value : values) {
    chunks[(first + value) / EntryChunk::slots].set((first + value) % EntryChunk::slots);
    chunks += stride;
  }
}

void RowIndex::lay_out_slots() {
  first_slots_.resize(domains_.size());
  const auto give_slots = [&](AttributeId attribute) {
    first_slots_[attribute] = slots_;
    slots_ += domains_[attribute];
  };
  for (const AttributeId attribute : ids()) {
    if (is_wide(attribute)) {
      wide_.push_back(attribute);
    } else {
      give_slots(attribute);
    }
  }
  const auto pad = [&] { slots_ += (slots_per_step - slots_ % slots_per_step) % slots_per_step; };
  pad();
  bits_.width = slots_;
  for (const AttributeId attribute : wide_) give_slots(attribute);
  pad();
}

std::vector<std::uint32_t> RowIndex::lay_out_words(std::span<const std::uint64_t> counts) {
  std::array<std::vector<std::uint32_t>, 64> rows_by_power;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    for_each_entry({counts[row], 0},
                   [&](std::size_t power) { rows_by_power[power].push_back(row); });
  }
  std::vector<std::uint32_t> row_of;
  for (std::size_t power = 0; power < rows_by_power.size(); ++power) {
    for (const std::uint32_t row : rows_by_power[power]) {
      if (row_of.size() % 64 == 0) {
        all_rows_.push_back({0, bits_.weights.size()});
        bits_.weights.push_back(static_cast<double>(bit_of(power)));
      }
      all_rows_.back().mask |= bit_of(row_of.size());
      row_of.push_back(row);
    }
    row_of.resize(bits_.weights.size() * 64);
  }
  return row_of;
}

double RowIndex::orders_in(std::span<const RowBlock> rows) const {
  return sum_popcounts(rows, bits_.weights.data());
}

Work RowIndex::add_counts(std::span<const RowBlock> rows, std::span<double> counts) const {
  add_slot_counts(rows, bits_, counts.data());
  Work work = work_of_counting(rows, bits_);
  for (const AttributeId attribute : wide_) {
    double* const first = &counts[first_slots_[attribute]];
    work += for_each_wide_value(attribute, rows,
                                [&](ValueId value, double weight) { first[value] += weight; });
  }
  return work;
}

RowSet RowIndex::select(const RowSet& rows, AttributeId attribute, std::span<const ValueId> values,
                        bool listed) const {
  RowSet selected = rows;
  const std::uint64_t flip = listed ? 0 : ~std::uint64_t{0};
  const auto keep = [&](const auto& listed_in) {
    std::size_t size = 0;
    for (const RowBlock block : rows) {
      const std::uint64_t mask = block.mask & (listed_in(block) ^ flip);
      // An empty block is overwritten by the next, which spares a branch that is hard to predict.
      selected[size] = {mask, block.word};
      size += mask != 0 ? 1 : 0;
    }
    selected.resize(size);
  };
  if (is_wide(attribute)) {
    std::vector<std::uint8_t> is_listed(domains_[attribute]);
    for (const ValueId value : values) is_listed[value] = 1;
    keep([&](RowBlock block) {
      std::uint64_t mask = 0;
      for_each_entry(block, [&](std::size_t entry) {
        mask |= bit_of(entry) * is_listed[wide_values_[attribute][entry]];
      });
      return mask;
    });
    return selected;
  }
  const std::uint64_t* const bits = bitsets(attribute);
  const std::size_t width = bits_.width;
  if (values.size() == 1) {
    keep([=, value = values[0]](RowBlock block) { return bits[block.word * width + value]; });
  } else {
    keep([=](RowBlock block) {
      std::uint64_t mask = 0;
      for (const ValueId value : values) mask |= bits[block.word * width + value];
      return mask;
    });
  }
  return selected;
}

RowSet RowIndex::select(RowSet rows, const When& when) const {
  for (const Condition& condition : when) rows = select(rows, condition);
  return rows;
}

void RowIndex::refine(const Cells& cells, AttributeId attribute, Cells& refined) const {
  if (is_wide(attribute)) {
    refine_wide(cells, attribute, refined);
    return;
  }
  const std::size_t domain = domains_[attribute];
  std::size_t size = 0;
  for (std::size_t value = 0; value < domain; ++value) {
    refined.make_room(size + cells.size);
    const std::uint64_t* const bits = bitsets(attribute) + value;
    const std::size_t width = bits_.width;
    const RowBlock* const blocks = cells.blocks.data();
    const std::uint64_t* const keys = cells.keys.data();
    RowBlock* const new_blocks = refined.blocks.data();
    std::uint64_t* const new_keys = refined.keys.data();
    const std::uint64_t key_step = value * cells.key_count;
    for (std::size_t at = 0, end = cells.size; at < end; ++at) {
      const RowBlock block{blocks[at].mask & bits[blocks[at].word * width], blocks[at].word};
      new_blocks[size] = block;
      new_keys[size] = keys[at] + key_step;
      size += block.mask != 0 ? 1 : 0;
    }
  }
  refined.size = size;
  refined.key_count = cells.key_count * domain;
}

/// A counting sort by value, of one block for each value in each block.
void RowIndex::refine_wide(const Cells& cells, AttributeId attribute, Cells& refined) const {
  const std::vector<ValueId>& values = wide_values_[attribute];
  std::vector<std::uint32_t> ends(domains_[attribute]);
  std::vector<std::uint32_t> seen_in(ends.size());
  const auto is_new = [&](ValueId value, std::uint32_t at) {
    return std::exchange(seen_in[value], at + 1) != at + 1;
  };
  for (std::uint32_t at = 0; at < cells.size; ++at) {
    for_each_entry(cells.blocks[at], [&](std::size_t entry) {
      ends[values[entry]] += is_new(values[entry], at) ? 1 : 0;
    });
  }
  std::uint32_t size = 0;
  for (std::uint32_t& end : ends) size += std::exchange(end, size);
  refined.make_room(size);
  std::fill(seen_in.begin(), seen_in.end(), 0);
  for (std::uint32_t at = 0; at < cells.size; ++at) {
    for_each_entry(cells.blocks[at], [&](std::size_t entry) {
      const ValueId value = values[entry];
      if (is_new(value, at)) {
        refined.keys[ends[value]] = cells.keys[at] + value * cells.key_count;
        refined.blocks[ends[value]++] = {0, cells.blocks[at].word};
      }
      refined.blocks[ends[value] - 1].mask |= bit_of(entry);
    });
  }
  refined.size = size;
  refined.key_count = cells.key_count * domains_[attribute];
}

std::vector<ValueRows> RowIndex::partition(const RowSet& rows, AttributeId attribute) const {
  thread_local Cells whole;
  thread_local Cells cells;
  whole.assign(rows);
  refine(whole, attribute, cells);
  std::vector<ValueRows> parts;
  for (std::size_t at = 0; at < cells.size;) {
    const std::span<const RowBlock> part = cells.cell_at(at);
    parts.push_back(
        {static_cast<ValueId>(cells.keys[at]), orders_in(part), {part.begin(), part.end()}});
    at += part.size();
  }
  return parts;
}

std::vector<ValueCount> RowIndex::value_counts(const RowSet& rows, AttributeId attribute) const {
  std::vector<ValueCount> counts;
  for (const ValueRows& part : partition(rows, attribute)) {
    counts.push_back({part.value, static_cast<std::uint64_t>(part.weight)});
  }
  return counts;
}

}  // namespace conet::learn
