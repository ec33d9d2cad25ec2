#include "base/json.hpp"
#include "net/co/conditions.hpp"
#include "net/co/net_json.hpp"
#include "net/co/rule_diagram.hpp"
#include "net/co/unknown_best.hpp"
#include "support/fixtures.hpp"
#include "support/sweep_oracle.hpp"

namespace conet::test {
namespace {

using ::testing::HasSubstr;

CoNet net_with_b(const std::string& rest) {
  return co_net_from_text(R"({"attributes": [
    {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
    {"name": "B", "values": ["b", "nb"], )" +
                          rest + "}]}");
}

TEST(CoNetFile, AFaultNamesTheAttributeAndRule) {
  for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("rules": [{"best": "b"}, {"best": "bb"}])",
            "attribute 'B': rule 2: 'B' has no value 'bb'"},
           {R"("rules": [{"when": {"Z": "a"}, "best": "b"}])",
            "'B': rule 1: unknown attribute 'Z'"},
           {R"("rules": [{"when": {"B": "b"}, "best": "b"}])",
            "'B': rule 1: an attribute cannot depend on itself"},
           {R"("rules": [{"when": {"A": []}, "best": "b"}])",
            "'B': rule 1: the condition on 'A' lists no values"},
           {R"("rules": [{"wehn": {"A": "a"}, "best": "b"}])",
            "'B': rule 1: unknown key 'wehn'; did you mean 'when'?"},
           {R"("rules": [{"when": {"A": "a"}}])", "'B': rule 1: \"best\" is missing"},
           {R"("rules": [{"when": {"A": "a"}, "best": "b"}])", "'B': no rule covers A = na"},
           {R"("parents": [], "rules": [{"when": {"A": "a"}, "best": "b"}])",
            "not among its \"parents\""},
           {R"("rules": [])", "'B': it has no rules"}}) {
    const std::string& text = rest;
    EXPECT_THAT([&] { net_with_b(text); }, fails_with(message));
  }
}

TEST(CoNetFile, RoundTrips) {
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const CoNet drawn = random_co_net(random, 6, 4, false);
    std::vector<RuleTable> tables = drawn.tables();
    tables[0].parents.push_back(AttributeId{5});
    tables[0].rules[0].counts = {{ValueId{0}, 7}};
    const CoNet net(drawn.shared_schema(), tables);
    const CoNet again = co_net_from_text(format_document(co_net_json(net)));
    EXPECT_EQ(again.tables(), net.tables());
    EXPECT_EQ(again.schema().attributes(), net.schema().attributes());
  }
}

TEST(CoNetFile, ALongConditionIsWrittenAsWhatItLeavesOut) {
  const std::vector<ValueId> left_out{ValueId{3}, ValueId{7}};
  const Rule rule{{{AttributeId{0}, other_values(left_out, 40)}}, ValueId{1}};
  const CoNet net(numbered_schema({40, 2}), {{.rules = {{}}}, {.rules = {rule, {}}}});
  const Json document = co_net_json(net);
  EXPECT_EQ(document["attributes"][1]["rules"][0]["when"].dump(), R"({"x0":{"not":["v3","v7"]}})");
  EXPECT_EQ(read_co_net(document).tables(), net.tables());
  EXPECT_EQ(
      net_with_b(R"("rules": [{"when": {"A": {"not": ["a", "a"]}}, "best": "b"}, {"best": "nb"}])")
          .tables(),
      net_with_b(R"("rules": [{"when": {"A": "na"}, "best": "b"}, {"best": "nb"}])").tables());
}

TEST(CoNetFile, AnUnknownBestValueCanBeOpenedForScoring) {
  Json document = parse_json(R"({"format": "conet", "version": 1, "kind": "co-net", "attributes": [
    {"name": "A", "values": ["0", "-1"], "rules": [{"best": "-"}]}]})");
  EXPECT_THAT(open_unknown_best_values(document),
              ::testing::ElementsAre(HasSubstr("attribute 'A': rule 1: its best value '-'")));
  EXPECT_EQ(read_co_net(document).tables()[0].rules[0].best, open_value);
}

TEST(CoNetFile, ANewerVersionIsRefused) {
  EXPECT_THAT([] { read_kind(parse_json(R"({"format": "conet", "version": 3})")); },
              fails_with("format version 3"));
}

TEST(RuleDiagram, FindsExactlyTheGapsInACover) {
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    const CoNet net = random_co_net(random, 4, 4, false);
    std::vector<Rule> rules = net.tables()[0].rules;
    rules.pop_back();
    std::vector<RuleDiagram::Case> cases;
    cases.reserve(rules.size());
    for (const Rule& rule : rules) cases.push_back({&rule.when, rule.best});
    const RuleDiagram diagram(net.schema(), cases);
    const auto gap = diagram.find_case(RuleDiagram::uncovered);
    Row partial = net.schema().open_row();
    for (const Choice choice : gap.value_or(std::vector<Choice>()))
      partial[choice.attribute] = choice.value;
    for (const Row& row : oracle::extensions(net.schema(), partial)) {
      ASSERT_EQ(oracle::first_match(rules, row) == nullptr, gap.has_value());
    }
  }
}

TEST(RuleDiagram, RefusesRulesThatBlowUpWhenTheyAreCompiled) {
  constexpr std::size_t group = 20;
  constexpr AttributeId last{4 * group};
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(last + 1, 2));
  Random random(3);
  std::vector<RuleTable> tables(last + 1, {.rules = {Rule{}}});
  std::vector<Rule>& rules = tables[last].rules;
  rules.resize(400);
  for (Rule& rule : std::span(rules).first(rules.size() - 1)) {
    for (std::uint16_t part = 0; part < 4; ++part) {
      rule.when.push_back({static_cast<AttributeId>(part * group + random.below(group)),
                           {static_cast<ValueId>(random.below(2))}});
    }
    rule.best = static_cast<ValueId>(random.below(2));
  }
  const CoNet net(schema, tables, Compilation::on_first_use);
  EXPECT_THAT([&] { std::ignore = diagram_of(net, last); }, fails_with("too many ways"));

  rules.resize(1);
  EXPECT_THAT([&] { CoNet(schema, tables, Compilation::on_first_use); },
              fails_with("no rule covers"));
}

}  // namespace
}  // namespace conet::test
