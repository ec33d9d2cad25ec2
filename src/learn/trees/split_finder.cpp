// Finds each attribute's best test "is its value in this list?" for one node, by the entropy that
// it saves. A *class* is the node's rows with one value of the target.
//
// There are too many lists to try them all. So the values are ranked by how their rows divide among
// the classes, and only the cuts of that ranking are tried. If 90% of cargo bikes, 10% of city
// bikes and 5% of racers have balloon tyres, the cuts are cargo | city, racer and cargo, city |
// racer. With two classes, the best list is always such a cut (Breiman, Friedman, Olshen and Stone,
// "Classification and Regression Trees", 1984). The ranking for more classes is our own heuristic.
//
// Invariant: a test lists some of its attribute's values but not all, and each side has
// `least_orders`.
#include "learn/trees/split_finder.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>
#include <tuple>

namespace conet::learn {
namespace {

/// More classes than this say little more about which test is best.
constexpr std::size_t max_groups = 12;
/// In bits. Less is rounding.
constexpr double least_saved = 0.01;

/// `count` is a whole number. Most are small, and the search asks for several at every cut.
double x_log_x(double count) {
  static const std::vector<double> small_x_log_x = [] {
    std::vector<double> table(8192);
    for (std::size_t x = 2; x < table.size(); ++x) table[x] = x * std::log2(x);
    return table;
  }();
  const auto whole = static_cast<std::int64_t>(count);
  return whole < std::ssize(small_x_log_x) ? small_x_log_x[whole] : count * std::log2(count);
}

/// The items before the cut or those after it, whichever are fewer.
template <typename Item>
std::span<Item> shorter_side(std::span<Item> items, std::size_t cut, bool ties_go_first) {
  const bool goes_first = 2 * cut == items.size() ? ties_go_first : 2 * cut < items.size();
  return goes_first ? items.first(cut) : items.subspan(cut);
}

}  // namespace

NodeOptions SplitFinder::analyse(const RowIndex& index, const TreeCosts& costs, AttributeId target,
                                 const RowSet& rows, const AttributeSet* only, WorkMeter& meter) {
  find_classes(index, costs, target, rows);
  NodeOptions options;
  if (!classes_.empty()) options.best = classes_.front().value;
  options.leaf_data_bits = costs.leaf_bits(target, group_weights_);
  // A test costs at least one bit for its list, and cannot save more than the leaf's data costs.
  if (classes_.size() > 1 && weight_ >= 2 * costs.least_orders &&
      options.leaf_data_bits > costs.split_bits + best_value_bits_ + 1) {
    count_classes(rows, only);
    only == nullptr ? find_all_options(options) : find_best_split(*only, options);
    std::ranges::sort(options.splits, {},
                      [](const Split& each) { return std::pair(-each.gain, each.attribute); });
    std::ranges::sort(options.lookups, {},
                      [](const Lookup& each) { return std::pair(each.bits, each.attribute); });
  }
  meter.add(work_ + 30 * (options.splits.size() + options.lookups.size()));
  return options;
}

std::vector<AttributeId> SplitFinder::most_telling(const RowIndex& index, const TreeCosts& costs,
                                                   AttributeId target, std::size_t count) {
  // The bits that chance saves for each degree of freedom: 1 / (2 ln 2).
  constexpr double chance_bits = 0.72;
  find_classes(index, costs, target, index.all_rows());
  if (classes_.size() < 2) return {};
  count_classes(index.all_rows(), nullptr);
  bounds_.clear();
  for (const AttributeId attribute : testable()) {
    const double freedom = (group_weights_.size() - 1.0) * (index.domains()[attribute] - 1.0);
    const double saved = most_saved_by(attribute) - chance_bits * freedom;
    if (attribute != target && saved > 0) bounds_.emplace_back(-saved, attribute);
  }
  std::ranges::sort(bounds_);
  // Of columns that are the same but for their names, one is enough.
  const auto end = std::unique(bounds_.begin(), bounds_.end(), [](auto one, auto other) {
    return std::abs(one.first - other.first) < 1e-7;
  });
  std::vector<AttributeId> telling;
  for (auto next = bounds_.begin(); next != end && telling.size() < count; ++next)
    telling.push_back(next->second);
  return telling;
}

const std::vector<AttributeId>& SplitFinder::testable() {
  if (costs_->candidates != nullptr) return (*costs_->candidates)[target_];
  while (all_.size() < index_->domains().size())
    all_.push_back(static_cast<AttributeId>(all_.size()));
  all_.resize(index_->domains().size());
  return all_;
}

void SplitFinder::find_all_options(NodeOptions& options) {
  options.splits.reserve(16);
  options.values.reserve(32);
  for (const AttributeId attribute : testable()) {
    // Where two values are about as common, chance alone makes some lookup save misses. A gain in
    // entropy shows that the attribute really matters.
    if (attribute == target_ || !find_split(attribute, most_saved_by(attribute), 0, options) ||
        !costs_->prices_misses()) {
      continue;
    }
    const auto [model_bits, saving] = choose_exceptions(attribute);
    if (exceptions_.empty()) continue;
    options.lookups.push_back(
        {attribute, static_cast<float>(model_bits), options.leaf_data_bits + model_bits - saving});
  }
}

void SplitFinder::find_best_split(const AttributeSet& allowed, NodeOptions& options) {
  bounds_.clear();
  for (const AttributeId attribute : testable()) {
    if (allowed.contains(attribute)) bounds_.emplace_back(most_saved_by(attribute), attribute);
  }
  if (bounds_.empty()) return;
  // Branch and bound: the most promising goes first, and its gain rules out most of the others.
  std::swap(bounds_.front(),
            *std::ranges::max_element(bounds_, {}, [](auto bound) { return bound.first; }));
  for (const auto& [most_saved, attribute] : bounds_) {
    find_split(attribute, most_saved, options.splits.empty() ? 0 : options.splits.back().gain,
               options);
  }
}

void SplitFinder::find_classes(const RowIndex& index, const TreeCosts& costs, AttributeId target,
                               const RowSet& rows) {
  index_ = &index;
  costs_ = &costs;
  target_ = target;
  best_value_bits_ = costs.best_value_bits(index.domains()[target]);
  if (costs.bins.empty() || costs.bins[target].empty()) {
    classes_ = index.partition(rows, target);
  } else {
    classes_.clear();
    for (const std::vector<ValueId>& bin : costs.bins[target]) {
      RowSet own = index.select(rows, target, bin, true);
      if (!own.empty()) classes_.push_back({bin.front(), index.orders_in(own), std::move(own)});
    }
  }
  std::ranges::sort(classes_, {},
                    [](const ValueRows& each) { return std::pair(-each.weight, each.value); });
  group_weights_.clear();
  for (const ValueRows& each : classes_) group_weights_.push_back(each.weight);
  weight_ = std::accumulate(group_weights_.begin(), group_weights_.end(), 0.0);
  work_ = 300 + 100 * classes_.size() + 3 * rows.size() * (1 + classes_.size());
}

void SplitFinder::count_classes(const RowSet& rows, const AttributeSet* only) {
  work_ += slots_.assign(*index_, rows, target_, only,
                         costs_->candidates != nullptr ? &testable() : nullptr);
  const std::size_t slots = slots_.size();
  const std::size_t groups = std::min(classes_.size(), max_groups);
  group_weights_.assign(groups, 0);
  counts_.resize(groups * slots);
  class_counts_.assign(slots, 0);
  tally_.reset(slots);
  // A lighter class could never pay for a rule of its own.
  const double rule_bits = costs_->split_bits + best_value_bits_;
  const double least_weight =
      costs_->prices_misses() ? rule_bits / costs_->miss_bits[target_] : HUGE_VAL;
  // The last group's counts are what the others leave of the totals.
  for (std::size_t rank = 0; rank < classes_.size(); ++rank) {
    const ValueRows& each = classes_[rank];
    group_weights_[std::min(rank, groups - 1)] += each.weight;
    work_ += slots_.add_counts(each.rows, class_counts_);
    if (rank >= groups && each.weight < least_weight) continue;
    if (rank < groups) std::copy_n(class_counts_.begin(), slots, &counts_[rank * slots]);
    tally_class(class_counts_.data(), rank, tally_);
    work_ += slots / 3;
  }
  if (classes_.size() > groups) {
    // What is left are the classes too light for a rule of their own.
    for (std::size_t slot = 0; slot < slots; ++slot) {
      double rest = tally_.totals[slot] += class_counts_[slot];
      for (std::size_t group = 0; group + 1 < groups; ++group) rest -= count(group, slot);
      counts_[(groups - 1) * slots + slot] = rest;
    }
    work_ += slots * groups;
  }
  entropy_ = 0;
  for (const double weight : group_weights_) entropy_ -= x_log_x(weight);
  entropy_ += x_log_x(weight_);
  entropies_.resize(slots);
  find_entropies(counts_.data(), tally_.totals.data(), groups, entropies_);
  work_ += (groups + 3) * slots / 2;
}

double SplitFinder::most_saved_by(AttributeId attribute) const {
  double saved = entropy_;
  for (auto [slot, end] = slots_.range(attribute); slot < end; ++slot) saved -= entropies_[slot];
  return saved;
}

void SplitFinder::rank_values(AttributeId attribute) {
  const auto [first, end] = slots_.range(attribute);
  ranked_.resize(end - first);
  std::size_t present = 0;
  for (std::size_t slot = first; slot < end; ++slot) {
    ranked_[present] = {0, slot};
    present += tally_.totals[slot] > 0 ? 1 : 0;
  }
  ranked_.resize(present);
  work_ += 20 + 15 * ranked_.size();
  if (ranked_.size() <= 2 || is_ordered(attribute)) return;
  // By the commonest class of their rows, and then by the falling share of the heaviest class.
  for (auto& [key, slot] : ranked_) {
    key = 2 * tally_.top_ranks[slot] - count(0, slot) / tally_.totals[slot];
  }
  std::sort(ranked_.begin(), ranked_.end(), [](const RankedValue& a, const RankedValue& b) {
    return a.key != b.key ? a.key < b.key : a.slot < b.slot;
  });
}

double SplitFinder::entropy_saved(std::span<const double> inside, double inside_weight) {
  double saved = entropy_ - x_log_x(inside_weight) - x_log_x(weight_ - inside_weight);
  for (std::size_t group = 0; group < group_weights_.size(); ++group) {
    saved += x_log_x(inside[group]) + x_log_x(group_weights_[group] - inside[group]);
  }
  work_ += 10 + 3 * group_weights_.size();
  return saved;
}

bool SplitFinder::find_split(AttributeId attribute, double most_saved, double least_gain,
                             NodeOptions& options) {
  const std::size_t domain = index_->domains()[attribute];
  const double fixed_bits = costs_->split_bits + best_value_bits_;
  // Where split_bits is negative, even an attribute with one value here passes the first of these.
  if (most_saved <= fixed_bits + 1 + least_gain || most_saved < least_saved) return false;
  rank_values(attribute);
  const std::span<const RankedValue> ranked = ranked_;
  const bool is_threshold = is_ordered(attribute);
  const auto list_bits = [&](std::size_t listed) {
    return is_threshold ? std::log2(ranked.size() - 1) : value_list_bits(domain, listed);
  };

  std::array<double, max_groups> inside{};
  double inside_weight = 0;
  double best_gain = least_gain;
  std::span<const RankedValue> best_list;
  for (std::size_t taken = 1; taken < ranked.size(); ++taken) {
    const std::size_t slot = ranked[taken - 1].slot;
    inside_weight += tally_.totals[slot];
    for (std::size_t group = 0; group < group_weights_.size(); ++group)
      inside[group] += count(group, slot);
    if (std::min(inside_weight, weight_ - inside_weight) < costs_->least_orders) continue;
    // Values that behave alike are not worth parting.
    if (!is_threshold && ranked.size() > 2 && ranked[taken - 1].key == ranked[taken].key) continue;
    const double saved = ranked.size() == 2 ? most_saved : entropy_saved(inside, inside_weight);
    if (saved - fixed_bits <= best_gain) continue;

    const auto list = is_threshold ? ranked.subspan(taken)
                                   : shorter_side(ranked, taken, 2 * inside_weight <= weight_);
    const double gain = saved - fixed_bits - list_bits(list.size());
    if (gain <= best_gain) continue;
    best_gain = gain;
    best_list = list;
  }
  if (best_list.empty()) return false;
  const std::size_t first_value = options.values.size();
  if (is_threshold) {
    // The numbers that no row here has go with their neighbours.
    for (std::size_t value = slots_.value(attribute, best_list.front().slot); value < domain;
         ++value) {
      options.values.push_back(static_cast<ValueId>(value));
    }
  } else {
    for (const RankedValue& listed : best_list)
      options.values.push_back(slots_.value(attribute, listed.slot));
    std::sort(options.values.begin() + first_value, options.values.end());
  }
  assert(options.values.size() - first_value < domain);
  options.splits.push_back({attribute, static_cast<float>(best_gain),
                            static_cast<float>(costs_->split_bits + list_bits(best_list.size())),
                            static_cast<std::uint32_t>(first_value),
                            static_cast<std::uint32_t>(options.values.size() - first_value)});
  return true;
}

std::pair<double, double> SplitFinder::choose_exceptions(AttributeId attribute) {
  const std::size_t domain = index_->domains()[attribute];
  exceptions_.clear();
  for (auto [slot, end] = slots_.range(attribute); slot < end; ++slot) {
    if (tally_.top_ranks[slot] == 0) continue;
    const double gain = (tally_.top_counts[slot] - count(0, slot)) * costs_->miss_bits[target_];
    exceptions_.push_back(
        {static_cast<std::uint32_t>(tally_.top_ranks[slot]), slots_.value(attribute, slot), gain});
  }
  std::sort(exceptions_.begin(), exceptions_.end(), [](const Exception& a, const Exception& b) {
    return std::tuple(a.rank, -a.gain, a.value) < std::tuple(b.rank, -b.gain, b.value);
  });
  work_ += 20 * exceptions_.size();

  // Each class keeps the prefix of its values that gains most.
  double model_bits = 0;
  double saving = 0;
  auto kept_end = exceptions_.begin();
  for (auto begin = exceptions_.begin(), end = begin; begin != exceptions_.end(); begin = end) {
    double gain = 0;
    double best_gain = 0;
    double best_bits = 0;
    auto best_end = begin;
    while (end != exceptions_.end() && end->rank == begin->rank) {
      gain += (end++)->gain;
      if (gain - costs_->split_bits <= best_gain - best_bits) continue;
      const double bits =
          costs_->split_bits + best_value_bits_ + value_list_bits(domain, end - begin);
      if (gain - bits <= best_gain - best_bits) continue;
      best_gain = gain;
      best_bits = bits;
      best_end = end;
    }
    model_bits += best_bits;
    saving += best_gain;
    for (auto kept = begin; kept != best_end; ++kept) *kept_end++ = *kept;
  }
  exceptions_.erase(kept_end, exceptions_.end());
  return {model_bits, saving};
}

LookupLists SplitFinder::lookup_lists(const RowIndex& index, const TreeCosts& costs,
                                      AttributeId target, const RowSet& rows, AttributeId attribute,
                                      WorkMeter& meter) {
  find_classes(index, costs, target, rows);
  count_classes(rows, nullptr);
  choose_exceptions(attribute);
  meter.add(work_);
  LookupLists lists;
  for (const Exception& exception : exceptions_) {
    const ValueId best = classes_[exception.rank].value;
    if (lists.empty() || lists.back().first != best) lists.push_back({best, {}});
    lists.back().second.push_back(exception.value);
  }
  for (auto& [best, values] : lists) std::sort(values.begin(), values.end());
  return lists;
}

}  // namespace conet::learn
