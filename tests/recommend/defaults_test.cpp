// Rules that were written into a learnt net by hand.
#include "catalogue/helpers.hpp"
#include "conet/model.hpp"
#include "histories.hpp"
#include "recommend/recommender_data.hpp"

namespace conet::recommend {
namespace {

using namespace test;

class EditedBikes : public ::testing::Test {
 protected:
  Recommender with_rule(std::string_view condition, std::string_view outcome) {
    const Choice best = choices_of(row_of(schema, outcome)).front();
    Rule rule{.best = best.value};
    for (const auto [attribute, value] : choices_of(row_of(schema, condition)))
      rule.when.push_back({attribute, {value}});
    std::vector<RuleTable> tables = model.net().tables();
    tables[best.attribute].rules.insert(tables[best.attribute].rules.begin(), rule);
    return with_tables(std::move(tables));
  }

  Recommender with_tables(std::vector<RuleTable> tables) {
    return RecommenderData::make(CoNet(model.shared_schema(), std::move(tables)),
                                 RecommenderData::of(*model.recommender()).learnt());
  }

  double chance(Advisor advisor, std::string_view choices, std::string_view value) {
    advisor.set_choices(row_of(schema, choices));
    const Choice asked = choices_of(row_of(schema, value)).front();
    return probabilities_of(advisor, asked.attribute)[asked.value];
  }

  std::string completed(Advisor advisor, std::string_view choices, std::string_view name) {
    Row product = row_of(schema, choices);
    advisor.set_choices(product);
    EXPECT_TRUE(advisor.complete(product));
    return schema.text(schema.require(name), product[schema.require(name)]);
  }

  Model model =
      Model::learn(history_from_text(file_text(source_path("examples/bikes/orders.csv"))).table);
  const Schema& schema = model.schema();
};

TEST_F(EditedBikes, ARuleIsFollowedWhereItAppliesAndCanBeBuilt) {
  const Recommender edited = with_rule("line=cargo", "colour=cream");
  EXPECT_EQ(completed(Advisor(*model.recommender()), "line=cargo", "colour"), "black");
  EXPECT_EQ(completed(Advisor(edited), "line=cargo", "colour"), "cream");
  EXPECT_EQ(completed(Advisor(edited), "tyres=balloon child_seat=yes", "colour"), "cream");
  // Overruling it says nothing against its condition.
  EXPECT_EQ(completed(Advisor(edited), "tyres=balloon child_seat=yes colour=black", "line"),
            "cargo");
  const Catalogue catalogue =
      catalogue_of(model.shared_schema(), {"line = cargo -> colour != cream"});
  EXPECT_EQ(completed(Advisor(edited, &catalogue), "line=cargo", "colour"), "black");
  // Nor does the catalogue's overruling it.
  EXPECT_EQ(completed(Advisor(edited, &catalogue), "tyres=balloon child_seat=yes", "line"),
            "cargo");
}

TEST_F(EditedBikes, ARuleThatClosesACycleIsFollowedToo) {
  const Recommender edited = with_rule("tyres=balloon", "line=touring");
  EXPECT_EQ(completed(Advisor(edited), "tyres=balloon", "line"), "touring");
  EXPECT_EQ(completed(Advisor(edited), "line=cargo", "tyres"), "balloon");
}

TEST_F(EditedBikes, ARuleMovesItsOwnAttributeAlone) {
  const Recommender edited = with_rule("line=cargo", "colour=cream");
  const Recommender& learnt = *model.recommender();
  const double cargo = chance(Advisor(learnt), "", "line=cargo");
  EXPECT_NEAR(chance(Advisor(edited), "", "line=cargo"), cargo, 1e-6);
  EXPECT_GT(chance(Advisor(edited), "line=cargo", "colour=cream"), 0.999);
  EXPECT_GT(chance(Advisor(edited), "line=cargo", "colour=black"), 0);
  const double gained = cargo * (1 - chance(Advisor(learnt), "line=cargo", "colour=cream"));
  EXPECT_NEAR(chance(Advisor(edited), "", "colour=cream"),
              chance(Advisor(learnt), "", "colour=cream") + gained, 1e-3);
}

TEST_F(EditedBikes, TheLastRuleAppliesOnlyWhereNoOtherDoes) {
  const AttributeId drive = schema.require("drive");
  std::vector<RuleTable> tables = model.net().tables();
  Rule& last = tables[drive].rules.back();
  last.best = static_cast<ValueId>((last.best + 1) % schema.domain_size(drive));
  const CoNet net(model.shared_schema(), tables);
  Advisor advisor(with_tables(tables));
  const AttributeId gears = schema.require("gears");
  for (const ValueId value : schema.value_ids(gears)) {
    Row product = schema.open_row();
    advisor.choose(gears, value);
    ASSERT_TRUE(advisor.complete(product));
    EXPECT_EQ(product[drive], net.best_value(drive, product));
  }
}

}  // namespace
}  // namespace conet::recommend
