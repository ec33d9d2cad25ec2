// How many independent decisions each row of a history stands for.
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/history/rows.hpp"

namespace conet::reading {

std::vector<std::int64_t> read_quantities(const RawTable& table, const RawColumn& column,
                                          std::string_view decimal) {
  NumberColumn notation(decimal);
  for (const Code code : column.used_codes()) notation.see(column.number(code));
  std::vector<std::int64_t> by_code(column.texts.size());
  double total = 0;
  for (Code code = 0; code < by_code.size(); ++code) {
    if (column.uses[code] == 0) continue;
    table.at_cell(column, code, [&](const std::string& cell) {
      const double number = notation.value_of(column.number(code), cell);
      if (number != std::floor(number) || !column.number(code).unit.empty())
        fail("{} is no whole number, as a quantity must be", cell);
      total += std::max(number, 0.0) * static_cast<double>(column.uses[code]);
      if (total > static_cast<double>(limits::orders))
        fail("the quantities add up to more than the limit of {}", with_commas(limits::orders));
      by_code[code] = static_cast<std::int64_t>(number);
    });
  }
  std::vector<std::int64_t> quantities(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) quantities[row] = by_code[column[row]];
  return quantities;
}

bool has_repeated_row(const RawTable& table, std::span<const RawColumn* const> columns) {
  if (std::ranges::any_of(table.repeats, [](std::uint64_t count) { return count > 1; }))
    return true;
  std::vector<std::size_t> hashes(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    hashes[row] = table.origins[row].part;
    for (const RawColumn* column : columns)
      boost::hash_combine(hashes[row], (*column)[row] * 0x9E3779B97F4A7C15ULL);
  }
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) != hashes.end();
}

std::size_t weigh_by_customer(const RawColumn& customers, std::vector<double>& weights) {
  std::unordered_map<std::string, std::size_t> by_key;
  std::vector<std::size_t> customer_of(customers.texts.size());
  for (const Code code : customers.used_codes()) {
    customer_of[code] =
        by_key.emplace(spelling_key(customers.texts[code]), by_key.size()).first->second;
  }
  std::vector<double> orders(by_key.size());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (customers[row] >= RawColumn::first_text)
      orders[customer_of[customers[row]]] += weights[row];
  }
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (customers[row] < RawColumn::first_text) continue;
    // n orders whose correlation is one half are worth 2n / (n + 1) independent ones (Kish's design
    // effect). Multiples of 2^-28 add up exactly, so the order of the rows makes no difference.
    constexpr double unit = 0x1p-28;
    const double weight = 2 * weights[row] / (orders[customer_of[customers[row]]] + 1);
    weights[row] = std::max(std::floor(weight / unit), 1.0) * unit;
  }
  return by_key.size();
}

}  // namespace conet::reading
