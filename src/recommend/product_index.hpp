// The past products that a recommender keeps, indexed by value.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "recommend/arithmetic.hpp"
#include "recommend/set_kernels.hpp"
#include "recommend/value_numbering.hpp"

namespace conet::recommend {

using ProductSet = AlignedVector<Word>;

inline bool contains(const Word* set, std::size_t product) {
  return ((set[product / 64] >> (product % 64)) & 1) != 0;
}
inline void toggle(Word* set, std::size_t product) {
  set[product / 64] ^= Word{1} << (product % 64);
}

/// Visits the products in order, for as long as `visit` returns true.
template <typename Visit>
void for_each_product(const ProductSet& set, const Visit& visit) {
  for (std::size_t word = 0; word < set.size(); ++word) {
    for (Word rest = set[word]; rest != 0; rest &= rest - 1) {
      if (!visit(64 * word + std::countr_zero(rest))) return;
    }
  }
}

struct Products {
  [[nodiscard]] std::size_t size() const { return orders.size(); }
  void copy_row(std::size_t product, RowSpan out) const;
  [[nodiscard]] Products subset(std::span<const std::uint32_t> products) const;

  /// columns[attribute][product]
  std::vector<std::vector<ValueId>> columns;
  /// Each is positive, and their sum is at most max_orders.
  std::vector<std::uint32_t> orders;
};

inline constexpr std::uint64_t max_orders = std::uint64_t{1} << 31;

/// How many products a recommender keeps for these attributes: its size and speed depend on it.
std::size_t product_limit(const ValueNumbering& numbering);

enum class Repeats { ignore, count };

class ProductIndex {
 public:
  ProductIndex(const ValueNumbering& numbering, Products products);
  ProductIndex(ProductIndex&&) = default;
  ProductIndex& operator=(ProductIndex&&) = default;

  [[nodiscard]] const Products& products() const { return products_; }
  [[nodiscard]] const ProductSet& everything() const { return everything_; }
  [[nodiscard]] Tally total() const { return total_; }
  [[nodiscard]] Holders holders(Choice choice) const { return holders_[numbering_.number(choice)]; }
  /// An empty set, to pad lists with.
  [[nodiscard]] Holders nobody() const { return {sets_.data(), sets_.data()}; }

  /// Splits a set of `size` products by their value of `attribute`.
  void tally(const ProductSet& set, std::size_t size, AttributeId attribute, Repeats repeats,
             Tally* out) const;
  [[nodiscard]] Tally tally(const ProductSet& set) const;
  [[nodiscard]] bool sold_together(Choice first, Choice second) const;

 private:
  void index_values();
  void index_repeats();

  ValueNumbering numbering_;
  Products products_;
  Tally total_;
  ProductSet everything_;
  AlignedVector<Word> sets_;
  AlignedVector<Word> repeat_sets_;
  std::vector<Holders> holders_;
  std::vector<RepeatPlane> repeats_;
};

}  // namespace conet::recommend
