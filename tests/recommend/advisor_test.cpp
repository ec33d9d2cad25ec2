#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "catalogue/helpers.hpp"
#include "conet/feasibility.hpp"
#include "histories.hpp"
#include "support/sweep_oracle.hpp"

namespace conet {
namespace {

using namespace test;
using ::testing::ElementsAre;

class Cars : public ::testing::Test {
 protected:
  void choose(std::string_view choices) { advisor.set_choices(row_of(schema, choices)); }
  double chance_of(std::string_view name, std::string_view value) {
    const AttributeId attribute = schema.require(name);
    return probabilities_of(advisor, attribute)[schema.require(attribute, value)];
  }
  Row completion() {
    Row product(schema.size());
    EXPECT_TRUE(advisor.complete(product));
    return product;
  }

  Table history = car_history();
  const Schema& schema = *history.schema;
  Advisor advisor{recommender_of(history)};
};

TEST_F(Cars, ALateChoiceChangesAnEarlyAttribute) {
  EXPECT_NEAR(chance_of("engine", "petrol"), 121.0 / 166, 0.02);
  EXPECT_EQ(completion(), row_of(schema, "engine=petrol drive=front tow=no paint=red"));
  choose("tow=yes");
  EXPECT_GT(chance_of("engine", "diesel"), 0.95);
  EXPECT_EQ(completion(), row_of(schema, "engine=diesel drive=four tow=yes paint=grey"));
}

TEST_F(Cars, AChosenAttributeIsJudgedByTheOtherChoices) {
  choose("paint=grey");
  const double before = chance_of("engine", "diesel");
  choose("paint=grey engine=petrol");
  EXPECT_EQ(chance_of("engine", "diesel"), before);
}

TEST_F(Cars, ProductsAreAsLikelyAsTheySold) {
  choose("engine=diesel");
  const std::vector<LikelyProduct> products = advisor.top_products(3);
  EXPECT_NEAR(products[0].probability, 25.0 / 45, 0.06);
  EXPECT_NEAR(products[1].probability, 11.0 / 45, 0.06);
  EXPECT_NEAR(products[2].probability, 9.0 / 45, 0.06);
}

TEST_F(Cars, OneOfTwoEquivalentChoicesGetsTheCredit) {
  choose("tow=yes drive=four paint=blue");
  const AttributeId engine = schema.require("engine");
  const auto influences = advisor.influences(engine, schema.require(engine, "diesel"));
  ASSERT_EQ(influences.size(), 1);
  EXPECT_THAT(schema.name(influences[0].choice.attribute), ::testing::AnyOf("tow", "drive"));
  EXPECT_GT(influences[0].probability, 0.9);
  EXPECT_LT(influences[0].probability_without, 0.5);
  EXPECT_EQ(schema.text(engine, influences[0].likeliest_without), "petrol");

  choose("paint=blue");
  EXPECT_THAT(advisor.influences(engine, schema.require(engine, "diesel")), ElementsAre());
}

TEST_F(Cars, WrongIdsAndSizesAreRefused) {
  EXPECT_THAT([&] { advisor.choose(AttributeId{4}, ValueId{0}); }, fails_with("no attribute"));
  EXPECT_THAT([&] { advisor.choose(AttributeId{0}, ValueId{2}); }, fails_with("no value"));
  EXPECT_THAT([&] { advisor.set_choices(Row(3, open_value)); }, fails_with("3 values for 4"));
  EXPECT_THAT([&] { advisor.set_choices(Row(4, ValueId{2})); }, fails_with("no value"));
  EXPECT_THAT([&] { advisor.probabilities(AttributeId{0}, {}); },
              fails_with("one probability for each"));
  EXPECT_THAT([&] { std::ignore = advisor.top_products(10'001); }, fails_with("at most"));
  const Catalogue other = catalogue_of(numbered_schema({2, 2}), {"x0 = v0 -> x1 = v1"});
  EXPECT_THAT([&] { Advisor(recommender_of(history), &other); }, fails_with("other attributes"));
}

TEST(Advisor, AnswersDoNotDependOnThePath) {
  Random random(3);
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(24, 3));
  const Recommender recommender = recommender_of(clustered_history(random, schema, 400));
  Advisor wanderer(recommender);
  Row wandered = schema->open_row();
  Row fresh_product = wandered;
  for (int step = 0; step < 300; ++step) {
    const auto attribute = static_cast<AttributeId>(random.below(schema->size()));
    if (random.chance(0.3)) {
      wanderer.retract(attribute);
    } else {
      wanderer.choose(attribute, static_cast<ValueId>(random.below(3)));
    }
    Advisor fresh(recommender);
    fresh.set_choices(wanderer.choices());
    const auto asked = static_cast<AttributeId>(random.below(schema->size()));
    ASSERT_EQ(probabilities_of(wanderer, asked), probabilities_of(fresh, asked));
    if (step % 5 != 0) continue;
    ASSERT_TRUE(wanderer.complete(wandered) && fresh.complete(fresh_product));
    ASSERT_EQ(wandered, fresh_product);
  }
}

TEST(Advisor, LikelihoodsAddUp) {
  Random random(5);
  const SchemaPtr schema = numbered_schema({3, 2, 4, 3});
  Advisor advisor(recommender_of(clustered_history(random, schema, 200)));
  EXPECT_NEAR(advisor.log_likelihood(schema->open_row()), 0, 1e-3);
  for (int query = 0; query < 20; ++query) {
    const Row row = random_row(random, *schema, 0.7);
    double sum = 0;
    for (const Row& product : oracle::extensions(*schema, row))
      sum += std::exp(advisor.log_likelihood(product));
    EXPECT_NEAR(std::log(sum), advisor.log_likelihood(row), 1e-3);
  }
}

/// The list must be all of `possible`, or its likeliest part.
void expect_top_products(Advisor& advisor, const std::set<Row>& possible) {
  const std::vector<LikelyProduct> all = advisor.top_products(1000);
  Row best(advisor.schema().size());
  ASSERT_EQ(advisor.complete(best), !possible.empty());
  ASSERT_EQ(all.size(), possible.size());
  if (possible.empty()) return;
  std::set<Row> listed;
  double total = 0;
  double previous = 1;
  for (const LikelyProduct& product : all) {
    listed.insert(product.row);
    total += product.probability;
    EXPECT_LE(product.probability, std::exchange(previous, product.probability));
  }
  EXPECT_EQ(listed, possible);
  EXPECT_EQ(all[0].row, best);
  EXPECT_NEAR(total, 1,
              advisor.exactness().is_exact ? 1e-3 : advisor.exactness().margin.value_or(1) * 4);
  const std::vector<LikelyProduct> few = advisor.top_products(3);
  ASSERT_EQ(few.size(), std::min<std::size_t>(3, all.size()));
  EXPECT_NEAR(few[0].probability, all[0].probability, 1e-3);
  EXPECT_EQ(few.back().row, all[few.size() - 1].row);
}

TEST(Advisor, TopProductsCoverAllCompletions) {
  Random random(6);
  const SchemaPtr schema = numbered_schema({3, 2, 1, 4, 3});
  Advisor advisor(recommender_of(clustered_history(random, schema, 150)));
  for (int query = 0; query < 60; ++query) {
    const Row choices = random_row(random, *schema, 0.6);
    advisor.set_choices(choices);
    const std::vector<Row> all = oracle::extensions(*schema, choices);
    expect_top_products(advisor, {all.begin(), all.end()});
  }
  EXPECT_THAT(advisor.top_products(0), ElementsAre());
}

/// x1 gains the value "new" and loses v2, and "pack" is hidden.
constexpr std::string_view rules =
    "x1: v0, v1, new\npack: off, on\n"
    "x0 = v0 -> x1 = new\npack = on -> x2 = v0 and x3 = v1\nx3 = v2 -> pack = on or x0 = v1\n";

bool obeys_rules(const Row& row, const Schema& schema) {
  const auto is = [&](std::string_view name, std::string_view value) {
    const AttributeId attribute = schema.require(name);
    return schema.text(attribute, row[attribute]) == value;
  };
  return !is("x1", "v2") && (!is("x0", "v0") || is("x1", "new")) &&
         (!is("pack", "on") || (is("x2", "v0") && is("x3", "v1"))) &&
         (!is("x3", "v2") || is("pack", "on") || is("x0", "v1"));
}

std::vector<Row> buildable_completions(const Row& choices, const Schema& schema) {
  std::vector<Row> rows = oracle::extensions(schema, choices);
  std::erase_if(rows, [&](const Row& row) { return !obeys_rules(row, schema); });
  return rows;
}

void expect_valid_values(Advisor& advisor, Row choices, AttributeId attribute) {
  choices[attribute] = open_value;
  std::set<ValueId> valid;
  for (const Row& row : buildable_completions(choices, advisor.schema()))
    valid.insert(row[attribute]);
  std::vector<double> chances(advisor.schema().domain_size(attribute));
  EXPECT_EQ(advisor.probabilities(attribute, chances), !valid.empty());
  for (const ValueId value : advisor.schema().value_ids(attribute)) {
    EXPECT_EQ(chances[value] > 0, valid.contains(value));
  }
  EXPECT_NEAR(std::accumulate(chances.begin(), chances.end(), 0.0), valid.empty() ? 0 : 1, 1e-5);
}

TEST(Advisor, AgreesWithBruteForceUnderACatalogue) {
  for (const bool with_diagram : {true, false}) {
    Random random(7);
    const SchemaPtr base = numbered_schema({3, 3, 2, 3});
    const Catalogue catalogue =
        catalogue_of(base, {std::string(rules)}, with_diagram ? CatalogueOptions() : solver_only);
    ASSERT_EQ(catalogue.has_diagram(), with_diagram);
    const Schema& schema = catalogue.schema();
    Advisor advisor(recommender_of(clustered_history(random, base, 100)), &catalogue);
    for (int query = 0; query < 60; ++query) {
      const Row choices = random_row(random, schema, 0.65);
      advisor.set_choices(choices);
      for (const AttributeId attribute : schema.ids())
        expect_valid_values(advisor, choices, attribute);
      std::set<Row> products;
      for (Row row : buildable_completions(choices, schema)) {
        row.back() = choices.back();
        products.insert(row);
      }
      expect_top_products(advisor, products);
    }
  }
}

TEST(Advisor, ValuesThatGoOnlyTogetherAreEquallyLikely) {
  const Table history =
      history_from_text("fuel,battery,n\ndiesel,small,50\npetrol,small,20\nelectric,big,30\n",
                        {.count = "n", .count_as = "orders"})
          .table;
  const Catalogue catalogue =
      catalogue_of(history.schema, {"fuel: petrol, electric\nfuel = electric <-> battery = big"});
  Advisor advisor(recommender_of(history), &catalogue);
  const Row electric = row_of(*history.schema, "fuel=electric battery=big");
  const double chance = probabilities_of(advisor, AttributeId{0})[electric[0]];
  EXPECT_NEAR(chance, 0.6, 0.02);
  EXPECT_NEAR(probabilities_of(advisor, AttributeId{1})[electric[1]], chance, 1e-6);
}

TEST(Advisor, FindsProductsThatTheNetKnowsNothingOf) {
  Random random(4);
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(30, 3));
  std::string text;
  for (int attribute = 1; attribute < 30; ++attribute) {
    text += "x" + std::to_string(attribute - 1) + " != x" + std::to_string(attribute) + "\n";
  }
  const Catalogue catalogue = catalogue_of(schema, {text});
  Feasibility feasibility(catalogue);
  Advisor advisor(recommender_of(clustered_history(random, schema, 300)), &catalogue);
  std::map<Row, int> products;
  for (const LikelyProduct& product : advisor.top_products(200)) {
    EXPECT_TRUE(feasibility.is_buildable(product.row));
    ++products[product.row];
  }
  EXPECT_EQ(products.size(), 200);
  const std::vector<double> chances = probabilities_of(advisor, AttributeId{7});
  EXPECT_THAT(chances, ::testing::Each(::testing::Gt(0)));
  EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-5);
}

TEST(Advisor, ValuesThatNeverSoldGetALittle) {
  Random random(6);
  std::vector<std::size_t> sizes(40, 1);
  sizes[0] = 3;
  const SchemaPtr schema = numbered_schema(sizes);
  std::string text;
  for (int attribute = 1; attribute < 40; ++attribute)
    text += "x" + std::to_string(attribute) + ": v0, new\n";
  const Catalogue catalogue = catalogue_of(schema, {text + "x1 = new -> x2 = new"});
  Advisor advisor(recommender_of(clustered_history(random, schema, 50)), &catalogue);
  const AttributeId asked{5};
  const ValueId sold = catalogue.schema().require(asked, "v0");
  EXPECT_NEAR(probabilities_of(advisor, asked)[sold], 0.995, 0.004);
  EXPECT_EQ(advisor.top_products(3).front().row[asked], sold);
}

}  // namespace
}  // namespace conet
