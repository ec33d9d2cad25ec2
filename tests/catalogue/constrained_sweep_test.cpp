#include "conet/constrained_sweep.hpp"

#include <set>

#include "catalogue/helpers.hpp"
#include "catalogue/random_catalogue.hpp"

namespace conet::test {
namespace {

using Outcome = ConstrainedSweeper::Outcome;

constexpr AttributeId line{0};
constexpr AttributeId frame{1};
constexpr ValueId first{0};
constexpr ValueId second{1};
constexpr ValueId third{2};

/// Race bikes sell best. They get carbon, then steel; the others get alloy. Steel gets a rack.
CompiledNet bike_net() {
  const Rule race_frames{{{line, {third}}}, second, {{first, 1}, {second, 9}, {third, 2}}};
  return CompiledNet(
      CoNet(bike_schema(), {{{}, {{{}, third, {{first, 2}, {second, 8}, {third, 12}}}}},
                            {{}, {race_frames, {{}, first, {{first, 10}}}}},
                            {{}, {{{{frame, {third}}}, second}, {{}, first}}}}));
}

TEST(ConstrainedSweep, TakesTheSecondBestOfTheRuleAndGoesOnFromIt) {
  const Catalogue catalogue = catalogue_of(bike_schema(), {"frame != carbon"});
  ConstrainedSweeper sweeper(bike_net(), catalogue);
  Row row = catalogue.schema().open_row();
  ASSERT_EQ(sweeper.optimise(row), Outcome::completed);
  EXPECT_EQ(row, (Row{third, third, second}));
  EXPECT_EQ(std::vector(sweeper.moved().begin(), sweeper.moved().end()), std::vector{frame});

  row = row_of(catalogue.schema(), "line=city");
  ASSERT_EQ(sweeper.optimise(row), Outcome::completed);
  EXPECT_EQ(row, (Row{second, first, first}));
  EXPECT_TRUE(sweeper.moved().empty());
}

TEST(ConstrainedSweep, HonoursValuesAndAttributesThatTheNetLacks) {
  const Catalogue catalogue = catalogue_of(
      bike_schema(),
      {"frame: alloy, steel, titanium\nplant: north, south\nplant = south -> line != race"});
  ConstrainedSweeper sweeper(bike_net(), catalogue);
  Row row = row_of(catalogue.schema(), "frame=titanium plant=south");
  ASSERT_EQ(sweeper.optimise(row), Outcome::completed);
  EXPECT_EQ(row, row_of(catalogue.schema(), "line=city frame=titanium rack=(none) plant=south"));
}

TEST(ConstrainedSweep, ReportsAStuckSweepAndLeavesTheRow) {
  const SchemaPtr schema = numbered_schema({2, 2});
  const auto copy_of = [](AttributeId other) {
    return RuleTable{{}, {{{{other, {first}}}, first}, {{}, second}}};
  };
  const CompiledNet net(CoNet(schema, {copy_of(AttributeId{1}), copy_of(AttributeId{0})}));
  ConstrainedSweeper sweeper(net, catalogue_of(schema, {"x0 = v0 -> x1 = v1"}));
  Row row = schema->open_row();
  EXPECT_EQ(sweeper.optimise(row), Outcome::stuck);
  EXPECT_EQ(row, schema->open_row());
  EXPECT_EQ(sweeper.explain_stuck().waiting.size(), 2);
  row[0] = first;
  EXPECT_EQ(sweeper.optimise(row), Outcome::completed);
  EXPECT_EQ(row, (Row{first, second}));
}

/// The alternatives that improving swaps reach in a net of binary attributes.
std::set<Row> better_than(const CoNet& net, const Row& start) {
  std::set<Row> better;
  for (std::vector<Row> pending{start}; !pending.empty();) {
    const Row row = pending.back();
    pending.pop_back();
    for (const AttributeId attribute : net.schema().ids()) {
      Row swapped = row;
      swapped[attribute] = net.best_value(attribute, row);
      if (swapped != row && better.insert(swapped).second) pending.push_back(swapped);
    }
  }
  return better;
}

TEST(ConstrainedSweep, NoBuildableProductDominatesTheAnswerInABinaryNet) {
  int moved_answers = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const CoNet net = random_co_net(random, 6, 2, true);
    std::vector<std::size_t> sizes;
    for (const Attribute& attribute : net.schema().attributes())
      sizes.push_back(attribute.values.size());
    const RandomCatalogue made(random, sizes, 0);
    if (made.sizes != sizes) continue;
    ConstrainedSweeper sweeper(CompiledNet(net), catalogue_of(net.shared_schema(), made.files));
    for (int round = 0; round < 20; ++round) {
      const Row choices = random_row(random, net.schema(), 0.8);
      std::set<Row> rivals(made.products.begin(), made.products.end());
      std::erase_if(rivals, [&](const Row& product) {
        return !std::ranges::equal(choices, product,
                                   [](ValueId a, ValueId b) { return a == open_value || a == b; });
      });
      Row row = choices;
      ASSERT_EQ(sweeper.optimise(row), rivals.empty() ? Outcome::conflict : Outcome::completed);
      if (rivals.empty()) continue;
      ASSERT_TRUE(rivals.contains(row)) << seed;
      for (const Row& better : better_than(net, row)) ASSERT_FALSE(rivals.contains(better)) << seed;
      moved_answers += sweeper.moved().empty() ? 0 : 1;
    }
  }
  EXPECT_GT(moved_answers, 100);
}

}  // namespace
}  // namespace conet::test
