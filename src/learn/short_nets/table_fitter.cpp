// Counts the cells of parent sets, and searches the neighbours of the best sets that are allowed.
#include "learn/short_nets/table_fitter.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "learn/counting/tally_kernel.hpp"

namespace conet::learn {
namespace {

/// How many parents may be added in the hope of a gain from the next.
constexpr std::size_t lookahead = 2;
/// A fit takes the first extension that its order allows, and a dozen nearly always hold one.
constexpr std::size_t extensions_kept = 12;
/// In bits. Smaller differences are rounding.
constexpr double least_gain = 1e-6;

/// What the rows cost under one set of parents, and by slot under that set and one more parent.
struct CellCounts {
  void count(const RowIndex& index, const RowSet& rows, AttributeId target,
             std::vector<AttributeId> parents, WorkMeter& meter) {
    // A split costs the number of blocks so far times the domain, so the widest go first.
    const Domains& domains = index.domains();
    std::ranges::stable_sort(parents, std::greater(), [&](AttributeId id) { return domains[id]; });
    parents.insert(parents.begin(), target);
    work_ = 2000 + 3 * index.slots();
    cells_.assign(rows);
    for (const AttributeId attribute : parents) {
      index.refine(cells_, attribute, spare_);
      work_ += std::min(cells_.size * domains[attribute], 12 * spare_.size) + spare_.size;
      std::swap(cells_, spare_);
    }
    for (auto* sums : {&hits, &purities, &class_counts_}) sums->assign(index.slots(), 0);
    tally_.reset(index.slots());
    weight = own_hits = own_purity = 0;
    for (std::size_t at = 0; at < cells_.size;) at = count_cell(index, at, domains[target]);
    meter.add(work_);
  }

  /// Cells with one class are left out of all of these, since no parent can change them.
  double weight = 0;
  double own_hits = 0;
  double own_purity = 0;
  std::vector<double> hits;
  std::vector<double> purities;

 private:
  /// Returns where the next cell starts.
  std::size_t count_cell(const RowIndex& index, std::size_t at, std::size_t classes) {
    const std::uint64_t end_key = (cells_.keys[at] / classes + 1) * classes;
    const auto is_in_cell = [&](std::size_t block) {
      return block < cells_.size && cells_.keys[block] < end_key;
    };
    const std::size_t second = at + cells_.cell_at(at).size();
    if (!is_in_cell(second)) return second;

    double total = 0;
    double top = 0;
    double squares = 0;
    while (is_in_cell(at)) {
      const std::span<const RowBlock> rows = cells_.cell_at(at);
      const double class_weight = index.orders_in(rows);
      total += class_weight;
      top = std::max(top, class_weight);
      squares += class_weight * class_weight;
      work_ += index.add_counts(rows, class_counts_) + 3 * rows.size() + index.slots() / 3;
      tally_class(class_counts_.data(), 0, tally_);
      at += rows.size();
    }
    settle_tally(tally_, hits.data(), purities.data());
    weight += total;
    own_hits += top;
    own_purity += squares / total;
    return at;
  }

  Work work_ = 0;
  Cells cells_;
  Cells spare_;
  ClassTally tally_;
  std::vector<double> class_counts_;
};

std::uint32_t add_subtree(Tree& tree, const RowIndex& index, const RowSet& rows, AttributeId target,
                          std::span<const AttributeId> parents) {
  const std::vector<ValueRows> classes = index.partition(rows, target);
  const ValueId best = heaviest(classes);
  const std::uint32_t at = tree.add_leaf(best);
  if (parents.empty() || classes.size() < 2) return at;
  Tree::Node node{.best = best, .tested = parents.front()};
  for (const ValueRows& part : index.partition(rows, node.tested)) {
    node.arms.push_back(
        {{part.value}, add_subtree(tree, index, part.rows, target, parents.subspan(1))});
  }
  node.otherwise = tree.add_leaf(best);
  tree.nodes[at] = std::move(node);
  return at;
}

}  // namespace

TableFitter::TableFitter(const RowIndex& index, RowSet rows, std::vector<double> miss_bits,
                         WorkMeter& meter)
    : index_(index),
      rows_(std::move(rows)),
      miss_bits_(std::move(miss_bits)),
      meter_(meter),
      caches_(index.domains().size()) {}

void TableFitter::offer(AttributeId target, Candidate candidate) {
  std::vector<Candidate>& candidates = caches_[target].candidates;
  auto place = candidates.begin();
  for (; place != candidates.end() && place->bits < candidate.bits + least_gain; ++place) {
    if (place->parents.is_subset_of(candidate.parents)) break;
  }
  const bool is_beaten = place != candidates.end() && place->bits < candidate.bits + least_gain;
  meter_.add(50 + 2 * (is_beaten ? place - candidates.begin() : 2 * candidates.size()));
  if (is_beaten) return;
  place = candidates.insert(place, std::move(candidate));
  const auto is_superset = [&](const Candidate& worse) {
    return place->parents.is_subset_of(worse.parents);
  };
  candidates.erase(std::remove_if(place + 1, candidates.end(), is_superset), candidates.end());
}

const std::vector<AttributeId>& TableFitter::extend(AttributeId target,
                                                    const AttributeSet& parents) {
  Cache& cache = caches_[target];
  const auto [entry, is_new] = cache.extensions.try_emplace(parents);
  meter_.add(150);
  if (!is_new) return entry->second;

  thread_local CellCounts counts;
  std::vector<AttributeId> members = parents.members();
  counts.count(index_, rows_, target, members, meter_);
  const Domains& domains = index_.domains();
  const double table = full_table_bits(domains, target, members);
  const double data = miss_bits_[target] * (counts.weight - counts.own_hits);
  offer(target, {table + data, data, parents});

  std::vector<std::pair<double, AttributeId>> extensions;
  members.emplace_back();
  for (const AttributeId added : index_.ids()) {
    if (added == target || domains[added] == 1 || parents.contains(added)) continue;
    members.back() = added;
    const double growth = full_table_bits(domains, target, members) - table;
    double gain = -counts.own_hits;
    double purer = -counts.own_purity;
    const std::size_t first = index_.first_slot(added);
    for (std::size_t slot = first; slot < first + domains[added]; ++slot) {
      gain += counts.hits[slot];
      purer += counts.purities[slot];
    }

    gain *= miss_bits_[target];
    purer *= miss_bits_[target];
    // Purer cells promise a gain from one more parent, but that would at least double the table.
    if (purer > growth && 2 * growth < data) extensions.emplace_back(growth - purer, added);
    if (gain <= std::max(growth, least_gain)) continue;
    Candidate candidate{table + growth + data - gain, data - gain, parents};
    candidate.parents.insert(added);
    offer(target, std::move(candidate));
  }
  meter_.add(60 * domains.size());
  std::sort(extensions.begin(), extensions.end());
  extensions.resize(std::min(extensions.size(), extensions_kept));
  for (const auto& [loss, added] : extensions) entry->second.push_back(added);
  return entry->second;
}

void TableFitter::explore(AttributeId target, AttributeSet parents, bool with_swaps,
                          const AttributeSet& allowed) {
  if (with_swaps) {
    for (const AttributeId dropped : parents.members()) {
      parents.erase(dropped);
      extend(target, parents);
      parents.insert(dropped);
    }
  }
  for (std::size_t step = 0; step <= lookahead; ++step) {
    const std::vector<AttributeId>& extensions = extend(target, parents);
    const auto extension = std::find_if(extensions.begin(), extensions.end(),
                                        [&](AttributeId added) { return allowed.contains(added); });
    if (extension == extensions.end()) break;
    parents.insert(*extension);
  }
}

Fit TableFitter::fit(AttributeId target, const AttributeSet& allowed) {
  Cache& cache = caches_[target];
  const AttributeSet nothing(caches_.size());
  if (cache.candidates.empty()) extend(target, nothing);
  // Exploring changes the list, so the look starts again whenever it counted something new.
  std::size_t explored = 0;
  for (std::size_t at = 0; at < cache.candidates.size() && explored < breadth_; ++at) {
    Candidate& candidate = cache.candidates[at];
    if (!candidate.parents.is_subset_of(allowed)) continue;
    const std::size_t counted = cache.extensions.size();
    explore(target, candidate.parents, !std::exchange(candidate.has_swaps, true), allowed);
    ++explored;
    if (cache.extensions.size() == counted) continue;
    meter_.add(2 * at);
    explored = 0;
    at = -1;
  }

  Fit fit{.sensitive = nothing};
  Work work = 100;
  for (const Candidate& candidate : cache.candidates) {
    work += 4;
    if (const auto missing = candidate.parents.first_outside(allowed)) {
      fit.sensitive.insert(*missing);
      continue;
    }
    fit.bits = candidate.bits;
    fit.data_bits = candidate.data_bits;
    fit.sensitive |= fit.parents = candidate.parents;
    break;
  }
  assert(fit.bits > 0 && fit.parents.is_subset_of(allowed));
  meter_.add(work);
  return fit;
}

Fit TableFitter::refit(AttributeId target, const AttributeSet& parents) {
  extend(target, AttributeSet(caches_.size()));
  extend(target, parents);
  return fit(target, parents);
}

Tree TableFitter::tree(AttributeId target, const AttributeSet& parents) {
  // The widest parent goes last, where its values gather into lists.
  std::vector<AttributeId> tests = parents.members();
  std::ranges::stable_sort(tests, {}, [&](AttributeId id) { return index_.domains()[id]; });
  Tree tree;
  add_subtree(tree, index_, rows_, target, tests);
  meter_.add(500 * tree.nodes.size() + 30 * rows_.size() * tests.size());
  return tree;
}

}  // namespace conet::learn
