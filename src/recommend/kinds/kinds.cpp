// From the kinds' counts, as the model file holds them, to their shares.
#include "recommend/kinds/kinds.hpp"

#include <cmath>
#include <numeric>

#include "recommend/net/smoothing.hpp"

namespace conet::recommend {

Kinds prune(const Kinds& kinds, const Net& net, const KeptTests& kept, const Schema& schema) {
  Kinds pruned{.count = kinds.count, .smoothing = kinds.smoothing};
  const std::uint32_t* roots = kinds.roots.data();
  std::vector<std::uint32_t> rules;
  for (const AttributeId attribute : schema.ids()) {
    const std::size_t per_rule = schema.domain_size(attribute) * kinds.count;
    const ShareTree tree = prune(net[attribute], kept[attribute], &rules);
    std::vector<float> counts(tree.leaves.size() * per_rule);
    for (const std::uint32_t rule : rules) {
      for (std::size_t index = 0; index < per_rule; ++index)
        counts[rule * per_rule + index] += Kinds::count_of(*roots++);
    }
    std::ranges::transform(counts, std::back_inserter(pruned.roots), Kinds::root_of);
  }
  return pruned;
}

KindShares::KindShares(const Net& net, const Kinds& kinds, const Schema& schema)
    : cells(net, schema),
      count(std::max<std::size_t>(kinds.count, 1)),
      vectors(kinds.vectors()),
      logs((vectors + (vectors > 1 ? 1 : 0)) * cells.size()),
      sizes(logs.size() / cells.size() * lane_count) {
  const std::vector<float> net_shares = smooth_shares(net, schema);
  if (kinds.count == 0) {
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
      logs[cell] = Lanes::of(std::log2(net_shares[cell]));
    sizes[0] = 1;
    return;
  }
  for (std::size_t vector = 0; vector < vectors; ++vector) {
    const std::size_t first = vector * lane_count;
    const std::size_t lanes = std::min(lane_count, kinds.count - first);
    const std::size_t merged = first / vectors;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      Lanes& counts = logs[vector * cells.size() + cell];
      const std::uint32_t* roots = &kinds.roots[cell * kinds.count + first];
      if (std::accumulate(roots, roots + lanes, 0U, std::bit_or()) == 0) continue;
      for (std::size_t lane = 0; lane < lanes; ++lane)
        sizes[first + lane] += counts[lane] = Kinds::count_of(roots[lane]);
      if (vectors > 1) logs[vectors * cells.size() + cell][merged] += counts.sum();
    }
    if (vectors > 1)
      sizes[vectors * lane_count + merged] +=
          std::accumulate(&sizes[first], &sizes[first] + lanes, 0.0);
  }
  // A damaged file may have kinds without orders.
  sizes[0] = std::max(sizes[0], 1.0);
  const double total = std::accumulate(sizes.data(), sizes.data() + kinds.count, 0.0);
  for (double& size : sizes) size /= total;
  for (std::size_t first = 0; first < logs.size(); first += cells.size())
    estimate_shares(cells, net_shares, kinds.smoothing, &logs[first]);
}

}  // namespace conet::recommend
