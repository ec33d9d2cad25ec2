// Converts the sections of released versions. Each gives a history, which is learnt from again.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "base/graph.hpp"
#include "base/random.hpp"
#include "conet/recommender.hpp"
#include "recommend/defaults.hpp"
#include "recommend/file/fields.hpp"
#include "recommend/file/relearn.hpp"

namespace conet::recommend {
namespace {

/// Column after column, with as many values in a 32-bit number as fit, lowest bits first.
std::vector<std::vector<ValueId>> unpack_columns(std::span<const std::uint32_t> numbers,
                                                 std::size_t products, const Schema& schema) {
  std::vector<std::vector<ValueId>> columns;
  for (const AttributeId attribute : schema.ids()) {
    const std::size_t domain = schema.domain_size(attribute);
    const unsigned bits = std::max<unsigned>(1, std::bit_width(domain - 1));
    const std::size_t per_number = 32 / bits;
    const std::size_t used = (products + per_number - 1) / per_number;
    if (numbers.size() < used) fail("the products are too short");
    std::vector<ValueId>& column = columns.emplace_back();
    for (std::size_t index = 0; index < products; ++index) {
      const std::uint32_t value =
          (numbers[index / per_number] >> (index % per_number * bits)) & ((1U << bits) - 1);
      if (value >= domain) fail("a product has an unknown value");
      column.push_back(static_cast<ValueId>(value));
    }
    numbers = numbers.subspan(used);
  }
  return columns;
}

/// Version 1 kept no record of edits. But a learnt rule has counts, and its best value is among
/// their greatest. A full table has rules for cases that no order met, and those have no counts.
void mark_edits(const CoNet& net, Learnt& learnt) {
  for (const AttributeId attribute : net.schema().ids()) {
    const std::vector<Rule>& rules = net.table(attribute).rules;
    for (std::size_t index = rules.size(); index-- > 0;) {
      std::uint64_t greatest = 0;
      std::uint64_t own = 0;
      for (const auto [value, count] : rules[index].counts) {
        greatest = std::max(greatest, count);
        if (value == rules[index].best) own = count;
      }
      if (greatest == 0 ? rules[index].when.empty() : 2 * own >= greatest) continue;
      learnt.rule_checksums[attribute].erase(learnt.rule_checksums[attribute].begin() + index);
      ++learnt.net_checksum;
    }
  }
}

/// By its count, where a value that has none is as good as impossible.
ValueId draw_value(const Counts& counts, std::size_t domain, Random& random) {
  if (counts.empty()) return static_cast<ValueId>(random.below(domain));
  double point = random.unit() * orders_in(counts);
  for (const auto [value, count] : counts) {
    point -= static_cast<double>(count);
    if (point < 0) return value;
  }
  return counts.back().value;
}

/// One of the nets that version 2 mixed.
struct OldPart {
  double weight;
  std::function<void(Random&, Row&)> draw;
};

double read_weight(const Json& part) {
  return read_number(as_object(part, "a part"), "weight", 1e-9, 1);
}

OldPart shown_part(const Json& json, const CoNet& net) {
  std::vector<std::vector<AttributeId>> parents;
  for (const RuleTable& table : net.tables()) parents.push_back(table.parents);
  // In a cycle, the first round sees the last product's values, and the second mends that.
  const int rounds = components_in_order(parents).size() < parents.size() ? 3 : 1;
  return {
      read_weight(json), [&net, rounds, order = parents_first(parents)](Random& random, Row& row) {
        for (int round = 0; round < rounds; ++round) {
          for (const AttributeId attribute : order) {
            const std::vector<Rule>& rules = net.table(attribute).rules;
            // A rule without counts was written by hand, and says nothing of the orders.
            const auto rule = std::ranges::find_if(rules, [&](const Rule& each) {
              return !each.counts.empty() && matches(each.when, row);
            });
            row[attribute] = draw_value(rule == rules.end() ? rules.back().counts : rule->counts,
                                        net.schema().domain_size(attribute), random);
          }
        }
      }};
}

OldPart further_part(const Json& json, const Schema& schema) {
  const double weight = read_weight(json);
  const Net net = read_trees(json, schema);
  return {weight, [&schema, net, order = parents_first(parents_in(net))](Random& random, Row& row) {
            for (const AttributeId attribute : order) {
              const auto& leaf = net[attribute].leaf_by([&](AttributeId id) { return row[id]; });
              row[attribute] = draw_value(leaf.counts, schema.domain_size(attribute), random);
            }
          }};
}

/// For each value, for each separable net, three times the square root of its count.
OldPart separable_part(const Json& json, const Schema& schema) {
  const double weight = read_weight(json);
  const std::uint64_t count = as_count(member(json, "count"), "\"count\"");
  const Numbers roots = read_packed(json, "roots");
  if (count == 0 || count > open_value ||
      roots.size() != count * ValueTable<char>(schema).all().size())
    fail("\"roots\" must have a number for each value in each net");
  std::vector<std::vector<Counts>> nets(count, std::vector<Counts>(schema.size()));
  std::vector<double> sizes(count);
  auto root = roots.begin();
  for (const AttributeId attribute : schema.ids()) {
    for (const ValueId value : schema.value_ids(attribute)) {
      for (std::size_t net = 0; net < count; ++net, ++root) {
        if (*root > 0) nets[net][attribute].push_back({value, std::uint64_t{*root} * *root});
        sizes[net] += std::min(1e12, 1.0 * *root * *root);
      }
    }
  }
  return {weight, [&schema, nets, sizes = counts_from(sizes)](Random& random, Row& row) {
            const std::vector<Counts>& net = nets[draw_value(sizes, nets.size(), random)];
            for (const AttributeId attribute : schema.ids())
              row[attribute] = draw_value(net[attribute], schema.domain_size(attribute), random);
          }};
}

std::vector<OldPart> read_parts(const Json& section, const CoNet& net) {
  constexpr std::size_t most_further_nets = 64;
  std::vector<OldPart> parts{shown_part(member(section, "shown_net"), net)};
  if (const Json* nets = find_member(section, "further_nets")) {
    if (as_array(*nets, "\"further_nets\"").size() > most_further_nets)
      fail("there can be at most {} further nets", most_further_nets);
    for (const Json& further : *nets) parts.push_back(further_part(further, net.schema()));
  }
  if (const Json* nets = find_member(section, "separable_nets"))
    parts.push_back(separable_part(*nets, net.schema()));
  return parts;
}

/// With dates, the rules count fewer orders than the history had.
double counted_orders(const CoNet& net) {
  double orders = 0;
  for (const RuleTable& table : net.tables()) {
    for (const Rule& rule : table.rules) orders += orders_in(rule.counts);
  }
  return orders / static_cast<double>(net.schema().size());
}

}  // namespace

void migrate_version_1(const Json& section, const CoNet& net, Learnt& learnt) {
  const Json& products = as_object(member(section, "products"), "\"products\"");
  const Numbers orders = read_packed(products, "orders");
  if (orders.empty() || std::ranges::count(orders, 0) > 0 ||
      orders.size() > most_packed / net.schema().size()) {
    fail("\"orders\" is damaged");
  }
  Table history(net.shared_schema());
  history.columns = unpack_columns(read_packed(products, "values"), orders.size(), net.schema());
  std::vector<std::uint64_t> counts(orders.begin(), orders.end());
  learnt.orders = std::accumulate(orders.begin(), orders.end(), 0.0);
  learnt.best_sellers = take_best_sellers(history, counts, default_min_orders);
  history.weights.assign(counts.begin(), counts.end());
  record_rules(net, learnt);
  mark_edits(net, learnt);
  relearn(history, net, /*tries_hubs=*/true, learnt);
}

void migrate_version_2(const Json& section, const CoNet& net, Learnt& learnt) {
  // More draws than orders keep the old nets' shares through their own sampling error.
  constexpr double draws_per_order = 4;
  constexpr std::size_t least_draws = 4'000;
  constexpr std::size_t most_cells = 2'500'000;
  allow_only(section, {"version", "schema", "orders", "shown_net", "further_nets", "separable_nets",
                       "best_sellers", "periods"});
  const Schema& schema = net.schema();
  const std::vector<OldPart> parts = read_parts(section, net);
  Table history(net.shared_schema());
  double unlisted = std::min(counted_orders(net), learnt.orders);
  std::set<Row> listed;
  Row product(schema.size());
  if (const Json* products = find_member(section, "best_sellers")) {
    learnt.best_sellers = read_best_sellers(*products, schema);
    for (std::size_t index = 0; index < learnt.best_sellers.size(); ++index) {
      for (const AttributeId attribute : schema.ids())
        product[attribute] = learnt.best_sellers.columns[attribute][index];
      listed.insert(product);
      history.append(product,
                     static_cast<double>(damped_orders(learnt.best_sellers.orders[index])));
      unlisted -= learnt.best_sellers.orders[index];
    }
  }
  const auto draws = static_cast<std::size_t>(
      std::clamp<double>(draws_per_order * unlisted, least_draws,
                         std::max<std::size_t>(most_cells / schema.size(), least_draws)));
  double total = 0;
  for (const OldPart& part : parts) total += part.weight;
  Random random(0);
  for (const OldPart& part : parts) {
    for (std::size_t draw = 0; unlisted >= 1 && draw < draws * part.weight / total; ++draw) {
      part.draw(random, product);
      if (!listed.contains(product)) history.append(product);
    }
  }
  const std::span drawn = std::span(history.weights).subspan(learnt.best_sellers.size());
  std::ranges::fill(drawn, unlisted / static_cast<double>(drawn.size()));
  relearn(history, net, /*tries_hubs=*/false, learnt);
}

}  // namespace conet::recommend
