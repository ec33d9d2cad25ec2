#include "recommend/related.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace conet::recommend {
namespace {

/// Products sorted into groups.
struct Grouping {
  std::vector<std::uint32_t> members;
  std::vector<std::uint32_t> ends;
};

Grouping group_by(const std::vector<ValueId>& column) {
  Grouping grouping{.members = std::vector<std::uint32_t>(column.size())};
  std::iota(grouping.members.begin(), grouping.members.end(), 0);
  std::stable_sort(
      grouping.members.begin(), grouping.members.end(),
      [&](std::uint32_t left, std::uint32_t right) { return column[left] < column[right]; });
  for (std::uint32_t end = 1; end <= column.size(); ++end) {
    if (end == column.size() ||
        column[grouping.members[end]] != column[grouping.members[end - 1]]) {
      grouping.ends.push_back(end);
    }
  }
  return grouping;
}

/// The chance that a product agrees on `column` with another of its group; `if_alone` where there
/// is no other. Unlike mutual information, this does not favour groupings with many groups.
float agreement(const Grouping& grouping, const std::vector<ValueId>& column, float if_alone,
                std::vector<std::uint64_t>& seen) {
  double sum = 0;
  std::uint32_t begin = 0;
  std::uint64_t base = seen.back();
  for (const std::uint32_t end : grouping.ends) {
    // Counts start from a base above all earlier ones, which saves clearing them.
    std::uint64_t pairs = 0;
    for (std::uint32_t i = begin; i < end; ++i) {
      std::uint64_t& count = seen[column[grouping.members[i]]];
      const std::uint64_t before = std::max(count, base);
      pairs += before - base;
      count = before + 1;
    }
    const std::uint32_t size = end - begin;
    sum += size > 1 ? 2.0 * static_cast<double>(pairs) / (size - 1) : if_alone;
    base += size;
    begin = end;
  }
  seen.back() = base;
  return static_cast<float>(sum / static_cast<double>(column.size()));
}

/// Comparing all pairs of attributes is quadratic, so wide tables get fewer products.
Products sample_of(const Products& products, std::uint64_t seed) {
  constexpr std::size_t most_steps = 500'000'000;
  const std::size_t pairs = products.columns.size() * products.columns.size();
  const std::size_t wanted = std::clamp<std::size_t>(most_steps / pairs, 64, 2048);
  std::vector<std::uint32_t> kept(products.size());
  std::iota(kept.begin(), kept.end(), 0);
  Random(seed).shuffle(kept);
  kept.resize(std::min(wanted, kept.size()));
  return products.subset(kept);
}

/// Each attribute's parents and children.
Related neighbours_in(const Related& parents) {
  Related neighbours(parents.size());
  for (const AttributeId child : IdRange<AttributeId>(parents.size())) {
    for (const AttributeId parent : parents[child]) {
      neighbours[child].push_back(parent);
      neighbours[parent].push_back(child);
    }
  }
  return neighbours;
}

}  // namespace

Related find_related(const Products& products, const ValueNumbering& numbering,
                     const std::vector<std::vector<AttributeId>>& parents, std::uint64_t seed,
                     const Monitor& monitor) {
  const Products sample = sample_of(products, seed);
  std::vector<Grouping> groupings(parents.size());
  parallel_for(parents.size(), [&](std::size_t i) { groupings[i] = group_by(sample.columns[i]); });
  const Grouping one_group = group_by(std::vector<ValueId>(sample.size()));
  const Related neighbours = neighbours_in(parents);

  Related related(parents.size());
  parallel_for(parents.size(), [&](std::size_t target) {
    monitor.throw_if_stopped();
    const std::vector<ValueId>& column = sample.columns[target];
    std::vector<std::uint64_t> seen(numbering.domain_size(static_cast<AttributeId>(target)) + 1);
    const float by_chance = agreement(one_group, column, 1, seen);
    // The share of disagreements that knowing the other attribute removes.
    std::vector<float> gains(parents.size());
    for (const AttributeId other : numbering.ids()) {
      gains[other] = (agreement(groupings[other], column, by_chance, seen) - by_chance) /
                     std::max(1 - by_chance, 1e-6F);
    }
    // The net saw the whole history, and finds attributes that tell only in combination.
    const float least_gain = 8 / static_cast<float>(sample.size());
    for (const AttributeId other : neighbours[target]) {
      gains[other] = std::max(gains[other], least_gain) + 0.05F;
    }
    std::vector<AttributeId>& list = related[target];
    for (const AttributeId other : numbering.ids()) {
      if (other != target && gains[other] > least_gain) list.push_back(other);
    }
    std::stable_sort(list.begin(), list.end(), [&](AttributeId left, AttributeId right) {
      return gains[left] > gains[right];
    });
    list.resize(std::min(list.size(), max_related));
  });
  return related;
}

}  // namespace conet::recommend
