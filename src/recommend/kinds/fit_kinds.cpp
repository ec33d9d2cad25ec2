// Invariant: between rounds, a kind's counts for each attribute add up to its size.
#include "recommend/kinds/fit_kinds.hpp"

#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "recommend/net/smoothing.hpp"

namespace conet::recommend {
namespace {

void subtract(Lanes& from, const Lanes& lanes) {
  for (std::size_t lane = 0; lane < lane_count; ++lane) from[lane] -= lanes[lane];
}

/// Takes each attribute's usual cell out of its others, and adds it to `usual_logs`.
void count_from_usual(const CellSample& sample, Lanes* table, Lanes& usual_logs) {
  const Cells& cells = sample.cells;
  add_rows(table, 0, sample.usual, {&usual_logs, 1});
  for (std::size_t attribute = 0; attribute < cells.attributes(); ++attribute) {
    const Lanes usual = table[sample.usual[attribute]];
    for (std::uint32_t cell = cells.first(attribute); cell < cells.first(attribute + 1); ++cell)
      subtract(table[cell], usual);
    subtract(table[cells.size() + attribute], usual);
  }
}

class Run {
 public:
  /// Each kind starts from one order, drawn at random.
  Run(const CellSample& sample, const KindsPlan& plan, Random random)
      : sample_(sample),
        plan_(plan),
        stride_(sample.cells.size() + sample.cells.attributes()),
        sizes_(Kinds{.count = plan.kinds_per_run}.vectors()),
        counts_(sizes_.size() * stride_) {
    // Weighted sampling without replacement: the orders that are first to arrive.
    std::vector<std::pair<double, std::size_t>> arrivals;
    arrivals.reserve(sample.size());
    for (std::size_t order = 0; order < sample.size(); ++order)
      arrivals.emplace_back(-std::log(1 - random.unit()) / sample.weights[order], order);
    std::ranges::sort(arrivals);
    for (std::size_t kind = 0; kind < std::min(plan.kinds_per_run, sample.size()); ++kind) {
      sizes_[kind / lane_count][kind % lane_count] = 1;
      for (const std::uint32_t cell : sample.unusual_of(arrivals[kind].second))
        counts_[kind / lane_count * stride_ + cell][kind % lane_count] = 1;
    }
    count_usual();
  }

  /// Kinds with fewer than `least` orders give theirs to the others.
  void improve(float least) {
    std::vector<Lanes> table = std::exchange(counts_, std::move(spare_));
    std::vector<Lanes> usual_logs(sizes_.size());
    for (const Lanes& sizes : sizes_) largest_ = std::max(largest_, std::ranges::max(sizes));
    for (std::size_t vector = 0; vector < sizes_.size(); ++vector) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const float size = sizes_[vector][lane];
        usual_logs[vector][lane] = size >= std::min(least, largest_) ? std::log2(size) : log_zero;
      }
      Lanes* const own = &table[vector * stride_];
      estimate_shares(sample_.cells, sample_.net_shares, plan_.smoothing, own);
      std::fill(own + sample_.cells.size(), own + stride_, Lanes{});
      count_from_usual(sample_, own, usual_logs[vector]);
    }
    largest_ = 0;
    counts_.assign(table.size(), {});
    std::ranges::fill(sizes_, Lanes{});
    std::vector<Lanes> logs;
    for (std::size_t order = 0; order < sample_.size(); ++order) {
      logs = usual_logs;
      add_rows(table.data(), stride_, sample_.unusual_of(order), logs);
      share_out(logs, sample_.weights[order], sample_.unusual_of(order), counts_.data(), stride_,
                sizes_.data());
    }
    count_usual();
    spare_ = std::move(table);
  }

  [[nodiscard]] float size(std::size_t kind) const {
    return sizes_[kind / lane_count][kind % lane_count];
  }
  [[nodiscard]] float count(std::size_t kind, std::size_t cell) const {
    return counts_[kind / lane_count * stride_ + cell][kind % lane_count];
  }

 private:
  /// The usual cells get what the others leave of each kind.
  void count_usual() {
    const Cells& cells = sample_.cells;
    for (std::size_t vector = 0; vector < sizes_.size(); ++vector) {
      Lanes* const counts = &counts_[vector * stride_];
      for (std::size_t attribute = 0; attribute < cells.attributes(); ++attribute) {
        Lanes left = sizes_[vector];
        for (std::uint32_t cell = cells.first(attribute); cell < cells.first(attribute + 1); ++cell)
          subtract(left, counts[cell]);
        subtract(left, counts[cells.size() + attribute]);
        for (float& count : left) count = std::max(count, 0.0F);
        counts[sample_.usual[attribute]] = left;
      }
    }
  }

  const CellSample& sample_;
  const KindsPlan& plan_;
  std::size_t stride_;
  std::vector<Lanes> sizes_;
  std::vector<Lanes> counts_;
  std::vector<Lanes> spare_;
  float largest_ = 0;
};

/// One kind's share of each cell.
struct Profile {
  float size;
  std::vector<float> shares;
};

/// Halves the kinds by the cell in which they differ most, down to single batches, as a k-d tree
/// does.
void sort_by_likeness(std::span<Profile> kinds) {
  if (kinds.size() <= batch_lanes) return;
  const std::size_t cells = kinds[0].shares.size();
  std::vector<float> sums(cells);
  std::vector<float> spreads(cells);
  for (const Profile& kind : kinds) {
    for (std::size_t cell = 0; cell < cells; ++cell) {
      sums[cell] += kind.shares[cell];
      spreads[cell] += kind.shares[cell] * kind.shares[cell];
    }
  }
  for (std::size_t cell = 0; cell < cells; ++cell)
    spreads[cell] -= sums[cell] * sums[cell] / static_cast<float>(kinds.size());
  const std::size_t cell = std::ranges::max_element(spreads) - spreads.begin();
  std::ranges::stable_sort(kinds, std::greater(),
                           [&](const Profile& kind) { return kind.shares[cell]; });
  // The cut falls between two batches, near to where the cell stops being the kinds' usual one.
  const auto batches = std::clamp<std::size_t>(std::lround(sums[cell] / batch_lanes), 1,
                                               (kinds.size() - 1) / batch_lanes);
  sort_by_likeness(kinds.first(batches * batch_lanes));
  sort_by_likeness(kinds.subspan(batches * batch_lanes));
}

}  // namespace

CellSample::CellSample(const Net& net, const Table& products, std::span<const double> row_weights)
    : schema(*products.schema), cells(net, schema), net_shares(smooth_shares(net, schema)) {
  for (std::size_t row = 0; row < row_weights.size(); ++row) {
    if (row_weights[row] <= 0) continue;
    rows.push_back(row);
    weights.push_back(static_cast<float>(row_weights[row]));
  }
  for (const AttributeId attribute : schema.ids()) {
    std::pair<std::uint64_t, std::uint32_t> commonest{0, cells.first(attribute)};
    for (const std::uint32_t leaf : net[attribute].leaves) {
      const ShareTree::Node& node = net[attribute].nodes[leaf];
      for (const auto [value, count] : node.counts)
        commonest = std::max(commonest, {count, cells.of_rule(attribute, node.rule) + value});
    }
    usual.push_back(commonest.second);
  }
  // A block's cells are found column by column, since a wide table's row is scattered in memory.
  constexpr std::size_t block = 64;
  std::array<std::vector<std::uint32_t>, block> lists;
  for (std::size_t first = 0; first < rows.size(); first += block) {
    const auto own = std::span(rows).subspan(first, std::min(block, rows.size() - first));
    for (const AttributeId attribute : schema.ids()) {
      for (std::size_t place = 0; place < own.size(); ++place) {
        const auto value_of = [&](AttributeId id) { return products.columns[id][own[place]]; };
        const ValueId value = value_of(attribute);
        const auto cell = static_cast<std::uint32_t>(
            value == open_value
                ? cells.size() + attribute
                : cells.of_rule(attribute, net[attribute].leaf_by(value_of).rule) + value);
        if (cell != usual[attribute]) lists[place].push_back(cell);
      }
    }
    for (std::vector<std::uint32_t>& list : std::span(lists).first(own.size())) {
      unusual.insert(unusual.end(), list.begin(), list.end());
      starts.push_back(unusual.size());
      list.clear();
    }
  }
}

std::vector<double> CellSample::log_chances(const KindShares& shares) const {
  const std::size_t stride = cells.size() + cells.attributes();
  std::vector<Lanes> table(shares.vectors * stride);
  std::vector<Lanes> usual_logs(shares.vectors);
  for (std::size_t vector = 0; vector < shares.vectors; ++vector) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const double size = shares.sizes[vector * lane_count + lane];
      usual_logs[vector][lane] = size > 0 ? static_cast<float>(std::log2(size)) : log_zero;
    }
    std::copy_n(shares.table(vector), cells.size(), &table[vector * stride]);
    count_from_usual(*this, &table[vector * stride], usual_logs[vector]);
  }
  constexpr std::size_t grain = 128;
  std::vector<double> chances(size());
  parallel_ranges(size(), grain, [&](std::size_t begin, std::size_t end) {
    std::vector<Lanes> logs;
    for (std::size_t order = begin; order < end; ++order) {
      logs = usual_logs;
      add_rows(table.data(), stride, unusual_of(order), logs);
      chances[order] = log_sum(logs);
    }
  });
  return chances;
}

Kinds fit_kinds(const CellSample& sample, const KindsPlan& plan, const Monitor& monitor) {
  // Small kinds may still grow, so they go only in the last rounds.
  constexpr std::size_t strict_rounds = 3;
  constexpr float least_size = 0.01F;
  const auto min_orders = static_cast<float>(plan.min_orders);
  if (sample.size() == 0) return {};
  std::vector<std::vector<Profile>> found(plan.runs);
  parallel_for(plan.runs, [&](std::size_t number) {
    Run run(sample, plan, Random(plan.seed, number));
    for (std::size_t round = 0; round < plan.rounds; ++round) {
      monitor.throw_if_stopped();
      const std::size_t left = plan.rounds - round;
      run.improve(
          left > strict_rounds || round == 0
              ? least_size
              : std::max(least_size, min_orders * static_cast<float>(strict_rounds + 2 - left) /
                                         (strict_rounds + 1)));
    }
    for (std::size_t kind = 0; kind < plan.kinds_per_run; ++kind) {
      if (run.size(kind) < std::max(min_orders, least_size)) continue;
      Profile& profile = found[number].emplace_back(Profile{run.size(kind)});
      for (std::size_t cell = 0; cell < sample.cells.size(); ++cell)
        profile.shares.push_back(run.count(kind, cell) / profile.size);
    }
  });
  std::vector<Profile> profiles;
  for (std::vector<Profile>& own : found) std::ranges::move(own, std::back_inserter(profiles));
  sort_by_likeness(profiles);
  Kinds kinds{.count = profiles.size(), .smoothing = plan.smoothing};
  kinds.roots.reserve(kinds.count * sample.cells.size());
  for (std::size_t cell = 0; cell < sample.cells.size(); ++cell) {
    for (const auto& [size, shares] : profiles)
      kinds.roots.push_back(Kinds::root_of(size * shares[cell]));
  }
  return kinds;
}

}  // namespace conet::recommend
