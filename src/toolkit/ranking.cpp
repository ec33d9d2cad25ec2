// The paper's definitions, computed straight from a linear order that lists every alternative.
//
// Invariant: `by_rank_` and `ranks_` are inverse permutations.
#include "conet/ranking.hpp"

#include <algorithm>
#include <cassert>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "net/co/conditions.hpp"
#include "net/co/rows.hpp"
#include "net/rankings/induced_tables.hpp"

namespace conet {
namespace {

constexpr std::uint32_t unranked = 0xFFFFFFFF;

/// Visits, in lexicographic order of the other attributes, the index of each alternative that has
/// the first value of `attribute`, and the order on its values there.
template <typename Visit>
void for_each_context(const Schema& schema, std::span<const std::uint32_t> ranks,
                      AttributeId attribute, const Visit& visit) {
  const std::size_t stride = stride_of(attribute, schema);
  std::vector<ValueId> values;
  for (const ValueId value : schema.value_ids(attribute)) values.push_back(value);
  for (std::size_t block = 0; block < ranks.size(); block += stride * values.size()) {
    for (std::size_t first = block; first < block + stride; ++first) {
      std::ranges::sort(values, {}, [&](ValueId value) { return ranks[first + value * stride]; });
      visit(first, values);
    }
  }
}

/// Attributes are tested in one fixed order, so the diagram tests only those that matter.
BuildDiagram tables_of(const Schema& schema, std::span<const std::uint32_t> ranks) {
  return [&schema, ranks](AttributeId attribute, DiagramStore& store, const NameOrder& name) {
    if (schema.domain_size(attribute) == 1) {
      return RuleDiagram::leaf(name(ValueOrder::linear({ValueId{0}})));
    }
    std::vector<RuleDiagram::Link> level;
    for_each_context(schema, ranks, attribute, [&](std::size_t, const std::vector<ValueId>& order) {
      level.push_back(RuleDiagram::leaf(name(ValueOrder::linear(order))));
    });
    for (std::size_t index = schema.size(); index-- > 0;) {
      const auto other = static_cast<AttributeId>(index);
      const std::size_t size = schema.domain_size(other);
      if (other == attribute || size == 1) continue;
      for (std::size_t group = 0; group < level.size() / size; ++group) {
        const auto first = level.begin() + group * size;
        level[group] = store.branch(other, {first, first + size});
      }
      level.resize(level.size() / size);
    }
    return level.front();
  };
}

/// At most 20, as there are at most 2^20 alternatives.
std::vector<AttributeId> attributes_with_a_choice(const Schema& schema) {
  std::vector<AttributeId> attributes;
  for (const AttributeId attribute : schema.ids()) {
    if (schema.domain_size(attribute) > 1) attributes.push_back(attribute);
  }
  return attributes;
}

}  // namespace

Ranking::Ranking(const Table& best_first) : schema_(best_first.schema) {
  const auto count = count_alternatives_up_to(*schema_, limits::ranked_alternatives);
  if (!count) {
    fail("a ranking lists every combination of its columns' values, and may have at most {}",
         with_commas(limits::ranked_alternatives));
  }
  ranks_.assign(*count, unranked);
  Row row(schema_->size());
  for (std::size_t position = 0; position < best_first.rows(); ++position) {
    best_first.copy_row(position, row);
    check_alternative(row, *schema_);
    by_rank_.push_back(alternative_index(row, *schema_));
    std::uint32_t& rank = ranks_[by_rank_.back()];
    if (rank != unranked) {
      fail("a ranking lists each alternative once, but places {} and {} both have {}", rank + 1,
           position + 1, describe(choices_of(row), *schema_));
    }
    rank = position;
  }
  if (size() == *count) return;
  const auto missing = std::find(ranks_.begin(), ranks_.end(), unranked) - ranks_.begin();
  fail("a ranking lists every alternative, but this has {} of {}; it lacks {}", with_commas(size()),
       with_commas(*count),
       describe(choices_of(alternative_by_index(missing, *schema_)), *schema_));
}

std::size_t Ranking::rank(RowView alternative) const {
  check_alternative(alternative, *schema_);
  return ranks_[alternative_index(alternative, *schema_)] + 1;
}

Row Ranking::optimise(RowView partial) const {
  check_partial(partial, *schema_);
  const auto fits = [](ValueId chosen, ValueId value) {
    return chosen == open_value || chosen == value;
  };
  for (std::size_t position = 0;; ++position) {
    assert(ranks_[by_rank_[position]] == position);
    Row row = alternative_by_index(by_rank_[position], *schema_);
    if (std::equal(partial.begin(), partial.end(), row.begin(), fits)) return row;
  }
}

std::vector<Row> Ranking::inverse_of_opt(RowView alternative) const {
  const std::vector<AttributeId> attributes = attributes_with_a_choice(*schema_);
  // The sets of attributes on which a better alternative agrees, as bit masks.
  std::vector<bool> is_beaten(std::size_t{1} << attributes.size());
  for (std::size_t better = rank(alternative) - 1; better-- > 0;) {
    const Row row = alternative_by_index(by_rank_[better], *schema_);
    std::size_t agreed = 0;
    for (std::size_t bit = 0; bit < attributes.size(); ++bit) {
      if (row[attributes[bit]] == alternative[attributes[bit]]) agreed |= std::size_t{1} << bit;
    }
    is_beaten[agreed] = true;
  }
  std::vector<Row> rows;
  for (std::size_t mask = is_beaten.size(); mask-- > 0;) {
    Row row = schema_->open_row();
    for (std::size_t bit = 0; bit < attributes.size(); ++bit) {
      if (((mask >> bit) & 1U) == 0) continue;
      row[attributes[bit]] = alternative[attributes[bit]];
      if (is_beaten[mask]) is_beaten[mask ^ (std::size_t{1} << bit)] = true;
    }
    if (!is_beaten[mask]) rows.push_back(std::move(row));
  }
  std::reverse(rows.begin(), rows.end());
  return rows;
}

bool Ranking::is_uniquely_encoding() const {
  // What completes to an alternative must keep each value that a swap would improve, so it lies
  // between that code and the alternative. Every partial instantiation completes to one
  // alternative, so the codes all work exactly when these intervals add up to no more than that.
  std::vector<std::uint8_t> best_values(size());
  std::uint64_t partial_instantiations = 1;
  for (const AttributeId attribute : attributes_with_a_choice(*schema_)) {
    partial_instantiations *= schema_->domain_size(attribute) + 1;
    const std::size_t stride = stride_of(attribute, *schema_);
    for_each_context(*schema_, ranks_, attribute, [&](std::size_t first, const auto& order) {
      ++best_values[first + order.front() * stride];
    });
  }
  std::uint64_t in_intervals = 0;
  for (const std::uint8_t count : best_values) in_intervals += std::uint64_t{1} << count;
  return in_intervals == partial_instantiations;
}

CpNet Ranking::induced_cp_net() const {
  return cp_net_from_diagrams(schema_, tables_of(*schema_, ranks_));
}

CoNet Ranking::induced_co_net() const {
  return co_net_from_diagrams(schema_, tables_of(*schema_, ranks_));
}

}  // namespace conet
