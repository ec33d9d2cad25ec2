#include "toolkit/nets.hpp"

#include "base/json.hpp"
#include "conet/generate.hpp"
#include "net/rankings/any_net_json.hpp"

namespace conet::test {
namespace {

ValueOrder random_order(Random& random, std::size_t size, bool partial) {
  std::vector<ValueId> values;
  for (const ValueId value : IdRange<ValueId>(size)) values.push_back(value);
  random.shuffle(values);
  std::vector<Preference> pairs;
  for (std::size_t upper = 0; upper < size; ++upper) {
    for (std::size_t lower = upper + 1; lower < size; ++lower) {
      if (!partial || random.chance(0.7)) pairs.push_back({values[upper], values[lower]});
    }
  }
  return ValueOrder::from_pairs(size, pairs);
}

When random_when(Random& random, const Schema& schema, AttributeId owner) {
  When when;
  for (const AttributeId parent : schema.ids()) {
    if (parent == owner || !random.chance(0.4)) continue;
    const auto draw = [&] {
      return static_cast<ValueId>(random.below(schema.domain_size(parent)));
    };
    when.push_back({parent, {draw()}});
    if (random.chance(0.3)) when.back().values.push_back(draw());
  }
  return when;
}

}  // namespace

AnyNet net_from_text(std::string_view json) {
  return read_net(parse_json(json));
}

AnyNet paper_net(const std::string& name) {
  return net_from_text(file_text(source_path("examples/paper/" + name + ".json")));
}

Ranking ranking_from_text(std::string_view csv) {
  MemorySource source(csv);
  return read_ranking(source);
}

Ranking ranking_of(const SchemaPtr& schema, const oracle::Order& order) {
  Table table(schema);
  for (const Row& row : order) table.append(row);
  return Ranking(table);
}

CpNet three_binary_net(unsigned number) {
  static const SchemaPtr schema = numbered_schema({2, 2, 2});
  std::vector<OrderTable> tables(3);
  for (unsigned owner = 0; owner < 3; ++owner) {
    for (unsigned row = 0; row < 4; ++row, number /= 2) {
      tables[owner].rules.push_back({{{AttributeId((owner + 1) % 3), {ValueId(row / 2)}},
                                      {AttributeId((owner + 2) % 3), {ValueId(row % 2)}}},
                                     ValueOrder::with_best(2, ValueId(number % 2))});
    }
  }
  return {schema, tables};
}

SchemaPtr random_schema(Random& random, std::size_t attributes, std::size_t max_values) {
  std::vector<std::size_t> sizes(attributes);
  for (std::size_t& size : sizes) size = random.chance(0.1) ? 1 : 2 + random.below(max_values - 1);
  return numbered_schema(sizes);
}

CpNet random_cp_net(Random& random, std::size_t attributes, std::size_t max_values, bool partial) {
  const SchemaPtr schema = random_schema(random, attributes, max_values);
  std::vector<OrderTable> tables(attributes);
  for (const AttributeId owner : schema->ids()) {
    for (std::size_t left = 1 + random.below(4); left-- > 0;) {
      tables[owner].rules.push_back({left == 0 ? When{} : random_when(random, *schema, owner),
                                     random_order(random, schema->domain_size(owner), partial)});
    }
  }
  return {schema, tables};
}

CpNet varied_cp_net(std::uint64_t seed) {
  const std::size_t values = 2 + seed / 4 % 2;
  const std::size_t attributes = values == 2 ? 6 : 4;
  if (seed % 4 == 0) return generate_cp_net({attributes, values, 0, 2, 1 + seed / 8 % 2, seed});
  if (seed % 4 == 1) return generate_cp_net({attributes, values, 1, 3, 0, seed});
  Random random(seed);
  return random_cp_net(random, attributes - 1, values + 1, seed % 4 == 3);
}

LpTree varied_tree(std::uint64_t seed) {
  const std::size_t values = 2 + seed % 2;
  return generate_lp_tree({values == 2 ? 5U : 4U, values, 0, seed / 2 % 3, seed / 6 % 4, seed});
}

}  // namespace conet::test
