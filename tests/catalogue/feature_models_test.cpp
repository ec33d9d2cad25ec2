#include "base/json.hpp"
#include "base/packing.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/catalogue_json.hpp"
#include "catalogue/files_helpers.hpp"

namespace conet::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(FeatureModels, TheModelKeepsNoComments) {
  for (const std::string text :
       {"features // secret\n R\n  optional\n   /* a\nsecret */ A\n   B\nconstraints\n A => B "
        "//secret",
        "c secret\nc 1 A\np cnf 2 1\n-1 2 0\n",
        "<featureModel><!-- a\nsecret --><struct><and name='R'><feature name='A'/><!--secret-->"
        "<feature name='B'/></and></struct><constraints><rule><imp><var>A</var><var>B</var></imp>"
        "</rule></constraints></featureModel>"}) {
    const Catalogue catalogue = catalogue_alone({text});
    EXPECT_THAT(unpack_bytes(CatalogueData::of(catalogue).packed_files, 10'000),
                testing::Not(testing::HasSubstr("secret")));
    CatalogueFiles kept;
    kept.keep_from(catalogue);
    const Catalogue again = kept.compile(kept.schema());
    EXPECT_EQ(report_on(again).products, "3") << text;
    const auto& rules = CatalogueData::of(again).citations();
    EXPECT_EQ(rules.back().line, CatalogueData::of(catalogue).citations().back().line);
    for (const Citation& rule : CatalogueData::of(catalogue).citations())
      EXPECT_THAT(rule.text, testing::Not(testing::HasSubstr("secret")));
  }
}

/// A root with the optional features A, B and C, which cost 1, 2.5 and 4.
std::string with_constraint(const std::string& constraint) {
  return "features\n\tR\n\t\toptional\n\t\t\tA {cost 1}\n\t\t\tB {cost 2.5, note 'a, }'}\n\t\t\tC "
         "{cost 4}\nconstraints\n\t" +
         constraint;
}

const std::string sandwich_uvl = R"(namespace Lunch
include
    Boolean.group-cardinality
features  // the tree
    Sandwich {abstract}
        mandatory
            Bread
        optional
            Sauce {abstract true, text "hot. {or} not"}
                alternative
                    Ketchup
                    "Dijon mustard"
            /* it melts */
            Boolean Cheese
constraints
    Ketchup => Cheese
)";

const std::string sandwich_dimacs =
    "c by a tool\nc 1 Sandwich\nc 2 Bread\nc 3 Sauce\nc 4 Ketchup\nc 5 Dijon mustard\nc 6 Cheese\n"
    "p cnf 6 7\n1 0\n2 0 -3 4\n5 0\n-4 3 0\n-5 3 0\n\n-4 -5 0\n-4 6 0\n%\n0\n";

const std::string sandwich_xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<featureModel><properties/><struct>
  <and abstract="true" name="Sandwich"><description>Lunch</description>
    <feature mandatory="true" name="Bread"/>
    <alt name="Sauce"><feature mandatory="true" name="Ketchup"/><feature name="Dijon mustard"/></alt>
    <feature name="Cheese"/>
  </and></struct>
  <constraints><rule><description>Taste</description>
    <disj><not><var>Ketchup</var></not><disj><var>Cheese</var><var>Cheese</var></disj></disj>
  </rule></constraints><featureOrder userDefined="false"/></featureModel>)";

TEST(FeatureModels, AllFormatsGiveTheSameProducts) {
  for (const std::string& text : {sandwich_uvl, sandwich_dimacs, sandwich_xml}) {
    const Catalogue catalogue = catalogue_alone({text});
    ASSERT_EQ(catalogue.visible_attributes(), 6U);
    EXPECT_EQ(catalogue.schema().attributes()[4], (Attribute{"Dijon mustard", {"no", "yes"}}));
    Feasibility feasibility(catalogue);
    for (const Row& row : every_row(catalogue.schema())) {
      const bool is_sandwich =
          row[0] == 1 && row[1] == 1 && row[2] == row[3] + row[4] && row[3] <= row[5];
      EXPECT_EQ(feasibility.is_buildable(row), is_sandwich) << text;
    }
  }
}

TEST(FeatureModels, TheTreeIsDeclaredForHistories) {
  for (const std::string& text : {sandwich_uvl, sandwich_xml}) {
    EXPECT_THAT(files_of({text}).declarations().features,
                ElementsAre(Pair("Sandwich", ""), Pair("Bread", "Sandwich"),
                            Pair("Sauce", "Sandwich"), Pair("Ketchup", "Sauce"),
                            Pair("Dijon mustard", "Sauce"), Pair("Cheese", "Sandwich")));
  }
}

TEST(FeatureModels, TheModelFileKeepsTheTree) {
  const auto feature = [](int attribute, TreeFeature place) {
    place.attribute = static_cast<AttributeId>(attribute);
    place.selected = ValueId{1};
    return place;
  };
  const TreeFeature sauce{.parent = 2, .group = 3, .least = 1, .most = 1};
  for (const std::string& text : {sandwich_uvl, sandwich_xml}) {
    const Catalogue compiled = catalogue_alone({text});
    const Catalogue read = read_catalogue(catalogue_json(compiled), compiled.visible_schema());
    EXPECT_THAT(CatalogueData::of(read).tree,
                ElementsAre(feature(0, {.is_abstract = true}),
                            feature(1, {.parent = 0, .is_mandatory = true}),
                            feature(2, {.parent = 0, .is_abstract = text == sandwich_uvl}),
                            feature(3, sauce), feature(4, sauce), feature(5, {.parent = 0})));
  }
}

TEST(FeatureModels, AHistoryMayHaveOtherWordsForYesAndNo) {
  const SchemaPtr base = make_schema({{"ketchup", {"(none)", "x"}}, {"Cheese", {"TRUE"}}});
  const Catalogue catalogue = catalogue_of(base, {sandwich_uvl});
  EXPECT_EQ(report_on(catalogue).products, "3");
  EXPECT_FALSE(
      Feasibility(catalogue).is_buildable(row_of(catalogue.schema(), "ketchup=x Cheese=no")));
  EXPECT_THAT([] { catalogue_of(make_schema({{"Cheese", {"brie"}}}), {sandwich_uvl}); },
              fails_with("line 14: the feature 'Cheese' is yes or no"));
}

TEST(FeatureModels, NamesThatDifferInCaseAreTwoFeatures) {
  EXPECT_EQ(count("features\n R\n  alternative\n   Gaming\n   GAMING\nconstraints\n !GAMING"), "1");
}

TEST(Uvl, GroupCardinalitiesCountMembers) {
  const auto group = [](const std::string& kind) {
    return count("features\r\n R\r\n  optional\r\n   P\r\n    " + kind +
                 "\r\n     A\r\n     B\r\n     C\r\n     D\r\n     E");
  };
  EXPECT_EQ(group("or"), "32");
  EXPECT_EQ(group("alternative"), "6");
  EXPECT_EQ(group("[2]"), "11");
  EXPECT_EQ(group("[2..3]"), "21");
  EXPECT_EQ(group("[0..1]"), "7");
  EXPECT_EQ(group("[4..*]"), "7");
  EXPECT_EQ(group("[6..9]"), "1");
}

TEST(Uvl, OperatorsBindAsItsGrammarSays) {
  EXPECT_EQ(count(with_constraint("A | B & !C")), "5");
  EXPECT_EQ(count(with_constraint("A => B => C")), "5");
  EXPECT_EQ(count(with_constraint("A <=> B => C")), "4");
  EXPECT_EQ(count(with_constraint("!(A |\nB)")), "2");
  EXPECT_EQ(count(with_constraint(std::string(300, '(') + "A" + std::string(300, ')'))), "4");
  EXPECT_EQ(
      count("features\n R {constraints [A, !B | A]}\n  optional\n   A {constraint A => (B)}\n   B"),
      "1");
}

TEST(Uvl, AttributesCountForSelectedFeatures) {
  EXPECT_EQ(count(with_constraint("sum(cost) <= 4")), "5");
  EXPECT_EQ(count(with_constraint("sum(cost, B) > 0")), "4");
  EXPECT_EQ(count(with_constraint("(A.cost + B.cost) * 2 == 7")), "2");
  EXPECT_EQ(count(with_constraint("A => C.cost / 2 - 1 >= A.cost")), "6");
}

TEST(Uvl, FineNumbersAreRoundedAndNoneVanishesFromASum) {
  const auto costing = [](const std::string& cost, const std::string& limit) {
    return "features\n R\n  optional\n   A {cost 1}\n   B {cost " + cost +
           "}\nconstraints\n sum(cost) <= " + limit;
  };
  EXPECT_EQ(count(costing("5.1234567", "4")), "2");
  EXPECT_EQ(count(costing("5.1234567", "5.1234566")), "3");
  expect_refusal(costing("1700000000000", "4"), "the 'cost' of 'B' is no number");
  expect_refusal(costing("'5'", "4"), "the 'cost' of 'B' is no number");
}

TEST(Uvl, WhatIsUnsupportedIsRefusedByName) {
  expect_refusal("imports\n  parts.motor as m\nfeatures\n  R", "line 2: imports are not supported");
  expect_refusal("features\n R\n  optional\n   Integer Size", "type Integer are not supported");
  expect_refusal("features\n R cardinality [1..3]", "feature cardinalities");
  expect_refusal(with_constraint("avg(cost) < 2"), "line 8: the function 'avg' is not supported");
  expect_refusal(with_constraint("A.cost * B.cost < 2"), "a product of two attributes");
  expect_refusal(with_constraint("B.note == 'x'"), "'B.note' is no attribute with a number");
  expect_refusal(with_constraint("A => D"), "unknown feature 'D'");
  expect_refusal(with_constraint("(A"), "a bracket is not closed");
  expect_refusal(with_constraint(std::string(2000, '!') + "A"), "nested more than 1,000 deep");
  expect_refusal("features\n R\n  A", "line 3: expected mandatory, optional");
  expect_refusal("features\n R\n S", "a second root");
  expect_refusal("features\n R\n    or\n      A\n     B", "line 5: the indentation");
  expect_refusal("features\n R\n  or\n   A\n   A", "two features have the name 'A'");
}

TEST(Dimacs, VariablesWithoutNamesAreNumbers) {
  const Catalogue catalogue = catalogue_alone({"p cnf 3 1\n1 -3 0\nc 2$ helper\n"});
  EXPECT_EQ(catalogue.schema().name(AttributeId{1}), "helper");
  EXPECT_EQ(catalogue.schema().name(AttributeId{2}), "3");
  EXPECT_EQ(report_on(catalogue).products, "6");
}

TEST(Dimacs, SentencesNameNoVariable) {
  const auto third_name = [](const std::string& comments) {
    return catalogue_alone({comments + "\np cnf 3 2\n-1 2 0\n-2 3 0\n"})
        .schema()
        .name(AttributeId{2});
  };
  EXPECT_EQ(third_name("c 3 variables, 2 clauses"), "3");
  EXPECT_EQ(third_name("c 3 variables\nc 2 clauses"), "3");
  EXPECT_EQ(third_name("c 3 March 2026, by hand"), "3");
  EXPECT_EQ(third_name("c 3 options in all\nc 2 Roof\nc 3 Radio"), "Radio");
  EXPECT_EQ(third_name("c 2 Sun roof\nc 3 DAB radio"), "DAB radio");
  EXPECT_EQ(third_name("c 3 \"DAB radio\""), "DAB radio");
}

TEST(FeatureIde, AGroupOfOneIsNoGroup) {
  const auto with_child = [](const std::string& group, const std::string& marks) {
    return count("<featureModel><struct><" + group + " name='Car'><description/><feature " + marks +
                 " name='Radio'/></" + group + "></struct></featureModel>");
  };
  EXPECT_EQ(with_child("or", ""), "2");
  EXPECT_EQ(with_child("alt", ""), "2");
  EXPECT_EQ(with_child("alt", "mandatory='true'"), "1");
}

TEST(Dimacs, DamageIsRefused) {
  expect_refusal("p cnf 2 2\n1 2 0\n", "promises 2 clauses, but there are 1");
  expect_refusal("p cnf 2 1\n1 3 0\n", "line 2: 3 is beyond the header's 2 variables");
  expect_refusal("p cnf 2 1\nx1 2 0\n", "found 'x1'");
  expect_refusal("p wcnf 2 1 9\n9 1 2 0\n", "'wcnf' is not supported");
  expect_refusal("c 1 A\nc 2 A\np cnf 2 0\n", "two features have the name 'A'");
  expect_refusal("p cnf 99999999999 0\n", "more than");
}

TEST(FeatureIde, WhatIsUnsupportedIsRefusedByName) {
  const auto with_rule = [](const std::string& rule) {
    return "<featureModel><struct><or name='R'><feature name='A'/><feature "
           "name='B'/></or></struct>\n<constraints><rule>" +
           rule + "</rule></constraints></featureModel>";
  };
  EXPECT_EQ(count(with_rule("<atmost1><var>A</var><var>B</var></atmost1>")), "2");
  EXPECT_EQ(count(with_rule("<eq><var>A</var><var>B</var></eq>")), "1");
  expect_refusal(with_rule("<xor><var>A</var></xor>"), "line 2: <xor> is not supported in <rule>");
  expect_refusal(with_rule("<imp><var>A</var></imp>"), "<imp> cannot have 1 operand");
  expect_refusal(with_rule("<var>Z</var>"), "unknown feature 'Z'");
  expect_refusal("<featureModel><imports/></featureModel>", "<imports> is not supported");
  expect_refusal("<feature_model name='splot'/>", "SXFM is not supported");
}

}  // namespace
}  // namespace conet::test
