// Learning, and the model file's section.
#include <fmt/core.h>

#include "base/json.hpp"
#include "base/packing.hpp"
#include "catalogue/helpers.hpp"
#include "conet/evaluate.hpp"
#include "histories.hpp"
#include "net/co/net_json.hpp"
#include "recommend/file/section.hpp"
#include "recommend/recommender_data.hpp"

namespace conet {
namespace {

using namespace test;

std::string text_of(const Recommender& recommender) {
  return dump_json(recommender_json(recommender));
}

Table mixed_history(std::size_t orders) {
  Random random(1);
  return clustered_history(random, numbered_schema({3, 20, 2, 1, 5, 3, 3, 4, 2, 2}), orders, 0.3);
}

TEST(Recommender, IsTheSameOnAnyThreads) {
  const Table history = mixed_history(900);
  const std::string on_one = text_of(recommender_of(history, {.threads = 1}));
  EXPECT_EQ(text_of(recommender_of(history, {.threads = 4})), on_one);
  EXPECT_NE(text_of(recommender_of(history, {.seed = 1})), on_one);
}

TEST(Recommender, LearnsFromTheSmallestHistories) {
  for (const char* csv : {"a\nx\n", "a,b\nx,y\n", "a\nx\ny\nx\n", "a,b\nx,p\ny,q\nx,p\n"}) {
    const Table history = history_from_text(csv).table;
    Advisor advisor(recommender_of(history));
    Row product(history.schema->size());
    ASSERT_TRUE(advisor.complete(product));
    EXPECT_EQ(history.schema->text(AttributeId{0}, product[0]), "x") << csv;
  }
}

TEST(Recommender, TakesHugeQuantities) {
  const Table history = history_from_text("a,b,n\nx,p,30000000000000\ny,q,10000000000000\nz,q,1\n",
                                          {.count = "n", .count_as = "orders"})
                            .table;
  Advisor advisor(recommender_of(history));
  EXPECT_NEAR(probabilities_of(advisor, AttributeId{0})[0], 0.75, 0.001);
}

TEST(Recommender, RefusesUnfitHistoriesAndStops) {
  Table history = mixed_history(50);
  const CoNet net = separable_net(history);
  const std::atomic<bool> stop = true;
  EXPECT_THROW(Recommender::learn(history, net, {}, {.stop = &stop}), Cancelled);
  EXPECT_THAT([&] { Recommender::learn(car_history(), net); }, fails_with("different attributes"));
  EXPECT_THAT([&] { Recommender::learn(Table(history.schema), net); }, fails_with("no orders"));
  history.columns[1][0] = ValueId{20};
  EXPECT_THAT([&] { Recommender::learn(history, net); }, fails_with("a known value"));
}

TEST(Recommender, NothingStoredRestsOnFewOrders) {
  Random random(2);
  const Table history =
      clustered_history(random, numbered_schema(std::vector<std::size_t>(16, 3)), 1500, 0.3);
  for (const std::uint64_t least : {5, 20}) {
    const Model model = Model::learn(history, {.min_orders = least});
    const recommend::Learnt& learnt = recommend::RecommenderData::of(*model.recommender()).learnt();
    const auto expect_enough = [&](const std::vector<ValueCount>& counts) {
      std::uint64_t orders = 0;
      for (const ValueCount& entry : counts) orders += entry.count;
      EXPECT_GE(orders, least);
    };
    for (const RuleTable& table : model.net().tables()) {
      for (const Rule& rule : table.rules) expect_enough(rule.counts);
    }
    ASSERT_GT(learnt.kinds.count, 0);
    std::vector<double> cells(learnt.kinds.count);
    for (std::size_t index = 0; index < learnt.kinds.roots.size(); ++index)
      cells[index % cells.size()] += recommend::Kinds::count_of(learnt.kinds.roots[index]);
    // The counts are rounded.
    EXPECT_THAT(cells, ::testing::Each(::testing::Ge(0.9 * least * history.schema->size())));
    EXPECT_THAT(learnt.best_sellers.orders, ::testing::Each(::testing::Ge(least)));
  }
}

TEST(Recommender, BeatsTheSweepOnAWideTableOfLocalDependencies) {
  // A chain, in which each attribute mostly copies the one before.
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(60, 3));
  Random random(2);
  const auto draw = [&](std::size_t orders) {
    Table table(schema);
    while (table.rows() < orders) {
      Row row = random_row(random, *schema, 0);
      for (std::size_t i = 1; i < row.size(); ++i)
        row[i] = random.chance(0.7) ? row[i - 1] : row[i];
      table.append(row);
    }
    return table;
  };
  const Table history = merge_rows(draw(1000));
  const CoNet net = learn_net(history, {.effort = Effort::low});
  const Recommender recommender = Recommender::learn(history, net);
  const Evaluation evaluation = evaluate(net, &recommender, nullptr, draw(300));
  const MethodEvaluation& best = evaluation.methods[0];
  EXPECT_LT(best.step_errors.share(), evaluation.methods[1].step_errors.share() - 0.03);
  EXPECT_LT(best.calibration->expected_error(), 0.03);
}

/// Parts that imply their parents, which the net and the catalogue both know.
TEST(Recommender, KeepsTheTakeRatesUnderACatalogue) {
  constexpr std::size_t size = 45;
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(size, 2));
  const auto parent_of = [](std::size_t part) { return (part - 1) / 4; };
  std::string rules;
  for (std::size_t part = 1; part < size; ++part)
    rules += fmt::format("x{} = v1 -> x{} = v1\n", part, parent_of(part));
  Random random(4);
  Table history(schema);
  while (history.rows() < 120) {
    Row row = random_row(random, *schema, 0);
    for (std::size_t part = 1; part < size; ++part)
      row[part] = std::min(row[part], row[parent_of(part)]);
    history.append(row);
  }
  history = merge_rows(history);
  const Catalogue catalogue = catalogue_of(schema, {rules});
  for (const bool separable : {false, true}) {
    const Model alone = Model::learn(history, {.separable = separable});
    const Model fitted = alone.with_catalogue(catalogue, &history);
    const Model repriced =
        Model::parse(fitted.to_json()).with_catalogue(catalogue_of(schema, {rules}));
    for (const Model& model : {alone, fitted, repriced}) {
      Advisor advisor(*model.recommender(), model.catalogue());
      for (const AttributeId attribute : schema->ids()) {
        double taken = 0;
        for (std::size_t row = 0; row < history.rows(); ++row)
          taken += history.weights[row] * static_cast<double>(history.columns[attribute][row]);
        EXPECT_NEAR(probabilities_of(advisor, attribute)[1], taken / history.orders(), 0.005);
      }
    }
  }
}

TEST(RecommenderJson, ALoadedOneAnswersAsTheLearntOne) {
  const Table history = mixed_history(700);
  const Recommender learnt = recommender_of(history);
  const Recommender loaded = read_recommender(parse_json(text_of(learnt)), learn_net(history));
  EXPECT_TRUE(text_of(loaded) == text_of(learnt));
  Advisor first(learnt);
  Advisor second(loaded);
  Random random(3);
  for (int query = 0; query < 50; ++query) {
    const Row choices = random_row(random, *history.schema, 0.6);
    first.set_choices(choices);
    second.set_choices(choices);
    EXPECT_EQ(probabilities_of(first, AttributeId{1}), probabilities_of(second, AttributeId{1}));
    EXPECT_EQ(first.top_products(1)[0].row, second.top_products(1)[0].row);
    EXPECT_EQ(first.log_likelihood(choices), second.log_likelihood(choices));
  }
}

TEST(RecommenderJson, DamageIsRefused) {
  const Table history = car_history();
  const CoNet net = separable_net(history);
  const Json good = recommender_json(Recommender::learn(history, net));
  const auto expect_refusal = [&](const char* place, const Json& value, const std::string& words) {
    Json section = good;
    section[Json::json_pointer(place)] = value;
    EXPECT_THAT([&] { read_recommender(section, net); }, fails_with(words)) << place;
  };
  const auto packed = [](const std::vector<std::uint32_t>& numbers) {
    return pack_numbers(numbers);
  };
  expect_refusal("", 3, "must be an object");
  expect_refusal("/version", 4, "version is unknown");
  expect_refusal("/schema", "0", "other attributes or values");
  expect_refusal("/net_orders", -1, "must be from");
  expect_refusal("/shown_net/rules", packed({9, 0}), "damaged");
  // Too few trees, a tree that tests its own attribute, a count of an unknown value, and a cycle.
  expect_refusal("/trees", packed({0, 0, 0, 0}), "damaged");
  expect_refusal("/trees", packed({1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}), "damaged");
  expect_refusal("/trees", packed({0, 1, 7, 1, 0, 0, 0, 0, 0, 0}), "damaged");
  expect_refusal("/trees", packed({3, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}),
                 "damaged");
  expect_refusal("/best_sellers", {{"orders", packed({5, 0})}}, "damaged");
  expect_refusal("/best_sellers", {{"orders", packed({5})}, {"values", packed({0, 0, 0})}},
                 "damaged");
  expect_refusal(
      "/kinds",
      {{"count", 2}, {"factor_smoothing", 1}, {"rule_smoothing", 1}, {"roots", packed({1})}},
      "for each value");
  expect_refusal("/balance/tests", packed({1}), "damaged");
  expect_refusal("/balance/values", packed({0}), "damaged");
  expect_refusal("/balance/kinds", packed({0x7FC00000}), "damaged");
}

// It was learnt from synthetic orders. The numbers are what its writer answered.
TEST(RecommenderJson, AVersionTwoFileKeepsItsMeaning) {
  const Json document = parse_json(file_text(source_path("tests/golden/recommender_v2.json")));
  const CoNet net = read_co_net(document);
  const Recommender recommender = read_recommender(document["recommender"], net);
  EXPECT_EQ(recommender.parts().best_sellers, 17);
  const auto log_likelihood = [&](std::string_view product) {
    return Advisor(recommender).log_likelihood(row_of(net.schema(), product));
  };
  EXPECT_NEAR(log_likelihood("x0=v0 x1=v1 x2=v2 x3=v0 x4=v1 x5=v2 x6=v0 x7=v2 x8=v1"), -9.348, 0.6);
  EXPECT_NEAR(log_likelihood("x0=v0 x1=v1 x2=v2 x3=v1 x4=v0 x5=v0 x6=v2 x7=v2 x8=v1"), -3.795, 0.6);
}

// The numbers are what the release that wrote the file answered.
TEST(RecommenderJson, AVersionOneFileKeepsItsMeaningAndLosesItsRareOrders) {
  const Json document = parse_json(file_text(source_path("tests/golden/recommender_v1.json")));
  const CoNet net = read_co_net(document);
  const Schema& schema = net.schema();
  const Recommender migrated = read_recommender(document["recommender"], net);
  const Recommender saved = read_recommender(parse_json(text_of(migrated)), net);
  EXPECT_EQ(saved.orders(), 300);
  EXPECT_THAT(
      recommend::RecommenderData::of(saved).learnt().best_sellers.orders,
      ::testing::AllOf(::testing::Not(::testing::IsEmpty()), ::testing::Each(::testing::Ge(5))));
  for (const Recommender& recommender : {migrated, saved}) {
    Advisor advisor(recommender);
    const auto chance = [&](std::string_view choices, std::string_view name,
                            std::string_view value) {
      advisor.set_choices(row_of(schema, choices));
      return probabilities_of(advisor,
                              schema.require(name))[schema.require(schema.require(name), value)];
    };
    EXPECT_NEAR(chance("", "line", "city"), 0.3292, 0.05);
    EXPECT_NEAR(chance("child_seat=yes", "line", "cargo"), 0.5907, 0.08);
    EXPECT_NEAR(chance("line=road size=S", "frame", "carbon"), 0.6314, 0.2);
  }
}

}  // namespace
}  // namespace conet
