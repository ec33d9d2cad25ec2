// Coordinate descent on equation 2. One entry of a full table at a time gets the value that makes
// the orders shortest, given how many values of each order the other tables miss.
//
// Invariant: `lengths` holds the size of each row's code under the present entries.
#include "learn/short_nets/exact_entries.hpp"

#include <algorithm>
#include <cassert>

#include "learn/counting/attribute_set.hpp"

namespace conet::learn {
namespace {

void add_to_lengths(const RowSet& rows, int change, std::vector<std::uint16_t>& lengths) {
  for (const RowBlock& block : rows) {
    for_each_entry(block, [&](std::size_t entry) {
      assert(lengths[entry] + change >= 0);
      lengths[entry] += change;
    });
  }
}

/// A leaf whose rows disagree.
struct MixedLeaf {
  ValueId* best;
  double naming_bits;
  std::vector<ValueRows> classes;
};

/// Returns whether the leaf changed.
bool optimise_entry(const MixedLeaf& leaf, const RowIndex& index,
                    const std::vector<double>& pattern_bits, std::vector<std::uint16_t>& lengths) {
  const ValueRows* old = nullptr;
  const ValueRows* best = nullptr;
  double best_saving = 0;
  for (const ValueRows& each : leaf.classes) {
    const bool is_hit = each.value == *leaf.best;
    // The margin keeps rounding from swapping two equals for ever.
    double saving = each.weight * leaf.naming_bits + (is_hit ? 1e-6 * each.weight : 0);
    for (const RowBlock& block : each.rows) {
      for_each_entry(block, [&](std::size_t entry) {
        const std::size_t others = lengths[entry] - (is_hit ? 0 : 1);
        saving += index.word_weight(block.word) * (pattern_bits[others + 1] - pattern_bits[others]);
      });
    }
    if (is_hit) old = &each;
    if (best != nullptr && saving <= best_saving) continue;
    best = &each;
    best_saving = saving;
  }
  if (best == old) return false;
  add_to_lengths(old->rows, 1, lengths);
  add_to_lengths(best->rows, -1, lengths);
  *leaf.best = best->value;
  return true;
}

/// The leaves in which a second value is common enough to have a chance.
void add_mixed_leaves(PartTree& part, AttributeId target, const RowIndex& index,
                      std::vector<MixedLeaf>& leaves) {
  // One miss seldom costs three times as much as another, so a value three times rarer cannot win.
  constexpr double greatest_price_ratio = 3;
  for_each_leaf(part.tree, index, *part.rows, [&](std::uint32_t leaf, const RowSet& rows) {
    ValueId& best = part.tree.nodes[leaf].best;
    std::vector<ValueRows> classes = index.partition(rows, target);
    const double most = std::ranges::max_element(classes, {}, &ValueRows::weight)->weight;
    std::erase_if(classes, [&](const ValueRows& each) {
      return each.value != best && each.weight * greatest_price_ratio < most;
    });
    if (classes.size() < 2) return;
    leaves.push_back({&best, other_value_bits(index.domains()[target]), std::move(classes)});
  });
}

}  // namespace

void optimise_entries(std::vector<std::vector<PartTree>>& trees, const RowIndex& index,
                      WorkMeter& meter) {
  // Every change gains, so the rounds end by themselves. This only bounds the time.
  constexpr int max_rounds = 20;
  std::vector<std::vector<RowSet>> missed(trees.size());
  std::vector<std::vector<MixedLeaf>> leaves(trees.size());
  parallel_for_attributes(trees.size(), [&](AttributeId target) {
    for (PartTree& part : trees[target]) {
      missed[target].push_back(missed_rows(part.tree, target, index, *part.rows));
      add_mixed_leaves(part, target, index, leaves[target]);
    }
  });
  std::vector<std::uint16_t> lengths(64 * index.all_rows().size());
  for (const std::vector<RowSet>& parts : missed) {
    for (const RowSet& rows : parts) add_to_lengths(rows, 1, lengths);
  }

  const std::vector<double> pattern_bits = miss_pattern_bits(index.domains().size());
  bool has_changed = true;
  for (int round = 0; has_changed && round < max_rounds; ++round) {
    has_changed = false;
    for (const std::vector<MixedLeaf>& some : leaves) {
      meter.throw_if_stopped();
      for (const MixedLeaf& leaf : some)
        has_changed |= optimise_entry(leaf, index, pattern_bits, lengths);
    }
  }
}

}  // namespace conet::learn
