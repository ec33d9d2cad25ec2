// Lists the best sellers, and finds those that fit a question.
#include "recommend/best_sellers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace conet::recommend {
namespace {

/// The products' values take at most 4 MB, and their index 8 MB, unless that would leave too few to
/// be of use. A question passes over all the products' bits, which bounds their number too.
constexpr std::size_t most_cells = 1 << 21;
constexpr std::size_t most_index_bits = 1 << 26;
constexpr std::size_t least_products = 64;
constexpr std::size_t most_products = 16'384;

bool belongs(RowView product, const Case& to) {
  const IdRange<AttributeId> ids(product.size());
  for (const AttributeId attribute : ids) {
    if (!to.allowed.contains(attribute, product[attribute])) return false;
  }
  for (const Limit& limit : to.limits) {
    Amount cost = 0;
    for (const AttributeId attribute : ids) cost += limit.costs[attribute][product[attribute]];
    if (cost > limit.most) return false;
  }
  return !to.check || to.check(product);
}

}  // namespace

std::size_t most_best_sellers(const Schema& schema) {
  const std::size_t values = ValueTable<char>(schema).all().size();
  return std::clamp(std::min(most_cells / schema.size(), most_index_bits / values), least_products,
                    most_products);
}

std::uint64_t damped_orders(std::uint64_t orders) {
  return orders <= 2 ? orders : 2 + static_cast<std::uint64_t>(std::sqrt(orders - 2));
}

SoldProducts take_best_sellers(const Table& products, std::span<std::uint64_t> counts,
                               std::uint64_t min_orders) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    if (counts[row] >= min_orders && counts[row] > damped_orders(counts[row])) rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return counts[row]; });
  rows.resize(std::min(rows.size(), most_best_sellers(*products.schema)));
  SoldProducts sold{std::vector<std::vector<ValueId>>(products.schema->size())};
  for (const std::size_t row : rows) {
    const auto orders =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(counts[row], UINT32_MAX));
    sold.orders.push_back(orders);
    counts[row] -= orders - damped_orders(orders);
    for (const AttributeId attribute : products.schema->ids())
      sold.columns[attribute].push_back(products.columns[attribute][row]);
  }
  return sold;
}

std::vector<BestSellers::Entry> BestSellers::list(const SoldProducts& sold, const Options& options,
                                                  const Catalogue* catalogue) {
  std::vector<Entry> entries;
  for (std::size_t index = 0; index < sold.size(); ++index) {
    const std::uint32_t orders = sold.orders[index];
    entries.push_back({{}, static_cast<double>(orders - damped_orders(orders))});
    for (const std::vector<ValueId>& column : sold.columns)
      entries.back().product.push_back(column[index]);
  }
  if (catalogue == nullptr) return entries;
  std::map<Row, double> weights;
  for (const Entry& entry : entries) weights[entry.product] += entry.own_weight;
  const std::size_t room = 4 * most_best_sellers(*catalogue->visible_schema());
  for (const auto& [heir, older, part] : options.inheritances) {
    for (const auto& [product, weight] : std::map(weights)) {
      if (product[heir.attribute] != older || weights.size() >= room) continue;
      Row copy = product;
      copy[heir.attribute] = heir.value;
      weights[copy] += part * weight;
    }
  }
  entries.clear();
  Feasibility feasibility(*catalogue);
  for (const auto& [product, weight] : weights) {
    if (feasibility.is_buildable(product)) entries.push_back({product, weight});
  }
  return entries;
}

BestSellers::BestSellers(std::vector<Entry> entries, const Schema& schema)
    : entries_(std::move(entries)),
      bits_((entries_.size() + 63) / 64, ValueTable<std::uint64_t>(schema)) {
  std::ranges::stable_sort(entries_, std::greater(), &Entry::log_weight);
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    for (const AttributeId attribute : schema.ids()) {
      bits_[index / 64][attribute][entries_[index].product[attribute]] |= std::uint64_t{1}
                                                                          << (index % 64);
    }
  }
}

std::uint64_t BestSellers::matches(RowView row, std::size_t word) const {
  const std::size_t products = std::min<std::size_t>(64, entries_.size() - 64 * word);
  std::uint64_t left = ~std::uint64_t{0} >> (64 - products);
  for (const AttributeId attribute : IdRange<AttributeId>(bits_[word].attributes())) {
    if (row[attribute] != open_value) left &= bits_[word][attribute][row[attribute]];
    if (left == 0) break;
  }
  return left;
}

void BestSellers::for_each(const Case& allowed, RowView settled,
                           const std::function<bool(const Entry&)>& visit) const {
  for (std::size_t word = 0; word < bits_.size(); ++word) {
    for (std::uint64_t left = matches(settled, word); left != 0; left &= left - 1) {
      const Entry& entry = entries_[64 * word + std::countr_zero(left)];
      if (belongs(entry.product, allowed) && !visit(entry)) return;
    }
  }
}

const BestSellers::Entry* BestSellers::find(RowView product) const {
  for (std::size_t word = 0; word < bits_.size(); ++word) {
    if (const std::uint64_t left = matches(product, word); left != 0)
      return &entries_[64 * word + std::countr_zero(left)];
  }
  return nullptr;
}

}  // namespace conet::recommend
