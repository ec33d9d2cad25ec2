// Time limits, cited rules, wishes, and large catalogues.
#include <thread>

#include "base/json.hpp"
#include "catalogue/catalogue_json.hpp"
#include "catalogue/helpers.hpp"
#include "catalogue/wishes/wishlist.hpp"

namespace conet::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::size_t slots = 16;

/// The slots all differ, and under `condition` they have one value too few. No SAT solver sees that
/// in a day.
std::string pigeonholes(const std::string& condition) {
  std::string text = "mode: normal, eco\nregion: US, EU\n";
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const std::string name = "x" + std::to_string(slot);
    text.append(condition).append(" -> ").append(name).append(" != v0\n");
    for (std::size_t other = 0; other < slot; ++other)
      text += name + " != x" + std::to_string(other) + "\n";
  }
  return text;
}

SchemaPtr slot_schema() {
  return numbered_schema(std::vector<std::size_t>(slots, slots));
}

TEST(TimeLimit, AHardQuestionIsUnknownAndTheNextOneIsAnswered) {
  const Catalogue catalogue =
      catalogue_of(slot_schema(), {pigeonholes("mode = eco and region = EU")}, solver_only);
  const Schema& schema = catalogue.schema();
  const Row hard = row_of(schema, "mode=eco region=EU");
  const Choice eco{schema.require("mode"), ValueId{1}};
  const Choice europe{schema.require("region"), ValueId{1}};
  Feasibility feasibility(catalogue);
  const std::vector<std::function<void()>> calls{
      [&] { static_cast<void>(feasibility.is_buildable(hard)); },
      [&] { feasibility.valid_values(row_of(schema, "mode=eco"), Hidden::include); },
      [&] { static_cast<void>(feasibility.repairs(std::vector{eco, europe}, 1)); },
      [&] { static_cast<void>(feasibility.rules_against(std::vector{eco, europe})); },
      [&] {
        feasibility.start(row_of(schema, "mode=eco"));
        feasibility.try_choose(europe);
      }};
  for (const auto& call : calls) {
    feasibility.set_monitor(Monitor().within(0.1));
    EXPECT_THROW(call(), TimedOut);
    feasibility.set_monitor({});
    EXPECT_TRUE(feasibility.is_buildable(row_of(schema, "mode=eco region=US x3=v0")));
    EXPECT_FALSE(feasibility.is_buildable(row_of(schema, "x2=v0 x3=v0")));
  }

  std::atomic<bool> stop = false;
  feasibility.set_monitor({.stop = &stop});
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    stop = true;
  });
  EXPECT_THROW(calls[0](), Cancelled);
}

TEST(TimeLimit, BoundsTheSearchForDeadValues) {
  EXPECT_THROW(catalogue_of(slot_schema(), {pigeonholes("mode = eco")},
                            {.memory_bytes = 0, .time_limit = 0.1}),
               TimedOut);
}

TEST(CitedRules, HaveFileLineAndText) {
  const Catalogue compiled = catalogue_of(
      bike_schema(),
      {"line = race -> frame = carbon\nline != city\n\nframe = carbon -> rack = (none)"});
  const Catalogue catalogue = read_catalogue(catalogue_json(compiled), bike_schema());
  const auto choice = [&](const char* name, const char* text) {
    const AttributeId attribute = catalogue.schema().require(name);
    return Choice{attribute, catalogue.schema().require(attribute, text)};
  };
  const auto chain = ElementsAre(Citation{"file1", 1, "line = race -> frame = carbon"},
                                 Citation{"file1", 4, "frame = carbon -> rack = (none)"});
  const Choice race = choice("line", "race");
  Feasibility feasibility(catalogue);
  EXPECT_THAT(feasibility.rules_against(std::vector{race, choice("rack", "rear rack")}), chain);
  EXPECT_THAT(feasibility.rules_forcing(choice("rack", "(none)"), std::vector{race}), chain);
  EXPECT_THAT(feasibility.rules_against(std::vector{choice("line", "city")}),
              ElementsAre(Citation{"file1", 2, "line != city"}));
  EXPECT_THAT(feasibility.rules_against(std::vector{race}), IsEmpty());
}

TEST(Wishes, HoldUntilTheyAreDropped) {
  const Catalogue catalogue = catalogue_of(bike_schema(), {"line = race -> frame = carbon"});
  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  const Row race = row_of(*bike_schema(), "line=race");
  wishlist.set("frame != carbon");
  EXPECT_FALSE(feasibility.is_buildable(race));
  EXPECT_EQ(feasibility.valid_values(bike_schema()->open_row()).count(AttributeId{0}), 2);
  EXPECT_FALSE(feasibility.constrains(AttributeId{2}));
  EXPECT_THAT(feasibility.repairs(choices_of(race), 1), IsEmpty());
  EXPECT_THAT(feasibility.repairs(choices_of(row_of(*bike_schema(), "line=race rack=(none)")), 1),
              ElementsAre(choices_of(race)));
  wishlist.set("rack != rear rack");
  EXPECT_TRUE(feasibility.constrains(AttributeId{2}));
  wishlist.set("");
  EXPECT_TRUE(feasibility.is_buildable(race));
}

TEST(LargeCatalogue, IsCountedAndAnsweredPartByPart) {
  constexpr std::size_t size = 7'000;
  constexpr std::size_t chain = 9;
  std::string text;
  for (std::size_t id = 0; id < size; ++id) {
    if (id % (chain + 1) > 0 && id % (chain + 1) < chain)
      text += "x" + std::to_string(id) + " = v1 -> x" + std::to_string(id - 1) + " = v1\n";
  }
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(size, 2));
  const Catalogue catalogue = catalogue_of(schema, {text});
  // Each ten attributes have 10 × 2 products.
  const std::string products = report_on(catalogue).products.value_or("");
  EXPECT_EQ(products.size() - products.find_last_not_of('0') - 1, size / 10);

  Feasibility feasibility(catalogue);
  Row row = row_of(*schema, "x5=v1");
  const ValueSet& valid = feasibility.valid_values(row);
  EXPECT_EQ(valid.count(AttributeId{0}), 1);
  EXPECT_EQ(valid.count(AttributeId{6}), 2);
  ASSERT_TRUE(feasibility.fill(row));
  EXPECT_EQ(std::ranges::count(row, ValueId{1}), 6);
}

}  // namespace
}  // namespace conet::test
