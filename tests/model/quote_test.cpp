#include "base/packing.hpp"
#include "conet/batch.hpp"
#include "model/shop_helpers.hpp"

namespace conet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string fabrics =
    "attribute,value,price\n,,100\nfabric,cotton,0\nfabric,linen,20\nfabric,silk,50\n";
const std::string by_market =
    "attribute,value,market,price,currency\n,,DE,100,EUR\n,,NO,1100,NOK\n";

Configuration shop(const std::string& options, const std::string& rules = "") {
  std::map<std::string, std::string> texts{{"options.csv", options}};
  if (!rules.empty()) texts["rules.txt"] = rules;
  return Configuration(shop_of(shop_files(texts)));
}

void expect_refusal(const std::string& options, const std::string& rules,
                    const std::string& message) {
  EXPECT_THAT([&] { shop(options, rules); }, fails_with(message)) << options << rules;
}

void expect_refusal(Configuration& configuration, const std::string& question,
                    const std::string& message) {
  EXPECT_THAT([&] { ask(configuration, question); }, fails_with(message)) << question;
}

TEST(Quote, HasALineForEachOptionAndRule) {
  Configuration blind =
      shop(fabrics, "price -10% when size = L  # secret\nprice +0.5 * width when fabric = linen");
  const Json answer =
      ask(blind, R"({"choices": {"fabric": "linen", "size": "L", "width": "71 cm"}})");
  EXPECT_EQ(answer["lines"], parse_json(R"([{"rule": "base price", "base": true, "amount": 100},
      {"attribute": "fabric", "value": "linen", "amount": 20},
      {"rule": "price +0.5 * width when fabric = linen", "amount": 35.5},
      {"rule": "price -10% when size = L", "amount": -15.55}])"));
  EXPECT_EQ(answer["price"], 139.95);
  expect_refusal(blind, R"({"choices": {"width": "71 mm"}})", "in cm");
}

TEST(Quote, AsksForAContextThatThePriceDependsOn) {
  Configuration blind = shop(fabrics, "price +500 when market = NO");
  for (const Query query : {Query::complete, Query::recommend}) {
    const std::string answer = blind.ask(query, "{}").json;
    EXPECT_THAT(answer, AllOf(HasSubstr(R"("needs":["market"])"), Not(HasSubstr("price\""))));
  }
  expect_refusal(blind, R"({"where": "price >= 600"})", "the price depends on market");
  expect_refusal(blind, R"({"cheapest": true})", "the price depends on market");
  expect_refusal(blind, R"({"choices": {"market": "N0"}})", "'NO'");
  EXPECT_EQ(ask(blind, R"({"choices": {"market": "NO"}, "cheapest": true})")["price"], 600);

  Configuration plain = shop(fabrics);
  EXPECT_EQ(ask(plain, R"({"choices": {"market": "SE"}, "cheapest": true})")["price"], 100);
  Configuration ruled = shop(fabrics, "market = NO -> motor = yes");
  expect_refusal(ruled, R"({"choices": {"market": "SE"}})", "'SE'");
}

TEST(Quote, ComesWithEachRowOfATable) {
  const Model model = shop(by_market).model();
  const auto run = [&](const BatchOptions& options) {
    Table rows(model.shared_schema());
    rows.append(row_of(model.schema(), "market=NO"));
    rows.append(row_of(model.schema(), "size=S"));
    return run_batch(model, rows, options);
  };
  EXPECT_THAT(run({}), testing::IsEmpty());
  EXPECT_THAT(run({.where = "price < 2000"}), testing::ElementsAre(1));
  EXPECT_THAT(explain_failure(model, model.schema().open_row(), {.cheapest = true}),
              HasSubstr("depends on market"));
}

TEST(Quote, NeverAddsCurrencies) {
  expect_refusal(by_market + "motor,yes,,30,EUR\n", "",
                 "would be added to prices in NOK where market = NO");
  expect_refusal(by_market + "motor,yes,DE,30,\nmotor,yes,,30,\n", "", "no stated currency");
  expect_refusal(by_market + "motor,yes,NO,30,EUR\n", "", "for the same market");
  expect_refusal(by_market + "motor,yes,NO,30 €,NOK\n", "", "the row's currency is NOK");
  expect_refusal(by_market + "motor,yes,NO,30,kroner\n", "", "not the code of a currency");
  Configuration german = shop(by_market + "motor,yes,,30,EUR\n", "market = NO -> motor = no");
  EXPECT_EQ(ask(german, R"({"choices": {"market": "DE", "motor": "yes"}})")["price"], 130);
  Configuration signs = shop("market,price\nDE,100 €\nNO,NOK 1100\n");
  EXPECT_EQ(ask(signs, R"({"choices": {"market": "NO"}})")["currency"], "NOK");
}

TEST(Quote, NoOptionIsFreeByOversight) {
  const std::string linen = "attribute,value,market,price\nfabric,linen,,20\n";
  expect_refusal(linen, "", "no price for fabric = cotton, fabric = silk");
  expect_refusal(linen + "fabric,cotton,,0\nfabric,silk,DE,9\n", "",
                 "fabric = silk with market = NO");
  expect_refusal("size,fabric,price\nS,,5\nL,cotton|linen,7\n", "", "size = L with fabric = silk");
  expect_refusal("attribute,value,price\nwidth,60..70,5\nwidth,72..90,7\n", "",
                 "no price for width = 71.");
  for (const std::string others : {"fabric,*,,0\n", "fabric,,,0\n", "*,*,,0\n"}) {
    Configuration blind = shop(linen + others);
    EXPECT_EQ(ask(blind, R"({"choices": {"fabric": "silk"}})")["price"], 0);
  }
  EXPECT_NO_THROW(shop(linen, "fabric = linen"));
  EXPECT_NO_THROW(shop("attribute,value,price,until\nsize,S,5,\nsize,L,,2001-01-01\n"));
}

TEST(Quote, RowsThatTieAreRefused) {
  const std::string header = "attribute,value,market,size,from,until,price\n";
  expect_refusal(header + "motor,yes,NO,,,,5\nmotor,yes,,L,,,6\n", "",
                 "has a row already, on line 2");
  expect_refusal(header + "width,60..80,,,,,5\nwidth,80..90,,,,,6\n", "", "has a row already");
  expect_refusal(header + "motor,yes,,,,2030-03-31,5\nmotor,yes,,,2030-03-31,,6\n", "",
                 "has a row already");
  expect_refusal("attribute,value,region,price\nmotor,yes,N,5\nmotor,yes,S,6\n", "",
                 "no attribute 'region'");
}

TEST(Quote, AnotherTablesPricesDoNotPutAnOptionBackOnSale) {
  Configuration blind(
      shop_of(shop_files({{"a.csv", "attribute,value,price,until\nmotor,yes,5,2001-01-01\n"},
                          {"b.csv", "attribute,value,market,price\nmotor,yes,NO,50\n"}})));
  EXPECT_TRUE(ask(blind, R"({"choices": {"market": "NO", "motor": "yes"}})").contains("conflict"));
  EXPECT_EQ(
      ask(blind, R"({"choices": {"market": "NO", "motor": "yes"}, "on": "2001-01-01"})")["price"],
      50);
}

TEST(Quote, FaultyRulesAreRefusedBeforeTheirDay) {
  expect_refusal(fabrics, "price -5% until 31.03.2027", "line 1: '31.03.2027' is not a day");
  expect_refusal(fabrics, "size = L from 2031-01-01 until 2030-01-01", "ends before it starts");
  expect_refusal(fabrics, "\nprice -5 when size = XL from 2099-01-01",
                 "line 2: unknown value 'XL'");
  expect_refusal(fabrics, "price -120%", "over 100%");
  expect_refusal(fabrics, "cost +5 when size = L", "needs an options table with that column");
}

TEST(Quote, AValueSaysWhatItCostsAndWhatItForces) {
  Configuration blind = shop(fabrics + "motor,yes,7\n", "fabric = silk -> motor = yes");
  const Json answer = ask(blind, R"({"only": ["fabric"], "forces": true})", Query::recommend);
  for (const Json& value : answer["recommendations"]["fabric"]) {
    const bool is_silk = value["value"] == "silk";
    EXPECT_EQ(value.value("forces", Json()), is_silk ? parse_json(R"({"motor": "yes"})") : Json());
    EXPECT_EQ(value["lowest_price"], 100 + value["price"].get<int>() + (is_silk ? 7 : 0));
  }
}

TEST(Quote, AModelKeepsNoCommentsAndNoColumnsThatWereLeftOut) {
  const CatalogueFiles first =
      shop_files({{"options.csv",
                   "Prices\n\nattribute;value;price;weight;remark;until\nmotor;yes;1.250,50 "
                   "€;1,125;secret;31.12.2999\n;;0;1,5;;\n"},
                  {"rules.txt",
                   "# secret\nfabric: cotton, #fff  # secret\n\nsize = L -> # secret\n motor = "
                   "yes; size = L"}});
  const Model model = shop_of(first);
  const std::string kept =
      unpack_bytes(parse_json(model.to_json())["catalogue"]["files"].get<std::string>(), 1 << 20);
  EXPECT_THAT(kept, AllOf(HasSubstr("#fff"), Not(HasSubstr("secret"))));
  CatalogueFiles again;
  again.keep_from(*model.catalogue());
  EXPECT_EQ(parse_json(shop_of(again).to_json())["catalogue"]["options"],
            parse_json(model.to_json())["catalogue"]["options"]);
  Configuration blind(shop_of(again));
  EXPECT_EQ(ask(blind, R"({"choices": {"motor": "no"}})")["rules"][0]["line"], 4);
}

class Disclosed : public testing::Test {
 protected:
  Disclosed() {
    blind.hide_rules();
    blind.disclose_only({.totals = {"Weight"}});
  }

  /// The answer, or the error.
  std::string reply(const std::string& question, Query query) {
    return blind.ask(query, R"({"batch": [)" + question + "]}").json;
  }

  Configuration blind = shop(
      "attribute,value,price,cost,weight,from\n,,100,61,3,\nfabric,*,0,0,0,\nfabric,velvet,77,40,1,"
      "2999-01-01\n"
      "motor,yes,9,,,2999-01-01\nfabric,velour,5,1,1,\n",
      "fabric = velour -> motor = yes\nprice -5 when fabric != velvet\nprice +0.1 * cost\nprice -1 "
      "when size in {S, L}");
};

TEST_F(Disclosed, NothingNamesASecret) {
  for (const Query query : {Query::complete, Query::recommend}) {
    for (const std::string question :
         {R"({"why": true, "hidden": true})", R"({"choices": {"fabric": "velv"}})",
          R"({"choices": {"moto": "x"}})", R"({"where": "fabric = velv"})",
          R"({"where": "cos <= 5"})", R"({"where": "moto = yes"})", R"({"lock": ["moto"]})",
          R"({"only": ["moto"]})", R"({"chosen": true, "forces": true})", R"({"top": 99})",
          R"({"on": "2999-06-01"})", R"({"where": "price < 1"})"}) {
      EXPECT_THAT(reply(question, query),
                  Not(testing::ContainsRegex("velvet|velour|motor|cost[^s]")))
          << question;
    }
  }
}

TEST_F(Disclosed, ASecretIsAsUnknownAsAnyOtherName) {
  expect_refusal(blind, R"({"choices": {"fabric": "velvet"}})", "has no value");
  expect_refusal(blind, R"({"where": "cost <= 70"})", "unknown attribute");
  expect_refusal(blind, R"({"on": "2999-06-01"})", "not published");
  const Json answer = ask(blind, R"({"choices": {"size": "L"}, "where": "weight <= 3"})");
  EXPECT_EQ(answer["totals"], parse_json(R"({"price": 100.1, "weight": 3})"));
  EXPECT_EQ(answer["completion"]["size"], "L");
  EXPECT_THAT(dump_json(answer["lines"]),
              AllOf(HasSubstr("discount"), HasSubstr("surcharge"), HasSubstr("when size in")));
}

TEST_F(Disclosed, TheOwnerMayPublishMore) {
  EXPECT_THAT([&] { blind.disclose_only({.totals = {"mass"}}); }, fails_with("no total 'mass'"));
  blind.disclose_only({.upcoming = true});
  EXPECT_EQ(ask(blind,
                R"({"choices": {"fabric": "velvet"}, "on": "2999-06-01"})")["completion"]["fabric"],
            "velvet");
}

}  // namespace
}  // namespace conet::test
