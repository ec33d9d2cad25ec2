#include "conet/sweep.hpp"

#define HWY_WANT_AVX3_DL
#include <hwy/targets.h>

#include "support/fixtures.hpp"
#include "support/sweep_oracle.hpp"

namespace conet::test {
namespace {

using ::testing::UnorderedElementsAre;

struct Subject {
  explicit Subject(const CoNet& given) : net(given), compiled(given), sweeper(compiled) {}
  explicit Subject(std::string_view json) : Subject(co_net_from_text(json)) {}

  [[nodiscard]] Row row(std::string_view choices) const { return row_of(net.schema(), choices); }
  Row optimum(Row partial) {
    sweeper.optimise(partial);
    return partial;
  }

  CoNet net;
  CompiledNet compiled;
  Sweeper sweeper;
};

constexpr std::string_view figure_1e = R"({"attributes": [
  {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
  {"name": "B", "values": ["b", "nb"],
   "rules": [{"when": {"A": "na", "C": "c"}, "best": "nb"}, {"best": "b"}]},
  {"name": "C", "values": ["c", "nc"],
   "rules": [{"when": {"A": "a", "B": "b"}, "best": "c"}, {"best": "nc"}]}]})";

TEST(Figure1e, EveryAlternativeHasItsCode) {
  Subject subject(figure_1e);
  for (const auto& [alternative, code] :
       std::vector<std::pair<const char*, const char*>>{{"A=a B=b C=c", ""},
                                                        {"A=a B=b C=nc", "C=nc"},
                                                        {"A=a B=nb C=nc", "B=nb"},
                                                        {"A=a B=nb C=c", "B=nb C=c"},
                                                        {"A=na B=b C=nc", "A=na"},
                                                        {"A=na B=nb C=nc", "A=na B=nb"},
                                                        {"A=na B=nb C=c", "A=na C=c"},
                                                        {"A=na B=b C=c", "A=na B=b C=c"}}) {
    EXPECT_EQ(encode(subject.net, subject.row(alternative)), subject.row(code));
    EXPECT_EQ(subject.optimum(subject.row(code)), subject.row(alternative));
  }
}

TEST(Figure1e, NaDeterminesCButNotB) {
  Subject subject(figure_1e);
  EXPECT_EQ(subject.sweeper.determined_best(AttributeId{2}, subject.row("A=na")), ValueId{1});
  EXPECT_EQ(subject.sweeper.determined_best(AttributeId{1}, subject.row("A=na")), std::nullopt);
}

TEST(Example3, AStuckSweepNamesTheAttributesThatWait) {
  Subject subject(R"({"attributes": [
    {"name": "A", "values": ["a", "na"], "rules": [{"when": {"B": "b"}, "best": "a"}, {"best": "na"}]},
    {"name": "B", "values": ["b", "nb"], "rules": [{"when": {"A": "a"}, "best": "b"}, {"best": "nb"}]},
    {"name": "C", "values": ["c", "nc"], "rules": [{"when": {"A": "a"}, "best": "c"}, {"best": "nc"}]}]})");
  Row row = subject.row("");
  ASSERT_FALSE(subject.sweeper.optimise(row));
  EXPECT_EQ(describe(subject.sweeper.explain_stuck(row), subject.net.schema()),
            "the sweep is stuck: A waits on B; B waits on A");
  EXPECT_EQ(subject.optimum(subject.row("A=na")), subject.row("A=na B=nb C=nc"));
  EXPECT_EQ(subject.optimum(subject.row("B=nb")), subject.row("A=na B=nb C=nc"));
}

TEST(Example4, TheCoNetGivesTheBestOfTheOrder) {
  Subject subject(R"({"attributes": [
    {"name": "A", "values": ["a1", "a2", "a3"], "rules": [{"best": "a1"}]},
    {"name": "B", "values": ["b1", "b2"], "rules": [{"when": {"A": "a1"}, "best": "b1"}, {"best": "b2"}]}]})");
  EXPECT_EQ(subject.optimum(subject.row("")), subject.row("A=a1 B=b1"));
  EXPECT_EQ(subject.optimum(subject.row("A=a3")), subject.row("A=a3 B=b2"));
  EXPECT_EQ(subject.optimum(subject.row("B=b2")), subject.row("A=a1 B=b2"));
}

TEST(Examples5And6, WhatCompletesToAnAlternativeLiesBetweenItAndItsCode) {
  Subject subject(figure_1e);
  std::vector<Row> sources;
  for (Row partial : oracle::extensions(*numbered_schema({3, 3, 3}), subject.row(""))) {
    std::replace(partial.begin(), partial.end(), ValueId{2}, open_value);
    if (subject.optimum(partial) == subject.row("A=na B=b C=nc")) sources.push_back(partial);
  }
  EXPECT_THAT(sources,
              UnorderedElementsAre(subject.row("A=na"), subject.row("A=na B=b"),
                                   subject.row("A=na C=nc"), subject.row("A=na B=b C=nc")));
}

TEST(Sweep, SeesPastABlockedWalk) {
  Subject subject(R"({"attributes": [
    {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
    {"name": "B", "values": ["b", "nb"],
     "rules": [{"when": {"A": "a"}, "best": "b"}, {"when": {"C": "c"}, "best": "b"}, {"best": "nb"}]},
    {"name": "C", "values": ["c", "nc"],
     "rules": [{"when": {"B": "b"}, "best": "c"}, {"when": {"A": "a"}, "best": "nc"}, {"best": "c"}]}]})");
  EXPECT_EQ(subject.optimum(subject.row("A=na")), subject.row("A=na B=b C=c"));
}

/// Now and then a rule has no best value, as in an incomplete CP-net.
CoNet draw_net(Random& random, std::size_t attributes, std::size_t max_values) {
  const CoNet net = random_co_net(random, attributes, max_values, random.chance(0.3));
  std::vector<RuleTable> tables = net.tables();
  if (random.chance(0.2)) tables[random.below(attributes)].rules.front().best = open_value;
  return {net.shared_schema(), tables};
}

TEST(Sweep, AgreesWithBruteForce) {
  Random random(1);
  int stuck = 0;
  for (int round = 0; round < 150; ++round) {
    Subject subject(draw_net(random, 2 + random.below(5), 4));
    for (int query = 0; query < 6; ++query) {
      const Row partial = random_row(random, subject.net.schema(), 0.7);
      for (const AttributeId attribute : subject.net.schema().ids()) {
        ASSERT_EQ(subject.sweeper.determined_best(attribute, partial),
                  oracle::determined_best(subject.net, attribute, partial));
      }
      Row row = partial;
      const bool finished = subject.sweeper.optimise(row);
      ASSERT_EQ(row, oracle::sweep(subject.net, partial));
      ASSERT_EQ(finished, oracle::is_whole(row));
      if (finished) continue;
      ++stuck;
      const Stuck causes = subject.sweeper.explain_stuck(row);
      EXPECT_GT(causes.waiting.size() + causes.without_best.size(), 0);
    }
  }
  EXPECT_GT(stuck, 50);
}

TEST(Sweep, TheGenericFormOffersOnlyDeterminedAttributes) {
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    Subject subject(draw_net(random, 5, 3));
    Row row = subject.row("");
    const bool finished =
        subject.sweeper.forward_sweep(row, [&](AttributeId attribute, ValueId best) {
          EXPECT_EQ(oracle::determined_best(subject.net, attribute, row), best);
          return static_cast<ValueId>(random.below(subject.net.schema().domain_size(attribute)));
        });
    EXPECT_EQ(finished, oracle::is_whole(row));
    EXPECT_EQ(row, oracle::sweep(subject.net, row));
  }
}

TEST(Encode, OpensExactlyThePredictedValues) {
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    Subject subject(random_co_net(random, 6, 4, true));
    const Row alternative = random_row(random, subject.net.schema(), 0);
    const Row code = encode(subject.net, alternative);
    for (const AttributeId attribute : subject.net.schema().ids()) {
      const Rule* rule = oracle::first_match(subject.net.table(attribute).rules, alternative);
      EXPECT_EQ(code[attribute] == open_value, rule->best == alternative[attribute]);
    }
    EXPECT_EQ(subject.optimum(code), alternative);
  }
}

void expect_batch_like_rows(Subject& subject, Random& random, std::size_t count) {
  Table partial(subject.net.shared_schema());
  Table expected = partial;
  std::vector<std::size_t> expected_stuck;
  while (partial.rows() < count) {
    const Row row = random_row(random, subject.net.schema(), 0.6);
    const Row optimum = subject.optimum(row);
    if (!oracle::is_whole(optimum)) expected_stuck.push_back(partial.rows());
    partial.append(row);
    expected.append(oracle::is_whole(optimum) ? optimum : row);
  }
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Table rows = partial;
    EXPECT_EQ(subject.compiled.optimise(rows), expected_stuck) << hwy::TargetName(target);
    EXPECT_TRUE(rows.columns == expected.columns) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(BatchSweep, EverySimdTargetAgreesWithTheOneRowSweep) {
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    Subject subject(draw_net(random, 2 + random.below(10), round % 8 == 0 ? 600 : 6));
    expect_batch_like_rows(subject, random, round == 1 ? 40'000 : random.below(2100));
  }
}

TEST(BatchSweep, ANetTooLargeForACircuitGoesRowByRow) {
  const SchemaPtr schema = numbered_schema({65'535, 2});
  const Rule fallback{{}, ValueId{0}, {}};
  const Rule exception{{{AttributeId{0}, {ValueId{0}}}}, ValueId{1}, {}};
  Subject subject(CoNet(schema, {{{}, {fallback}}, {{}, {exception, fallback}}}));
  Random random(5);
  expect_batch_like_rows(subject, random, 2500);
}

}  // namespace
}  // namespace conet::test
