// Everything that one node of a decision tree could do with its rows, whatever parents are allowed.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "learn/counting/compact_slots.hpp"
#include "learn/counting/tally_kernel.hpp"

namespace conet::learn {

/// By target: the only attributes that its tree may test.
using Candidates = std::vector<std::vector<AttributeId>>;

struct TreeCosts {
  [[nodiscard]] bool prices_misses() const { return !miss_bits.empty(); }
  [[nodiscard]] double best_value_bits(std::size_t domain) const {
    return prices_misses() ? std::log2(domain) : 0;
  }

  /// What the rows of a leaf cost, given the counts of the values that occur, greatest first.
  std::function<double(AttributeId target, std::span<const double> counts)> leaf_bits;
  /// What a test and the extra leaf cost, apart from the test's values and the leaf's best value.
  double split_bits = 0;
  /// By attribute, where leaves are priced by their misses. Then leaves also pay for naming their
  /// best value, and a node may end in a Lookup.
  std::vector<double> miss_bits;
  /// Each side of a test has at least so many orders.
  double least_orders = 1;
  /// By attribute, if any is a number: whether its tests are thresholds.
  std::vector<bool> is_ordered;
  /// By attribute, if any has them: ranges of values that count as one when it is the target.
  std::vector<std::vector<std::vector<ValueId>>> bins;
  /// Null allows all.
  const Candidates* candidates = nullptr;
};

/// A test with two outcomes.
struct Split {
  AttributeId attribute;
  /// The entropy that it saves, less its cost.
  float gain;
  float bits;
  /// Its values, sorted, in NodeOptions::values.
  std::uint32_t first_value;
  std::uint32_t value_count;
};

/// A last test, after which each value of the attribute has the best value that pays for it.
struct Lookup {
  AttributeId attribute;
  float model_bits;
  double bits;
};

using LookupLists = std::vector<std::pair<ValueId, std::vector<ValueId>>>;

struct NodeOptions {
  ValueId best{};
  double leaf_data_bits = 0;
  /// Those that gain, the best first.
  std::vector<Split> splits;
  std::vector<Lookup> lookups;
  std::vector<ValueId> values;
};

/// Working memory for one thread.
class SplitFinder {
 public:
  /// With `only`, it looks for the best test on those attributes, and may leave out all others.
  NodeOptions analyse(const RowIndex& index, const TreeCosts& costs, AttributeId target,
                      const RowSet& rows, const AttributeSet* only, WorkMeter& meter);

  /// At most so many attributes, which by themselves tell most about the target.
  std::vector<AttributeId> most_telling(const RowIndex& index, const TreeCosts& costs,
                                        AttributeId target, std::size_t count);

  /// The values that a Lookup on `attribute` lists, under their best values.
  LookupLists lookup_lists(const RowIndex& index, const TreeCosts& costs, AttributeId target,
                           const RowSet& rows, AttributeId attribute, WorkMeter& meter);

 private:
  struct Exception {
    std::uint32_t rank;
    ValueId value;
    double gain;
  };
  struct RankedValue {
    double key;
    std::size_t slot;
  };

  void find_classes(const RowIndex& index, const TreeCosts& costs, AttributeId target,
                    const RowSet& rows);
  void count_classes(const RowSet& rows, const AttributeSet* only);
  [[nodiscard]] const std::vector<AttributeId>& testable();
  void find_all_options(NodeOptions& options);
  void find_best_split(const AttributeSet& allowed, NodeOptions& options);
  /// No test tells more than the attribute's value does.
  [[nodiscard]] double most_saved_by(AttributeId attribute) const;
  [[nodiscard]] bool is_ordered(AttributeId attribute) const {
    return !costs_->is_ordered.empty() && costs_->is_ordered[attribute];
  }
  void rank_values(AttributeId attribute);
  double entropy_saved(std::span<const double> inside, double inside_weight);
  /// False if no test on the attribute gains more than `least_gain`.
  bool find_split(AttributeId attribute, double most_saved, double least_gain,
                  NodeOptions& options);
  /// Leaves the values worth listing in exceptions_, and returns the table's cost and its saving.
  std::pair<double, double> choose_exceptions(AttributeId attribute);
  [[nodiscard]] double count(std::size_t group, std::size_t slot) const {
    return counts_[group * slots_.size() + slot];
  }

  const RowIndex* index_ = nullptr;
  const TreeCosts* costs_ = nullptr;
  AttributeId target_{};
  std::vector<AttributeId> all_;
  Work work_ = 0;
  double best_value_bits_ = 0;
  /// The rows by their value of the target, the heaviest first.
  std::vector<ValueRows> classes_;
  /// Light classes are counted together, as the last group.
  std::vector<double> group_weights_;
  double weight_ = 0;
  double entropy_ = 0;
  CompactSlots slots_;
  std::vector<double> counts_;
  std::vector<double> class_counts_;
  ClassTally tally_;
  std::vector<double> entropies_;
  std::vector<std::pair<double, AttributeId>> bounds_;
  std::vector<RankedValue> ranked_;
  std::vector<Exception> exceptions_;
};

}  // namespace conet::learn
