#include <fmt/core.h>

#include <functional>
#include <random>

#include "catalogue/files_helpers.hpp"
#include "conet/catalogue.hpp"

namespace conet::test {
namespace {

using testing::ElementsAre;

TEST(Decimal, IsExact) {
  const auto again = [](const char* text) {
    return Decimal::parse(text).value_or(Decimal{-1}).text();
  };
  EXPECT_EQ(again("-0.50"), "-0.5");
  EXPECT_EQ(again("+1200"), "1200");
  EXPECT_EQ(again("1.5e3"), "1500");
  EXPECT_EQ(again("999999999999.999999"), "999999999999.999999");
  EXPECT_EQ(again("19.989999999999998"), "19.99");
  for (const char* text : {"", "-", "1.", "1,5", "1e", "one", "1.2.3"})
    EXPECT_FALSE(Decimal::parse(text)) << text;
  EXPECT_THAT([] { Decimal::parse("1000000000000"); }, fails_with("too large"));
  EXPECT_THAT([] { Decimal::parse("0.1234567"); }, fails_with("six decimals"));
}

TEST(Arithmetic, RangesDeclareTheirGrid) {
  const auto values = [](const std::string& text) {
    return files_of({text}).schema()->attributes()[0].values;
  };
  EXPECT_THAT(values("width: 600..625 step 10"), ElementsAre("600", "610", "620"));
  EXPECT_THAT(values("width: 5, -1 .. 1"), ElementsAre("-1", "0", "1", "5"));
  EXPECT_THAT(values("width: 0.8…1.0"), ElementsAre("0.8", "0.9", "1"));
  EXPECT_THAT(values("width: '1..2'"), ElementsAre("1..2"));
  expect_refusal("width: 9..1", "not a range");
  expect_refusal("width: 1..9 step 0", "not a range");
  expect_refusal("width: 600..1200 mm", "not a range");
  expect_refusal("width: 0..1000000", "a larger step");
}

TEST(Arithmetic, ARangeKeepsTheHistorysValues) {
  const SchemaPtr base = make_schema({{"width", {"500", "0610", "612.5", "900"}}});
  const Catalogue catalogue = catalogue_of(base, {"width: 600..1200"});
  EXPECT_THAT(report_on(catalogue).history_only_values, ElementsAre(Choice{{}, {}}));
  EXPECT_TRUE(Feasibility(catalogue).is_buildable(row_of(catalogue.schema(), "width=612.5")));
  EXPECT_EQ(report_on(catalogue_of(base, {"width: 600..1200 step 10"})).products, "61");
}

TEST(Arithmetic, ANumberIsJudgedWhetherItWasSoldOrNot) {
  const SchemaPtr base = make_schema({{"width", {"600", "900", "1200"}, AttributeKind::number}});
  const Catalogue catalogue = catalogue_of(base, {"width <= 905"});
  Feasibility feasibility(catalogue);
  EXPECT_TRUE(feasibility.is_buildable(row_of(catalogue.schema(), "width=905")));
  EXPECT_FALSE(feasibility.is_buildable(row_of(catalogue.schema(), "width=906")));
}

TEST(Arithmetic, OneSumHasManySpellings) {
  for (const std::string rule :
       {"seat height + 2 * rim-depth <= 7", "seat height+2*rim-depth<8",
        "7 ≥ rim-depth × 2 + 'seat height'", "(seat height - 7) / 2 <= -rim-depth",
        "not (seat height + rim-depth + rim-depth > 7)", "0 <= seat height +\n 2 * rim-depth <= 7",
        "0.1 * seat height + 0.2 * rim-depth <= 0.7"}) {
    EXPECT_EQ(count("seat height: 1..4\nrim-depth: 1..3\n" + rule), "8") << rule;
  }
}

TEST(Arithmetic, ConditionsAreCountedAndAttributesCompared) {
  const std::string fronts = "left: oak, ash, black-and-white\nright: ash, black-and-white, elm\n";
  EXPECT_EQ(count(fronts + "left = right"), "2");
  EXPECT_EQ(count(fronts + "left != right and right = black-and-white"), "2");
  EXPECT_EQ(count(fronts + "count(left = oak, left != ash, right in {ash, elm}) = 2"), "3");
  EXPECT_EQ(count("a: 1..5\nb: (none), 2..3\na = b + 1"), "3");
  EXPECT_EQ(count("a: 1..9\na in 2..4 or a in {7..9 step 2}"), "5");
}

TEST(Arithmetic, WhatIsNotLinearOrExactIsRefused) {
  const std::string sizes = "width: 1..4\ndepth: 1..4\n";
  expect_refusal(sizes + "width * depth < 5", "line 3: a product of two attributes");
  expect_refusal(sizes + "width / 3 < 1", "more than six decimals");
  expect_refusal(sizes + "width / 0 < 1", "divided by zero");
  expect_refusal(sizes + "max(width, depth) < 2", "the function 'max'");
  expect_refusal(sizes + "width + dept < 2", "did you mean 'depth'");
  expect_refusal(sizes + "width < 1,000", "without commas");
  expect_refusal(sizes + "width * 999999999999 * 99 < 1", "too large");
  expect_refusal(sizes + "price -5 when width = 1", "needs an options table");
}

TEST(Arithmetic, RandomRulesAgreeWithEnumeration) {
  std::mt19937 random(1);
  const auto between = [&](int least, int most) {
    return least + static_cast<int>(random() % (most - least + 1));
  };
  const std::vector<std::pair<std::string, std::function<bool(int, int)>>> relations{
      {"<", std::less()},          {"<=", std::less_equal()},    {"=", std::equal_to()},
      {"!=", std::not_equal_to()}, {">=", std::greater_equal()}, {">", std::greater()}};
  for (int round = 0; round < 120; ++round) {
    const int a = between(-5, 5);
    const int b = between(-5, 5);
    const int c = between(-9, 9);
    const int limit = between(-12, 12);
    const auto& [sign, holds] = relations[round % relations.size()];
    const std::string rule = fmt::format(
        "z = 1 or {} * x + {} * y + {} * count(x > y, z = 4) {} z + {}", a, b, c, sign, limit);
    const Catalogue catalogue =
        catalogue_alone({"x: -2..3\ny: 0..6 step 2\nz: 1, 4, 5\n" + rule}, "",
                        round % 5 == 0 ? solver_only : CatalogueOptions());
    Feasibility feasibility(catalogue);
    for (const Row& row : every_row(catalogue.schema())) {
      const auto number = [&](std::size_t id) {
        return std::stoi(catalogue.schema().attributes()[id].values[row[id]]);
      };
      const int counted =
          static_cast<int>(number(0) > number(1)) + static_cast<int>(number(2) == 4);
      ASSERT_EQ(
          feasibility.is_buildable(row),
          number(2) == 1 || holds(a * number(0) + b * number(1) + c * counted, number(2) + limit))
          << rule;
    }
  }
}

// These are too many sums for a decision diagram over the terms, so adders encode the rule.
TEST(Arithmetic, LargeSumsAreExactToo) {
  const Catalogue catalogue = catalogue_alone(
      {"x: 0..499\ny: 0..499\nz: 0..499\n3 * x + 5 * y + 4 * z <= 3001"}, "", solver_only);
  Feasibility feasibility(catalogue);
  std::mt19937 random(2);
  for (int round = 0; round < 6; ++round) {
    const unsigned x = 200 + random() % 200;
    const unsigned y = 200 + random() % 100;
    const unsigned most = (3001 - 3 * x - 5 * y) / 4;
    const auto row = [&](unsigned z) {
      return row_of(catalogue.schema(), fmt::format("x={} y={} z={}", x, y, z));
    };
    EXPECT_TRUE(feasibility.is_buildable(row(most)));
    EXPECT_FALSE(feasibility.is_buildable(row(most + 1)));
  }
}

}  // namespace
}  // namespace conet::test
