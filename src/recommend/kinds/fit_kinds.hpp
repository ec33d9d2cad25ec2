// Fits kinds of customer by expectation-maximisation: share each order out among the kinds by how
// well they explain it, count again, and repeat. One run depends much on its random start, so the
// kinds of several are pooled.
#pragma once

#include "conet/monitor.hpp"
#include "conet/table.hpp"
#include "recommend/kinds/kinds.hpp"

namespace conet::recommend {

/// Orders as the cells of a net. Most have their attribute's commonest cell, so an order lists only
/// the cells in which it differs from those.
struct CellSample {
  /// Of the rows with a positive weight. Only a net without tests can take open cells.
  CellSample(const Net& net, const Table& products, std::span<const double> row_weights);

  [[nodiscard]] std::size_t size() const { return weights.size(); }
  [[nodiscard]] std::span<const std::uint32_t> unusual_of(std::size_t order) const {
    return {unusual.data() + starts[order], unusual.data() + starts[order + 1]};
  }
  /// The logarithm of each order's probability.
  [[nodiscard]] std::vector<double> log_chances(const KindShares& shares) const;

  const Schema& schema;
  Cells cells;
  std::vector<float> net_shares;
  /// By attribute. After the net's cells, each attribute has one that stands for "open".
  std::vector<std::uint32_t> usual;
  // By order.
  std::vector<std::size_t> rows;
  std::vector<float> weights;
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> unusual;
};

struct KindsPlan {
  std::size_t runs = 0;
  std::size_t kinds_per_run = 0;
  std::size_t rounds = 0;
  Smoothing smoothing;
  std::uint64_t seed = 0;
  /// A kind of very few orders would all but spell them out.
  std::uint64_t min_orders = 0;
};

/// Kinds that are alike stand together, so that a question can pass over whole batches of them.
Kinds fit_kinds(const CellSample& sample, const KindsPlan& plan, const Monitor& monitor);

}  // namespace conet::recommend
