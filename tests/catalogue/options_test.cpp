#include "catalogue/files_helpers.hpp"
#include "catalogue/options/price_list.hpp"
#include "catalogue/wishes/wishlist.hpp"

namespace conet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string frames =
    "attribute,value,price\n,,1000\nframe,alloy,0.1\nframe,carbon,1250.5\nframe,steel,0\n";

Catalogue with_options(const std::string& options, const std::vector<std::string>& rules = {}) {
  return files_of(rules, options).compile(bike_schema());
}

std::string lowest(const Catalogue& catalogue, const std::string& choices,
                   const std::string& where = "", const std::string& on = "") {
  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  wishlist.set(where, on);
  const std::optional<Decimal> price = wishlist.lowest_price(row_of(catalogue.schema(), choices));
  return price ? price->text() : "none";
}

void expect_options_refusal(const std::string& options, const std::string& message) {
  EXPECT_THAT([&] { with_options(options); }, fails_with(message)) << options;
}

TEST(Options, PricesAreReadAsSpreadsheetsWriteThem) {
  for (const std::string& options : {
           frames,
           std::string(
               "Attribute;Value;Price\r\n;;1.000,00 €\r\nframe;Carbon;1.250,50 €\r\nframe;*;0\r\n"),
           std::string("price,value,attribute,remark\n\"$1,000.00\",,,base\n\"$1,250.50\",carbon,"
                       "frame,\n$-,*,frame,\n"),
           std::string(
               "Price list,2027,\nattribute,value,price\n,,CHF 2’400.50\nframe,*,\"(150.00)\"\n"),
           std::string("attribute;value;price\n;;R$ 2.400,50\nframe;*;150,00-\n"),
           std::string("frame,price\ncarbon,2250.50\nalloy|steel,9\n"),
       }) {
    EXPECT_EQ(lowest(with_options(options), "frame=carbon"), "2250.5") << options;
  }
}

TEST(Options, DoubtsAndMistakesAreNamed) {
  expect_options_refusal("attribute;value;price\nframe;carbon;1.250\n", "may be 1.25 or 1250");
  expect_options_refusal(frames + "line,city,on request\n",
                         "line 6: 'on request' in the column 'price' is no number");
  expect_options_refusal(frames + "line,city,10%\n", "is a percentage");
  expect_options_refusal(frames + "line,city,5k\n", "no currency");
  expect_options_refusal(frames + "line,city,5万\n", "no currency");
  expect_options_refusal(frames + "line,city,$5\nline,race,5 €\n", "do not add up");
  expect_options_refusal("attribute,value,weight\nline,city,5 kg\nline,race,5 g\n", "another unit");
  expect_options_refusal("attribute,value,label\nline,city,#REF!\n", "spreadsheet's error");
  expect_options_refusal(frames + "frame,Steel,5\n", "has a row already, on line 5");
  expect_options_refusal(frames + "line,,5\n", "an amount but no value");
  expect_options_refusal(frames + ",city,5\n", "has no attribute");
  expect_options_refusal(frames + "line,crago,5\n", "did you mean 'cargo'");
  expect_options_refusal(frames + "lnie,cargo,5\n", "did you mean 'line'");
  expect_options_refusal("attribute,option\nframe,steel\n", "needs the column 'value'");
  expect_options_refusal("attribute,value,from\nframe,steel,03/04/2027\n", "03/04/2027");
  expect_options_refusal("attribute,value,until\nframe,steel,soon\n", "not a day");
  expect_options_refusal("attribute,value,like\nframe,steel,wood\n", "'wood' is none");
  expect_options_refusal("attribute,value,like\nframe,steel,alloy\nframe,alloy,steel\n",
                         "in a circle");
}

TEST(Options, WhatLacksAnAmountOrIsLeftOutIsReported) {
  const Catalogue catalogue = with_options(
      "attribute,value,weight,remark\nframe,alloy,5,light\nframe,steel,,\nrack,rear "
      "rack,9,\nbell,brass,2,\n");
  EXPECT_THAT(report_on(catalogue).notes,
              ElementsAre(HasSubstr("(1): bell = brass"), HasSubstr("left out the column 'remark'"),
                          HasSubstr("(2): frame = carbon, frame = steel")));
  Conditions gates;
  const PriceList list(catalogue, today(), gates);
  EXPECT_EQ(list.missing(0, row_of(catalogue.schema(), "frame=steel")).size(), 1U);
  EXPECT_TRUE(list.missing(0, row_of(catalogue.schema(), "frame=alloy")).empty());
}

TEST(Options, APriceListIsNoTableOfAllowedCombinations) {
  for (const std::string table :
       {"line,frame,price\ncity,alloy,5\n", "line,frame,Preis\ncity,alloy,5 €\n"})
    EXPECT_THAT([&] { catalogue_of(bike_schema(), {table}); }, fails_with("--options"));
}

TEST(Options, AMonthEndsOnItsLastDayAndTheYear9999Never) {
  const Catalogue catalogue = with_options(
      "attribute,value,price,until\nframe,*,0,\nframe,carbon,5,Mar "
      "2027\nframe,steel,6,9999-12-31\n");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-03-31"), "5");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-04-01"), "none");
  EXPECT_EQ(lowest(catalogue, "frame=steel", "", "2999-01-01"), "6");
}

TEST(Options, EarlierNamesAreDeclared) {
  EXPECT_THAT(
      files_of({}, "attribute,value,was\nframe,alloy,alu; aluminium\n").declarations().renamed,
      ElementsAre(Renaming{"frame", "alu", "alloy"}, Renaming{"frame", "aluminium", "alloy"}));
}

TEST(Options, ANewValueIsLikeTheEndOfItsChain) {
  const Catalogue catalogue =
      with_options("attribute,value,like\nframe,bamboo,titanium\nframe,titanium,steel\n");
  ASSERT_THAT(catalogue.schema().attributes()[1].values,
              ElementsAre("alloy", "carbon", "steel", "bamboo", "titanium"));
  ASSERT_EQ(likes_in(*options_of(catalogue)).size(), 2U);
  for (const Like like : likes_in(*options_of(catalogue)))
    EXPECT_EQ(catalogue.schema().text(like.attribute, like.older), "steel");
}

TEST(Options, SaleDatesHoldOnBothDaysAndAreCited) {
  const Catalogue catalogue = with_options(
      "attribute,value,price,from,until\nframe,carbon,5,2027-03-01,31.03.2027\nrack,,,,2001-01-"
      "01\nframe,*,0,,\n");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-02-28"), "none");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-03-01"), "5");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-03-31"), "5");
  EXPECT_EQ(lowest(catalogue, "frame=carbon", "", "2027-04-01"), "none");
  EXPECT_EQ(lowest(catalogue, "rack=(none)"), "0");
  EXPECT_EQ(lowest(catalogue, "", "rack = rear rack"), "none");
  EXPECT_THAT([&] { lowest(catalogue, "", "", "2027-02-30"); }, fails_with("not a day"));

  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  wishlist.set("", "2028-01-01");
  const Clash clash =
      wishlist.conflict(std::vector<Choice>{{AttributeId{1}, ValueId{1}}}).value_or(Clash());
  EXPECT_THAT(wishlist.rules_against(clash),
              ElementsAre(Citation{"options.csv", 2,
                                   "frame = carbon is on sale from 2027-03-01 until 2027-03-31"}));
}

TEST(Options, EitherPartOfACatalogueIsReplacedAlone) {
  const Catalogue first =
      with_options(frames, {"price -0.3 when frame = alloy and line = city\nprice <= 2000"});
  EXPECT_EQ(lowest(first, ""), "999.8");
  EXPECT_EQ(lowest(first, "frame=carbon"), "none");

  CatalogueFiles new_prices =
      files_of({}, "attribute,value,price\nframe,alloy,7\nframe,carbon,8\nframe,steel,9\n");
  new_prices.keep_from(first);
  const Catalogue second = new_prices.compile(bike_schema());
  EXPECT_EQ(lowest(second, ""), "6.7");
  EXPECT_EQ(lowest(second, "frame=carbon"), "8");

  CatalogueFiles new_rules = files_of({"frame != alloy"});
  new_rules.keep_from(second);
  EXPECT_EQ(lowest(new_rules.compile(bike_schema()), ""), "8");
}

TEST(Options, FeaturesBringTheirOwnPrices) {
  const Catalogue catalogue =
      catalogue_alone({"features\n PC {Price 500}\n  or\n   SSD {Price 79.9}\n   HDD {Price 45}"});
  EXPECT_EQ(lowest(catalogue, "SSD=yes"), "579.9");
}

TEST(Wishes, NeedNoCatalogue) {
  const Catalogue none(bike_schema());
  Feasibility feasibility(none);
  Wishlist wishlist(none, feasibility);
  wishlist.set("(frame != steel and (line = city or frame = carbon))");
  EXPECT_THAT(wishlist.texts(), ElementsAre("frame != steel", "(line = city or frame = carbon)"));
  EXPECT_TRUE(feasibility.constrains(AttributeId{0}));
  EXPECT_FALSE(feasibility.constrains(AttributeId{2}));
  EXPECT_EQ(feasibility.valid_values(row_of(none.schema(), "line=race")).count(AttributeId{1}), 1U);
  EXPECT_THAT([&] { wishlist.set("price <= 5"); }, fails_with("needs an options table"));
  EXPECT_THAT([&] { wishlist.set("frame = stel"); }, fails_with("did you mean 'steel'"));
  EXPECT_TRUE(feasibility.is_buildable(row_of(none.schema(), "frame=steel")));
}

TEST(Wishes, ABudgetCitesTheRulesThatMakeAProductDear) {
  const Catalogue catalogue =
      with_options(frames, {"line != cargo\nline = race -> frame = carbon"});
  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  wishlist.set("rack = (none) and price <= 2000");
  const Clash clash =
      wishlist.conflict(std::vector<Choice>{{AttributeId{0}, ValueId{2}}}).value_or(Clash());
  EXPECT_THAT(clash.wishes, ElementsAre(1));
  EXPECT_EQ(clash.lowest_price, Decimal::parse("2250.5"));
  EXPECT_THAT(wishlist.rules_against(clash),
              ElementsAre(Citation{"file1", 2, "line = race -> frame = carbon"}));
}

TEST(Wishes, StopAtTheTimeLimit) {
  for (const CatalogueOptions& how : {CatalogueOptions(), solver_only}) {
    const Catalogue catalogue = files_of({"line != cargo"}, frames).compile(bike_schema(), how);
    Feasibility feasibility(catalogue);
    Wishlist wishlist(catalogue, feasibility);
    const Row open = catalogue.schema().open_row();
    wishlist.set_monitor({.deadline = Monitor::Clock::now()});
    EXPECT_THROW(static_cast<void>(wishlist.lowest_price(open)), TimedOut);
    wishlist.set_monitor({});
    EXPECT_EQ(wishlist.lowest_price(open), Decimal::parse("1000"));
  }
}

}  // namespace
}  // namespace conet::test
