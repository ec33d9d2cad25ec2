// Times compare() beside unpruned search, on random acyclic nets of binary attributes.
#include <fmt/core.h>

#include <string_view>

#include "base/fail.hpp"
#include "base/random.hpp"
#include "conet/dominance.hpp"
#include "conet/generate.hpp"
#include "timing.hpp"

namespace conet::bench {
namespace {

constexpr std::size_t binary_attributes = 20;

/// Breadth-first search over worsening swaps, made as fast as plain search gets: alternatives are
/// bit masks, tables are flat, and the visited set is a bitmap. It stops at the target, and skips
/// the other direction after a success, as an acyclic net allows.
class UnprunedSearch {
 public:
  explicit UnprunedSearch(const CpNet& net) {
    for (const AttributeId attribute : net.schema().ids()) {
      FlatTable& table = tables_.emplace_back(FlatTable{net.table(attribute).parents, {}});
      Row row(binary_attributes);
      for (std::size_t index = 0; index < std::size_t{1} << table.parents.size(); ++index) {
        for (std::size_t bit = 0; bit < table.parents.size(); ++bit) {
          row[table.parents[bit]] = static_cast<ValueId>((index >> bit) & 1U);
        }
        table.best.push_back(net.order(attribute, row).best());
      }
    }
  }

  Dominance compare(RowView first, RowView second) {
    visited = 0;
    if (mask_of(first) == mask_of(second)) return Dominance::equal;
    if (reaches(mask_of(first), mask_of(second))) return Dominance::first;
    return reaches(mask_of(second), mask_of(first)) ? Dominance::second : Dominance::incomparable;
  }

  std::uint64_t visited = 0;

 private:
  struct FlatTable {
    std::vector<AttributeId> parents;
    std::vector<ValueId> best;
  };

  static std::uint32_t mask_of(RowView row) {
    std::uint32_t mask = 0;
    for (std::size_t bit = 0; bit < row.size(); ++bit) mask |= std::uint32_t{row[bit]} << bit;
    return mask;
  }

  bool reaches(std::uint32_t start, std::uint32_t target) {
    seen_.assign(std::size_t{1} << binary_attributes, false);
    queue_.assign(1, start);
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const std::uint32_t mask = queue_[next];
      for (std::size_t attribute = 0; attribute < binary_attributes; ++attribute) {
        const FlatTable& table = tables_[attribute];
        std::size_t index = 0;
        for (std::size_t bit = 0; bit < table.parents.size(); ++bit) {
          index |= ((mask >> table.parents[bit]) & 1U) << bit;
        }
        const std::uint32_t swapped = mask ^ (1U << attribute);
        if (((mask >> attribute) & 1U) != table.best[index] || seen_[swapped]) continue;
        ++visited;
        if (swapped == target) return true;
        seen_[swapped] = true;
        queue_.push_back(swapped);
      }
    }
    return false;
  }

  std::vector<FlatTable> tables_;
  std::vector<bool> seen_;
  std::vector<std::uint32_t> queue_;
};

/// A second alternative at random, or at the end of a random walk of worsening swaps.
std::pair<Row, Row> draw_pair(const CpNet& net, bool related, Random& random) {
  constexpr int tries = 60;
  const auto draw = [&] {
    Row row(binary_attributes);
    for (ValueId& value : row) value = static_cast<ValueId>(random.below(2));
    return row;
  };
  const Row first = draw();
  if (!related) return {first, draw()};
  Row second = first;
  for (int step = 0; step < tries; ++step) {
    const auto attribute = static_cast<AttributeId>(random.below(binary_attributes));
    second[attribute] = net.order(attribute, second).ranking().back();
  }
  return {first, second};
}

/// Short runs are repeated, since one pause of the process would swamp them.
template <typename Work>
double time_of(const Work& work) {
  const double once = best_seconds(1, work);
  return once > 0.05 ? once : std::min(once, best_seconds(2, work));
}

/// Prints a list with an entry per pair.
void time_compare(std::size_t min_parents, std::size_t max_parents, bool related) {
  constexpr std::uint64_t pairs = 100;
  for (std::uint64_t seed = 1; seed <= pairs; ++seed) {
    const CpNet net = generate_cp_net({binary_attributes, 2, min_parents, max_parents, 0, seed});
    Random random(seed, 1);
    const auto pair = draw_pair(net, related, random);
    UnprunedSearch unpruned(net);
    Dominance expected{};
    Comparison found;
    const double unpruned_seconds =
        time_of([&] { expected = unpruned.compare(pair.first, pair.second); });
    const double seconds = time_of([&] { found = compare(net, pair.first, pair.second); });
    if (found.result != expected) fail("the two searches disagree for seed {}", seed);
    fmt::print(
        R"({}{{"result": "{}", "seconds": {}, "visited": {}, "unpruned_seconds": {}, "unpruned_visited": {}}})",
        seed == 1 ? "[" : ",\n", name_of(expected), seconds, found.visited, unpruned_seconds,
        unpruned.visited);
  }
  fmt::print("]\n");
}

}  // namespace
}  // namespace conet::bench

int main(int count, char** arguments) {
  if (count != 4) {
    fmt::print(stderr, "usage: bench_toolkit MIN_PARENTS MAX_PARENTS random|related\n");
    return 2;
  }
  conet::bench::time_compare(std::stoul(arguments[1]), std::stoul(arguments[2]),
                             std::string_view(arguments[3]) == "related");
}
