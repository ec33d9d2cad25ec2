// Whole products that sold so often that their own number of orders says more than any net. Most of
// such a product's orders are its own weight, and the net and the kinds learn from the few that are
// left. So together they have the history's take rates.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "catalogue/wishes/cases.hpp"
#include "conet/table.hpp"
#include "recommend/net/options.hpp"

namespace conet::recommend {

struct SoldProducts {
  [[nodiscard]] std::size_t size() const { return orders.size(); }

  /// By attribute and product.
  std::vector<std::vector<ValueId>> columns;
  std::vector<std::uint32_t> orders;
};

/// So that neither the file nor a question grows with the history.
std::size_t most_best_sellers(const Schema& schema);
/// The orders of a best seller that are left to the net: 102 leave 12.
std::uint64_t damped_orders(std::uint64_t orders);
/// Lists the products with enough orders, and damps their `counts`.
SoldProducts take_best_sellers(const Table& products, std::span<std::uint64_t> counts,
                               std::uint64_t min_orders);

/// A bitmap index finds those that fit a question: each value has a bit for each product, and the
/// choices' bitsets are intersected.
class BestSellers {
 public:
  struct Entry {
    Row product;
    /// In orders.
    double own_weight;
    /// Under the whole model.
    float log_weight = 0;
  };

  /// Those that can be built, and their copies with a value that is like one of theirs.
  static std::vector<Entry> list(const SoldProducts& sold, const Options& options,
                                 const Catalogue* catalogue);

  BestSellers() = default;
  /// Sorts them, the heaviest under the whole model first.
  BestSellers(std::vector<Entry> entries, const Schema& schema);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// Calls `visit` on those of the case, in order, while it returns true. `settled` has the
  /// attributes that the case allows one value.
  void for_each(const Case& allowed, RowView settled,
                const std::function<bool(const Entry&)>& visit) const;
  /// Null if the product is not listed.
  [[nodiscard]] const Entry* find(RowView product) const;

 private:
  /// Of the 64 products from `64 × word` on, those with the row's values.
  [[nodiscard]] std::uint64_t matches(RowView row, std::size_t word) const;

  std::vector<Entry> entries_;
  /// For each word of products, for each value.
  std::vector<ValueTable<std::uint64_t>> bits_;
};

}  // namespace conet::recommend
