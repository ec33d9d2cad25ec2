// Fits each attribute's prior by leaving one order out, and smooths its counts down the tree.
#include "recommend/net/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace conet::recommend {
namespace {

/// With more bins, a rule would need more orders than it has to tell their shares.
constexpr std::size_t number_bins = 11;
/// An inner node leans on its parent as on this many orders. It pools the orders of several leaves,
/// so its prior matters less than theirs, and is not fitted.
constexpr double inner_strength = 2;
/// Leaves were chosen for being pure, which flatters them, so the strength never falls to zero.
constexpr double least_strength = 0.1;
/// Where the leaves say nothing, more strength always fits better, and the search must end.
constexpr double most_strength = 1e6;
/// Deep in a large tree the shares would underflow, and no value may become impossible.
constexpr double least_share = 1e-12;

struct Prior {
  double strength;
  double discount;
};

/// The orders of one leaf that have one value, as seen when one of them is left out.
struct Cell {
  double count;
  double orders;
  double values_seen;
  /// The value's share in the node above the leaf.
  double above;
};

double left_out_likelihood(std::span<const Cell> cells, Prior prior) {
  double sum = 0;
  for (const Cell& cell : cells) {
    const double seen = cell.values_seen - (cell.count == 1 ? 1 : 0);
    const double own = std::max(0.0, cell.count - 1 - prior.discount);
    sum += cell.count * std::log((own + (prior.strength + prior.discount * seen) * cell.above) /
                                 (cell.orders - 1 + prior.strength));
  }
  return sum;
}

/// Climbs on a coarse grid, since each step is a pass over the counts whenever a model is opened:
/// first the discount rises, then the strength, and then discount is traded back for strength.
Prior fit_prior(std::span<const Cell> cells) {
  Prior best{least_strength, 0};
  double best_likelihood = left_out_likelihood(cells, best);
  const auto improves = [&](Prior prior) {
    const double likelihood = left_out_likelihood(cells, prior);
    if (likelihood <= best_likelihood) return false;
    best = prior;
    best_likelihood = likelihood;
    return true;
  };
  for (const double discount : {0.3, 0.6, 0.9}) {
    if (!improves({best.strength, discount})) break;
  }
  while (best.strength < most_strength && improves({3 * best.strength, best.discount})) continue;
  while (best.discount > 0.1 && improves({best.strength * 1.5, best.discount - 0.3})) continue;
  return best;
}

/// `shares` comes in with what each leaf leans on. `left_out` gives that without one order.
void add_counts(std::span<const Counts> counts, std::span<float> shares,
                const std::function<double(std::size_t leaf, ValueId)>& left_out) {
  std::vector<Cell> cells;
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    const double orders = orders_in(counts[leaf]);
    for (const auto [value, count] : counts[leaf]) {
      cells.push_back({static_cast<double>(count), orders, static_cast<double>(counts[leaf].size()),
                       left_out(leaf, value)});
    }
  }
  const Prior prior = fit_prior(cells);
  const std::size_t values = shares.size() / counts.size();
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    const std::span<float> own = shares.subspan(leaf * values, values);
    const double total = orders_in(counts[leaf]) + prior.strength;
    const double leaning =
        (prior.strength + prior.discount * static_cast<double>(counts[leaf].size())) / total;
    for (float& share : own) share = static_cast<float>(std::max(share * leaning, least_share));
    for (const auto [value, count] : counts[leaf]) {
      own[value] += static_cast<float>((static_cast<double>(count) - prior.discount) / total);
    }
  }
}

std::vector<float> smooth_down_the_tree(const ShareTree& tree, std::span<const Counts> counts,
                                        std::size_t values) {
  // Only the inner nodes need a row, and the root one even if it is a leaf.
  std::vector<std::size_t> row_of(tree.nodes.size());
  std::size_t rows = 1;
  for (const ShareTree::Node& node : tree.nodes) {
    if (node.parent != 0 && row_of[node.parent] == 0) row_of[node.parent] = rows++;
  }
  const auto row_above = [&](std::size_t node) { return row_of[tree.nodes[node].parent]; };
  std::vector<double> pooled(rows * values);
  std::vector<double> orders(rows);
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    std::size_t node = tree.leaves[leaf];
    do {
      for (const auto [value, count] : counts[leaf]) {
        pooled[row_above(node) * values + value] += static_cast<double>(count);
        orders[row_above(node)] += static_cast<double>(count);
      }
      node = tree.nodes[node].parent;
    } while (node != 0);
  }
  // The root's prior is half an order for each value. From here on, `pooled` includes the prior.
  for (std::size_t value = 0; value < values; ++value) pooled[value] += 0.5;
  orders[0] += 0.5 * static_cast<double>(values);
  for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
    const std::size_t row = row_of[node];
    if (row == 0) continue;
    const std::size_t above = row_above(node);
    for (std::size_t value = 0; value < values; ++value) {
      pooled[row * values + value] +=
          inner_strength * pooled[above * values + value] / orders[above];
    }
    orders[row] += inner_strength;
  }

  std::vector<float> shares(counts.size() * values);
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    const std::size_t above = row_above(tree.leaves[leaf]);
    for (std::size_t value = 0; value < values; ++value) {
      shares[leaf * values + value] =
          static_cast<float>(pooled[above * values + value] / orders[above]);
    }
  }
  if (tree.leaves.size() == 1) return shares;
  add_counts(counts, shares, [&](std::size_t leaf, ValueId value) {
    const std::size_t above = row_above(tree.leaves[leaf]);
    return std::max(pooled[above * values + value] - 1, 1e-9) / (orders[above] - 1);
  });
  return shares;
}

/// Few orders have exactly the same measurement. So the tree gives each bin its share, and within a
/// bin the numbers keep their overall proportions, unless a rule's own counts repeat.
std::vector<float> smooth_numbers(const ShareTree& tree, std::span<const Counts> counts,
                                  std::span<const double> orders, std::span<const ValueId> bin_of) {
  const std::size_t values = orders.size();
  const std::size_t bins = *std::ranges::max_element(bin_of) + std::size_t{1};
  std::vector<double> bin_orders(bins);
  for (std::size_t value = 0; value < values; ++value)
    bin_orders[bin_of[value]] += orders[value] + 1;
  std::vector<Counts> binned(counts.size());
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    for (const auto [value, count] : counts[leaf]) {
      if (binned[leaf].empty() || binned[leaf].back().value != bin_of[value]) {
        binned[leaf].push_back({bin_of[value], 0});
      }
      binned[leaf].back().count += count;
    }
  }
  const std::vector<float> bin_shares = smooth_down_the_tree(tree, binned, bins);
  const auto spread = [&](std::size_t leaf, std::size_t value, double left_out) {
    return bin_shares[leaf * bins + bin_of[value]] * (orders[value] + 1 - left_out) /
           (bin_orders[bin_of[value]] - left_out);
  };
  std::vector<float> shares(counts.size() * values);
  for (std::size_t cell = 0; cell < shares.size(); ++cell) {
    shares[cell] = static_cast<float>(spread(cell / values, cell % values, 0));
  }
  add_counts(counts, shares,
             [&](std::size_t leaf, ValueId value) { return spread(leaf, value, 1); });
  return shares;
}

}  // namespace

std::vector<ValueId> bin_numbers(const Attribute& attribute, std::span<const double> orders) {
  if (attribute.kind != AttributeKind::number || orders.size() <= number_bins + 1) return {};
  const double bin_size = std::accumulate(orders.begin(), orders.end(), 0.0) / (number_bins - 0.5);
  std::vector<ValueId> bins;
  std::size_t bin = 0;
  double filled = 0;
  for (std::size_t value = 0; value < orders.size(); ++value) {
    if (filled > 0 && (filled >= bin_size || attribute.values[value] == none_text)) {
      ++bin;
      filled = 0;
    }
    bins.push_back(static_cast<ValueId>(bin));
    filled += orders[value];
  }
  return bins;
}

std::vector<float> smooth_shares(const ShareTree& tree, const Attribute& attribute) {
  std::vector<Counts> counts;
  std::vector<double> orders(attribute.values.size());
  for (const std::uint32_t leaf : tree.leaves) {
    counts.push_back(tree.nodes[leaf].counts);
    for (const auto [value, count] : counts.back()) orders[value] += static_cast<double>(count);
  }
  const std::vector<ValueId> bins = bin_numbers(attribute, orders);
  return bins.empty() || counts.size() == 1 ? smooth_down_the_tree(tree, counts, orders.size())
                                            : smooth_numbers(tree, counts, orders, bins);
}

std::vector<float> smooth_shares(const Net& net, const Schema& schema) {
  std::vector<float> shares;
  for (const AttributeId attribute : schema.ids()) {
    const std::vector<float> own = smooth_shares(net[attribute], schema.attributes()[attribute]);
    shares.insert(shares.end(), own.begin(), own.end());
  }
  return shares;
}

}  // namespace conet::recommend
