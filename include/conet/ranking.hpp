// A preference relation given in full: every alternative, best first.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/cp_net.hpp"
#include "conet/csv.hpp"
#include "conet/lp_tree.hpp"
#include "conet/table.hpp"

namespace conet {

namespace limits {
inline constexpr std::size_t ranked_alternatives = std::size_t{1} << 20;
}  // namespace limits

class Ranking {
 public:
  /// Throws an Error unless the rows hold every alternative once.
  explicit Ranking(const Table& best_first);

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] std::size_t size() const { return by_rank_.size(); }
  /// From 1 for the best.
  [[nodiscard]] std::size_t rank(RowView alternative) const;

  /// opt: the best alternative that extends `partial`.
  [[nodiscard]] Row optimise(RowView partial) const;
  /// The partial instantiations that complete to `alternative`. Attributes with one value stay
  /// open.
  [[nodiscard]] std::vector<Row> inverse_of_opt(RowView alternative) const;
  /// Whether each alternative is the completion of one smallest partial instantiation.
  [[nodiscard]] bool is_uniquely_encoding() const;

  /// Neither has a redundant parent.
  [[nodiscard]] CpNet induced_cp_net() const;
  [[nodiscard]] CoNet induced_co_net() const;
  /// A tree with exactly this order. Throws an Error if there is none.
  [[nodiscard]] LpTree lp_tree() const;

 private:
  SchemaPtr schema_;
  /// Alternatives by their lexicographic index, and the inverse.
  std::vector<std::uint32_t> by_rank_;
  std::vector<std::uint32_t> ranks_;
};

/// One alternative per row, best first, or in the order of a column of numbers called "rank".
/// Values are declared as they first appear.
Ranking read_ranking(Source& source, const CsvOptions& options = {});

}  // namespace conet
