// The default learner, on synthetic orders with a known cause.
#include <functional>
#include <string>

#include "circuit/thresholds.hpp"
#include "conet/model.hpp"
#include "recommend/periods.hpp"
#include "support/fixtures.hpp"

namespace conet {
namespace {

using namespace test;
using ::testing::ElementsAre;

std::string orders_of(std::string header, int count,
                      const std::function<std::string(Random&, int)>& order) {
  Random random(1);
  for (int number = 0; number < count; ++number) header += "\n" + order(random, number);
  return header + "\n";
}

std::vector<std::string> parents_of(const CoNet& net, std::string_view name) {
  std::vector<std::string> names;
  for (const AttributeId parent : net.table(net.schema().require(name)).parents)
    names.push_back(net.schema().name(parent));
  return names;
}

double chance_of(const Model& model, std::string_view choices, std::string_view name,
                 std::string_view value) {
  Advisor advisor(*model.recommender());
  advisor.set_choices(row_of(model.schema(), choices));
  const AttributeId attribute = model.schema().require(name);
  std::vector<double> chances(model.schema().domain_size(attribute));
  advisor.probabilities(attribute, chances);
  return chances[model.schema().require(attribute, value)];
}

/// Every order that meets a rule's conditions is in its counts, but for the last rule's.
TEST(Shares, TheExamplesRulesAreTrueAloneAndStartFromTheLine) {
  const Table history =
      history_from_text(file_text(source_path("examples/bikes/orders.csv"))).table;
  const CoNet net = learn_net(history);
  EXPECT_THAT(parents_of(net, "line"), ElementsAre());
  EXPECT_THAT(parents_of(net, "tyres"), ElementsAre("line", "frame"));
  EXPECT_THAT(parents_of(net, "drive"), ElementsAre("gears"));
  for (const AttributeId attribute : net.schema().ids()) {
    for (const Rule& rule : net.table(attribute).rules) {
      if (rule.when.empty()) continue;
      std::vector<double> counts(net.schema().domain_size(attribute));
      for (std::size_t row = 0; row < history.rows(); ++row) {
        if (matches(rule.when, history.row(row)))
          counts[history.columns[attribute][row]] += history.weights[row];
      }
      for (const auto [value, count] : rule.counts) counts[value] -= static_cast<double>(count);
      EXPECT_THAT(counts, ::testing::Each(0));
    }
  }
}

TEST(Shares, TheCauseComesFirstWhereverItsColumnStands) {
  const std::string csv = orders_of("a,b,cause,c,noise", 2000, [](Random& random, int) {
    const std::uint64_t cause = random.below(3);
    const auto effect = [&] {
      return "e" + std::to_string(random.chance(0.8) ? cause : random.below(3)) + ",";
    };
    std::string row = effect();
    row += effect() + "k" + std::to_string(cause) + ",";
    row += effect();
    return row + (random.chance(0.5) ? "yes" : "no");
  });
  const CoNet net = learn_net(history_from_text(csv).table);
  for (const char* name : {"a", "b", "c"}) EXPECT_THAT(parents_of(net, name), ElementsAre("cause"));
  for (const char* name : {"cause", "noise"}) EXPECT_THAT(parents_of(net, name), ElementsAre());
  const CoNet in_context = learn_net(history_from_text(csv, {.context = {"b"}}).table);
  EXPECT_THAT(parents_of(in_context, "b"), ElementsAre());
}

TEST(Shares, FindsAThresholdAndAListsDependency) {
  const std::string csv = orders_of("width,doors,extras", 1500, [](Random& random, int) {
    const std::uint64_t width = 300 + 5 * random.below(140);
    const bool has_two = (width >= 600) != random.chance(0.03);
    std::string extras = "lamp";
    if (random.chance(0.4)) extras += random.chance(0.9) ? "; shelf; rail" : "; shelf";
    return std::to_string(width) + (has_two ? ",two," : ",one,") + extras;
  });
  const Model model =
      Model::learn(history_from_text(csv, {.numeric = {"width"}, .multi = {"extras"}}).table);
  EXPECT_THAT(parents_of(model.net(), "doors"), ElementsAre("width"));
  EXPECT_GT(chance_of(model, "width=600", "doors", "two"), 0.8);
  EXPECT_LT(chance_of(model, "width=595", "doors", "two"), 0.2);
  EXPECT_NEAR(chance_of(model, "extras/shelf=yes", "extras/rail", "yes"), 0.9, 0.04);
}

TEST(Shares, EachAttributeForgetsAtItsOwnSpeed) {
  const std::string csv = orders_of("year,colour,size", 4000, [](Random& random, int number) {
    const int year = 2016 + number / 400;
    const std::string colour = random.chance(0.7) ? (year < 2024 ? "beige" : "green") : "black";
    return std::to_string(year) + "," + colour + (random.chance(0.6) ? ",M" : ",L");
  });
  const Model model = Model::learn(history_from_text(csv, {.date = "year"}).table);
  EXPECT_NEAR(chance_of(model, "", "colour", "green"), 0.7, 0.08);
  EXPECT_LT(chance_of(model, "", "colour", "beige"), 0.05);
  EXPECT_NEAR(chance_of(model, "", "size", "M"), 0.6, 0.05);
  ASSERT_EQ(recommend::periods_of(*model.recommender()).size(), 10);
  EXPECT_EQ(recommend::periods_of(*model.recommender()).back().orders, 400);
}

TEST(Shares, LearnsFromRowsWithUnrecordedCells) {
  const std::string csv = orders_of("a,b,c", 1500, [](Random& random, int) {
    const bool cause = random.chance(0.3);
    std::string row;
    for (int cell = 0; cell < 3; ++cell) {
      const bool value = cause != (cell > 0 && random.chance(0.1));
      row += random.chance(0.5) ? "?," : (value ? "yes," : "no,");
    }
    row.pop_back();
    return row;
  });
  const Table history = history_from_text(csv, {.unknown = {"?"}}).table;
  const Model model = Model::learn(history, {.threads = 1});
  EXPECT_NEAR(chance_of(model, "", "a", "yes"), 0.3, 0.05);
  EXPECT_NEAR(chance_of(model, "a=yes", "b", "yes"), 0.9, 0.08);
  EXPECT_TRUE(Model::learn(history, {.threads = 2}).to_json() == model.to_json());
}

TEST(Shares, AVeryWideTablesTreesFindTheirParentsAmongAFew) {
  const ThresholdScope scope;
  thresholds().fully_searched_attributes = thresholds().fully_searched_cells = 0;
  thresholds().candidate_parents = 2;
  // Each pair is tied, and the first one by a code of too many values for bitsets.
  const SchemaPtr schema = test::numbered_schema({60, 2, 3, 3, 3, 3, 3, 3});
  Table history(schema);
  Random random(3);
  for (int order = 0; order < 3'000; ++order) {
    Row row = test::random_row(random, *schema, 0);
    for (std::size_t first = 0; first < row.size(); first += 2) {
      if (random.chance(0.9))
        row[first + 1] = static_cast<ValueId>(row[first] % (first == 0 ? 2 : 3));
    }
    history.append(row);
  }
  const CoNet net = learn_net(
      history, {.order = {AttributeId{0}, AttributeId{2}, AttributeId{4}, AttributeId{6}}});
  for (const AttributeId id : schema->ids()) {
    EXPECT_EQ(net.table(id).parents, std::vector(id % 2, static_cast<AttributeId>(id - 1))) << id;
  }
}

TEST(Shares, AProductWithoutOrdersHasEvenShares) {
  const Model model = Model::learn(Table(numbered_schema({2, 4})));
  EXPECT_NEAR(chance_of(model, "x0=v1", "x1", "v2"), 0.25, 1e-6);
}

}  // namespace
}  // namespace conet
