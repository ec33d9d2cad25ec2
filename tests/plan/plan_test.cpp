// Planning, on a small synthetic maker whose customers' choices are known.
#include "conet/plan.hpp"

#include <fmt/core.h>

#include "base/json.hpp"
#include "support/fixtures.hpp"

namespace conet {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view rules = "awning = none -> light = no\nmarket = NO -> heater = yes\n";
constexpr std::string_view prices =
    "attribute,value,price\n,,1000\nawning,none,0\nawning,manual,100\nawning,electric,300\n"
    "light,yes,20\nheater,yes,50\ncolour,white,0\ncolour,grey,40\ncolour,blue,60\n";

/// Half take no awning, 30% a manual one and 20% an electric one. 60% of those add a light.
Model make_model(std::string_view first = "awning") {
  Random random(1);
  std::string csv = "market,awning,light,heater,colour\n";
  for (int order = 0; order < 6000; ++order) {
    const bool is_north = random.chance(0.25);
    const char* awning = random.chance(0.5) ? "none" : random.chance(0.6) ? "manual" : "electric";
    const bool has_light = awning != std::string_view("none") && random.chance(0.6);
    const bool has_heater = is_north || random.chance(0.2);
    const char* colour = random.chance(0.6) ? "white" : random.chance(0.5) ? "grey" : "blue";
    csv += fmt::format("{},{},{},{},{}\n", is_north ? "NO" : "DE", awning, has_light ? "yes" : "no",
                       has_heater ? "yes" : "no", colour);
  }
  const Table history = history_from_text(csv, {.context = {"market"}}).table;
  MemorySource rules_file(rules, "rules.txt");
  MemorySource prices_file(prices, "prices.csv");
  CatalogueFiles files;
  files.add(rules_file);
  files.set_options(prices_file);
  const Model model = Model::learn(history, {.order = {history.schema->require(first)}});
  return model.with_catalogue(files.compile(history.schema), &history);
}

const Model& model() {
  static const Model made = make_model();
  return made;
}

Json ask(PlanQuery query, const Json& question) {
  return parse_json(ask_planner(model(), query, dump_json(question)).json);
}

double rate(const Json& outlook, const char* name, const char* value) {
  return outlook["take_rates"][name][value].get<double>();
}

TEST(Plan, SampledOrdersCanBeBuiltAndMeetTheWishes) {
  const Json question{{"choices", {{"market", "NO"}}}, {"where", "price <= 1200"}, {"orders", 500}};
  const std::string csv = ask(PlanQuery::sample, question)["csv"];
  EXPECT_EQ(csv, ask(PlanQuery::sample, question)["csv"].get<std::string>());
  MemorySource source(csv);
  CsvReader reader(source);
  ASSERT_THAT(reader.header(),
              ElementsAre("market", "awning", "light", "heater", "colour", "price"));
  std::size_t rows = 0;
  for (CsvChunk chunk; reader.read(chunk); rows += chunk.rows()) {
    for (std::size_t row = 0; row < chunk.rows(); ++row) {
      EXPECT_EQ(chunk.cell(row, 0), "NO");
      EXPECT_EQ(chunk.cell(row, 3), "yes");
      EXPECT_TRUE(chunk.cell(row, 1) != "none" || chunk.cell(row, 2) == "no");
      EXPECT_LE(std::stod(std::string(chunk.cell(row, 5))), 1200);
    }
  }
  EXPECT_EQ(rows, 500);
}

TEST(Plan, AConflictIsAnsweredAsByComplete) {
  const Json choices{{"market", "NO"}, {"heater", "no"}};
  for (const PlanQuery query : {PlanQuery::sample, PlanQuery::forecast})
    EXPECT_EQ(ask(query, {{"choices", choices}})["conflict"], choices);
  EXPECT_TRUE(
      ask(PlanQuery::nearest, {{"choices", choices}, {"lock", {"heater"}}}).contains("conflict"));
}

TEST(Plan, TheNearestProductKeepsContextsLocksAndWishes) {
  const Json choices{{"market", "NO"}, {"heater", "no"}, {"awning", "none"}, {"light", "yes"}};
  const auto changes = [&](const Json& more) {
    Json question{{"choices", choices}};
    question.update(more);
    return ask(PlanQuery::nearest, question)["products"][0]["changes"];
  };
  const Json heater{{"from", "no"}, {"to", "yes"}};
  EXPECT_EQ(changes(Json::object()),
            (Json{{"light", {{"from", "yes"}, {"to", "no"}}}, {"heater", heater}}));
  EXPECT_EQ(changes({{"lock", {"light"}}}),
            (Json{{"awning", {{"from", "none"}, {"to", "manual"}}}, {"heater", heater}}));
  EXPECT_EQ(changes({{"lock", {"light"}}, {"where", "price >= 1300"}})["awning"]["to"], "electric");
}

TEST(Plan, UnitsInStockAreRankedByTheirChanges) {
  const std::string stock =
      "vin,market,awning,light,heater,colour\n"
      "A,DE,none,no,no,pink\nB,NO,manual,yes,yes,blue\nC,DE,electric,no,no,blue\n"
      "D,DE,manual,no,no,blue\nE,DE,manual,yes,no,white\n";
  const auto ranked = [&](const char* where) {
    return ask(PlanQuery::nearest,
               {{"choices", {{"market", "DE"}, {"awning", "manual"}, {"colour", "blue"}}},
                {"among", stock},
                {"where", where},
                {"top", 9}})["products"];
  };
  const auto names = [](const Json& products) {
    std::string vins;
    for (const Json& product : products) vins += product["row"]["vin"].get<std::string>();
    return vins;
  };
  const Json all = ranked("");
  EXPECT_EQ(names(all), "DCEA");
  EXPECT_EQ(all[0]["changes"], Json::object());
  EXPECT_EQ(all[0]["price"], 1160);
  EXPECT_EQ(all[3]["changes"]["colour"], (Json{{"from", "blue"}, {"to", "pink"}}));
  EXPECT_EQ(names(ranked("price <= 1200")), "DE");
}

TEST(Plan, PastOrdersAreCarriedOver) {
  MemorySource orders(
      "no,market,awning,light,heater,colour\n"
      "1,DE,Manual,yes,no,blue\n2,NO,none,no,no,grey\n3,DE,none,no,no,beige\n4,SE,none,no,no,"
      "grey\n");
  StringSink output;
  std::vector<std::uint64_t> failed;
  EXPECT_EQ(
      Planner(model(), {})
          .carry_over(
              orders, output,
              {.on_failure = [&](const RowFailure& failure) { failed.push_back(failure.line); }}),
      2);
  EXPECT_EQ(
      output.text,
      "no,market,awning,light,heater,colour,changes\n1,DE,Manual,yes,no,blue,\n"
      "2,NO,none,no,yes,grey,heater: no -> yes\n3,DE,none,no,no,white,colour: beige -> white\n"
      "4,SE,none,no,no,grey,\n");
  EXPECT_THAT(failed, ElementsAre(5));
}

TEST(Plan, AForecastsTotalsAndPartsAgreeWithItsTakeRates) {
  const Json forecast = ask(
      PlanQuery::forecast,
      {{"orders", 400},
       {"parts", "part,quantity,when\nbracket,2,awning != none\nbracket,1,light = yes\nkey,1,\n"}});
  EXPECT_NEAR(rate(forecast, "awning", "manual"), 0.3, 0.02);
  const double price =
      1000 + 100 * rate(forecast, "awning", "manual") + 300 * rate(forecast, "awning", "electric") +
      20 * rate(forecast, "light", "yes") + 50 * rate(forecast, "heater", "yes") +
      40 * rate(forecast, "colour", "grey") + 60 * rate(forecast, "colour", "blue");
  EXPECT_NEAR(forecast["totals"]["price"].get<double>(), price, 0.05);
  EXPECT_NEAR(forecast["parts"]["bracket"].get<double>(),
              400 * (2 * (1 - rate(forecast, "awning", "none")) + rate(forecast, "light", "yes")),
              0.2);
  EXPECT_EQ(forecast["parts"]["key"], 400);
  // Of 400 orders at 50%, 1.96 standard deviations are 4.9 points, and the model's own error adds a
  // little.
  const Json interval = forecast["intervals"]["take_rates"]["awning"]["none"];
  EXPECT_NEAR(interval[1].get<double>() - interval[0].get<double>(), 2 * 0.0506, 0.003);
}

TEST(Plan, CustomersOfADroppedOptionMove) {
  const Json forecast = ask(PlanQuery::forecast, {{"if", "awning != manual"}});
  const Json& changed = forecast["changed"];
  EXPECT_EQ(rate(changed, "awning", "manual"), 0);
  EXPECT_NEAR(changed["moved"].get<double>(), 0.3, 0.02);
  // They choose between the others as everyone does, and a light needs an awning.
  EXPECT_NEAR(rate(changed, "awning", "electric"), 2.0 / 7, 0.025);
  EXPECT_NEAR(rate(changed, "light", "yes"), 0.6 * 2 / 7, 0.025);
  EXPECT_NEAR(rate(changed, "colour", "blue"), rate(forecast, "colour", "blue"), 1e-5);
  EXPECT_THAT(forecast["notes"].back().get<std::string>(),
              HasSubstr("does not know who would leave"));
}

TEST(Plan, TheyMoveAlikeIfTheNetHasTheLightFirst) {
  const Reply reply =
      ask_planner(make_model("light"), PlanQuery::forecast, R"({"if": "awning != manual"})");
  EXPECT_NEAR(rate(parse_json(reply.json)["changed"], "awning", "electric"), 2.0 / 7, 0.025);
}

TEST(Plan, ANewOptionHasItsShareOfTheOrdersSinceItsFirstDay) {
  Random random(2);
  std::string csv = "date,colour\n";
  for (int order = 0; order < 12'000; ++order) {
    const int month = 1 + order / 1'000;
    const bool is_olive = month == 12 && random.chance(0.3);
    csv += fmt::format("2025-{:02}-{:02},{}\n", month, 1 + order % 1'000 / 36,
                       is_olive ? "olive" : (random.chance(0.5) ? "white" : "grey"));
  }
  const Table history = history_from_text(csv).table;
  // White sold before its row's first day, which is then only that of a price.
  MemorySource table("attribute,value,from\ncolour,olive,2025-12-01\ncolour,white,2025-12-01\n");
  CatalogueFiles files;
  files.set_options(table);
  const Model dated = Model::learn(history).with_catalogue(files.compile(history.schema), &history);
  const Json forecast = parse_json(ask_planner(dated, PlanQuery::forecast, "{}").json);
  EXPECT_NEAR(rate(forecast, "colour", "olive"), 0.3, 0.03);
  EXPECT_NEAR(rate(forecast, "colour", "white"), 0.35, 0.03);
}

TEST(Plan, AnOptionThatIsMadeStandardFreesWhatDependsOnIt) {
  const Json changed = ask(PlanQuery::forecast, {{"if", "awning = manual"}})["changed"];
  EXPECT_NEAR(rate(changed, "light", "yes"), 0.6, 0.03);
}

TEST(Plan, PricesByMarketAreNotAveragedTogether) {
  const std::string table = "attribute,value,market,price\n,,DE,1000\n,,NO,12000\n";
  const Json changed = ask(PlanQuery::forecast, {{"options", {table}}})["changed"];
  EXPECT_EQ(changed["prices"], (Json{{"DE", 1000}, {"NO", 12000}}));
  EXPECT_FALSE(changed["totals"].contains("price"));
}

TEST(Plan, APartsQuantityMayHaveADecimalComma) {
  const Json forecast = ask(PlanQuery::forecast, {{"parts", "part;quantity;when\ncable;1,5;\n"}});
  EXPECT_NEAR(forecast["parts"]["cable"].get<double>(), 1'500, 0.01);
}

TEST(Plan, ANewPriceMovesTheRevenueAndNobody) {
  std::string dearer(prices);
  dearer.replace(dearer.find("yes,50"), 6, "yes,150");
  const Json forecast = ask(PlanQuery::forecast, {{"options", {dearer}}});
  EXPECT_EQ(forecast["changed"]["moved"], 0);
  EXPECT_NEAR(forecast["changed"]["totals"]["price"].get<double>() -
                  forecast["totals"]["price"].get<double>(),
              100 * rate(forecast, "heater", "yes"), 0.05);
}

TEST(Plan, CustomersOfAnOptionThatIsOffSaleStillCome) {
  MemorySource rules_file(rules, "rules.txt");
  MemorySource table("attribute,value,until\nheater,yes,2020-12-31\nawning,manual,2020-12-31\n",
                     "dates.csv");
  CatalogueFiles files;
  files.add(rules_file);
  files.set_options(table);
  const Model later = model().with_catalogue(files.compile(model().net().shared_schema()));
  const Json forecast =
      parse_json(ask_planner(later, PlanQuery::forecast, R"({"choices": {"market": "DE"}})").json);
  EXPECT_EQ(rate(forecast, "heater", "yes"), 0);
  EXPECT_EQ(rate(forecast, "market", "DE"), 1);
  EXPECT_NEAR(rate(forecast, "awning", "electric"), 2.0 / 7, 0.025);
  EXPECT_LT(forecast["margin"].get<double>(), 0.01);
}

TEST(Plan, CustomersWithoutAProductAreCounted) {
  const Json forecast = ask(PlanQuery::forecast, {{"if", "heater = no"}});
  EXPECT_NEAR(forecast["changed"]["unserved"].get<double>(), rate(forecast, "market", "NO"), 1e-3);
}

TEST(Plan, AWhatIfIsTheSameOnAnyThreads) {
  const auto on = [](unsigned threads) {
    Planner planner(model(), {});
    const Answer<Forecast> answer =
        planner.forecast({.change = "colour != grey", .threads = threads});
    EXPECT_THAT(planner.plot(std::get<Forecast>(answer)), HasSubstr("colour = grey"));
    return planner.to_json(answer);
  };
  EXPECT_EQ(on(1), on(3));
}

TEST(Plan, BadQuestionsAreRefused) {
  const auto refuses = [](PlanQuery query, const Json& question, const char* words) {
    EXPECT_THAT([&] { ask(query, question); }, fails_with(words));
  };
  refuses(PlanQuery::forecast, {{"if", "awning = manuel"}}, "did you mean");
  refuses(PlanQuery::forecast, {{"parts", "part,quantity,when\nkey,1,awnin = none\n"}},
          "\"parts\":2");
  refuses(PlanQuery::forecast, {{"parts", "part,when\nkey,\n"}}, "quantity");
  refuses(PlanQuery::forecast, {{"orders", 0}}, "1 order or more");
  refuses(PlanQuery::nearest, {{"among", true}}, "no table of units");
  refuses(PlanQuery::sample, {{"order", 3}}, "order");
}

}  // namespace
}  // namespace conet
