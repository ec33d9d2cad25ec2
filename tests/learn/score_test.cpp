#include "conet/score.hpp"

#include <cmath>
#include <functional>

#include "base/json.hpp"
#include "learn/short_nets/code_lengths.hpp"
#include "net/co/net_json.hpp"
#include "net/co/unknown_best.hpp"
#include "support/fixtures.hpp"
#include "support/sweep_oracle.hpp"

namespace conet {
namespace {

using test::numbered_schema;

double binomial_bits(std::size_t from, std::size_t chosen) {
  double ways = 1;
  for (std::size_t taken = 0; taken < chosen; ++taken) ways = ways * (from - taken) / (taken + 1);
  return std::log2(ways);
}

CoNet constant_net(const SchemaPtr& schema) {
  return {schema, std::vector<RuleTable>(schema->size(), {{}, {{.best = ValueId{0}}}})};
}

TEST(Score, CodesForNaturalNumbersAreRissanens) {
  const std::vector<double> expected{1.5186, 2.5186, 3.7680, 4.5186, 5.3372};
  for (std::size_t number = 0; number < expected.size(); ++number) {
    EXPECT_NEAR(learn::natural_bits(number), expected[number], 1e-4);
  }
}

TEST(Score, FollowsTheEquationsOnRandomNets) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const CoNet net = test::random_co_net(random, 5, 4, false);
    const Schema& schema = net.schema();
    double model = learn::natural_bits(5);
    for (const AttributeId attribute : schema.ids()) {
      const std::vector<AttributeId>& parents = net.table(attribute).parents;
      double rows = 1;
      for (const AttributeId parent : parents) rows *= schema.domain_size(parent);
      model += learn::natural_bits(parents.size()) + binomial_bits(4, parents.size()) +
               rows * std::log2(schema.domain_size(attribute));
    }
    Table table(net.shared_schema());
    double data = 0;
    double misses = 0;
    for (std::uint64_t count = 1; count <= 20; ++count) {
      const Row row = test::random_row(random, schema, 0);
      table.append(row, count);
      std::size_t length = 0;
      for (const AttributeId attribute : schema.ids()) {
        if (oracle::first_match(net.table(attribute).rules, row)->best == row[attribute]) continue;
        ++length;
        data += count * std::log2(schema.domain_size(attribute) - 1);
      }
      data += count * (learn::natural_bits(length) + binomial_bits(5, length));
      misses += count * length;
    }
    const Score found = score(net, table);
    EXPECT_EQ(found.rows, 210);
    EXPECT_NEAR(found.model_bits, model, 1e-6);
    EXPECT_NEAR(found.data_bits, data, 1e-6);
    EXPECT_NEAR(found.mean_code_length, misses / 210, 1e-9);
    EXPECT_EQ(found.bytes, std::ceil((model + data) / 8));
  }
}

double published_bytes(const std::string& name, const std::string& kind) {
  const std::string stem = "renault/" + name;
  Json document = parse_json(test::file_text(test::data_path(stem + kind)));
  open_unknown_best_values(document);
  const CoNet net = read_co_net(document);
  FileSource source(test::data_path(stem + ".csv"));
  return score(net, read_observations(source, net.shared_schema()).table).bytes;
}

TEST(Score, GivesTheBytesOfThePublishedNets) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(published_bytes("small", ".published.json"), 84'169);
  EXPECT_EQ(published_bytes("medium", ".published.json"), 40'408);
  EXPECT_EQ(published_bytes("big", ".published.json"), 77'786);
  EXPECT_EQ(published_bytes("small", ".separable.json"), 220'235);
  EXPECT_EQ(published_bytes("medium", ".separable.json"), 122'563);
  EXPECT_EQ(published_bytes("big", ".separable.json"), 218'914);
}

TEST(Score, TheRuleCodeMeetsKraftsInequality) {
  // Every list of up to three rules for x0, with conditions on x1 and x2.
  const learn::Domains domains{2, 2, 3};
  std::vector<Rule> choices;
  for (unsigned lists = 0; lists < 3 * 7; ++lists) {
    When when;
    for (const auto& [attribute, mask] : {std::pair(1, lists % 3), std::pair(2, lists / 3)}) {
      if (mask != 0) when.push_back({static_cast<AttributeId>(attribute), {}});
      for (const ValueId value : IdRange<ValueId>(3)) {
        if ((mask >> value & 1) != 0) when.back().values.push_back(value);
      }
    }
    for (const ValueId best : IdRange<ValueId>(2)) choices.push_back({when, best});
  }
  double sum = 0;
  std::vector<Rule> rules;
  const std::function<void()> extend = [&] {
    for (const Rule& rule : choices) {
      rules.push_back(rule);
      sum += std::exp2(-learn::rule_list_bits(domains, AttributeId{0}, rules));
      if (rules.size() < 3 && !rule.when.empty()) extend();
      rules.pop_back();
    }
  };
  extend();
  EXPECT_GT(sum, 0.4);
  EXPECT_LT(sum, 1);
}

TEST(Score, PricesRulesAsDocumented) {
  const CoNet net = test::co_net_from_text(R"({"format": "conet", "version": 1, "kind": "co-net",
    "attributes": [
      {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
      {"name": "B", "values": ["1", "2", "3"], "rules": [{"best": "1"}]},
      {"name": "C", "values": ["c", "nc"], "rules": [
        {"when": {"A": "a", "B": ["1", "2"]}, "best": "c"}, {"when": {"A": "a"}, "best": "nc"},
        {"best": "c"}]}]})");
  const double roots = 2 * 1.5186 + 1 + std::log2(3);
  const double head = 3.7680 + 3.7680;
  const double first = 2 + 1 + std::log2(2 * 1.5 * 3) + 1;
  const double second = 2 + 1 + 1;
  const double third = 1 + 1 + 1;
  EXPECT_NEAR(rule_model_bits(net), 4.5186 + roots + head + first + second + third, 1e-3);
}

TEST(Score, StaysFiniteWithAThousandParents) {
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(1'200, 2));
  std::vector<RuleTable> tables = constant_net(schema).tables();
  for (std::size_t parent = 1; parent < 1'200; ++parent) {
    tables[0].parents.push_back(static_cast<AttributeId>(parent));
  }
  const Score found = score(CoNet(schema, tables), Table(schema));
  EXPECT_EQ(found.model_bits, max_model_bits);
  EXPECT_LT(found.rule_model_bits, 4'000);
  EXPECT_EQ(found.mean_code_length, 0);
}

TEST(Score, SkipsUnknownValuesAndListsEachUnusualOrderOnce) {
  const CoNet net = constant_net(numbered_schema({2, 3, 2}));
  MemorySource source("x0,x1,x2\nv0,v0,v0\nv1,v0,v0\nv1,v2,v0\nv1,new,v1\nv0,v1,v0\nv1,v2,v0\n");
  const Observations data = read_observations(source, net.shared_schema());
  EXPECT_EQ(score(net, data.table).rows, 5);
  EXPECT_EQ(score(net, data.table).skipped_rows, 1);

  EXPECT_EQ(unusual_rows(net, data, 100).size(), 3);
  const std::vector<UnusualRow> rows = unusual_rows(net, data, 1);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].line, 4);
  EXPECT_EQ(rows[0].orders, 2);
  ASSERT_EQ(rows[0].surprises.size(), 2);
  EXPECT_EQ(rows[0].surprises[1].value, 2);
  EXPECT_EQ(rows[0].surprises[1].expected, 0);
}

}  // namespace
}  // namespace conet
