// Questions in words and in JSON: numbers, lists and contexts, and what the model file keeps of
// them.
#include "base/json.hpp"
#include "conet/batch.hpp"
#include "conet/configuration.hpp"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view cabinets =
    R"({"format": "conet", "version": 2, "kind": "co-net", "attributes": [
  {"name": "market", "role": "context", "values": ["DE", "NO"], "rules": [{"best": "DE"}]},
  {"name": "width", "kind": "number", "type": "int", "values": [400, 500, 600, 800, 1000], "rules": [{"best": 500}]},
  {"name": "doors", "values": [1, 2, 3], "rules": [
    {"when": {"width": {"min": 550, "max": 900}}, "best": 2}, {"when": {"width": {"max": 500}}, "best": 1}, {"best": 3}]},
  {"name": "extras/light", "kind": "item", "list": "extras", "values": ["no", "yes"], "rules": [
    {"when": {"market": "NO"}, "best": "yes"}, {"best": "no"}]},
  {"name": "extras/lock", "kind": "item", "list": "extras", "values": ["no", "yes"], "rules": [{"best": "yes"}]}]})";

Model cabinets_under(std::string_view rules) {
  const Model model = Model::parse(cabinets);
  MemorySource source(rules, "rules.txt");
  const std::array<Source*, 1> files{&source};
  return model.with_catalogue(Catalogue::compile(model.shared_schema(), files));
}

Json answer_of(const Model& model, std::string_view question, Query query = Query::complete) {
  return parse_json(Configuration(model).ask(query, question).json);
}

TEST(Question, AnyNumberInRangeComesBackAsGiven) {
  const Model model = Model::parse(cabinets);
  const Json answer = answer_of(model, R"({"choices": {"width": 641.5}, "why": true})");
  EXPECT_EQ(answer["completion"]["width"], "641.5");
  EXPECT_EQ(answer["why"]["doors"]["text"], "when width >= 600 and width < 1000: doors = 2");
  EXPECT_EQ(answer_of(model, R"({"choices": {"width": "0599"}})")["completion"]["doors"], "1");
  EXPECT_EQ(answer_of(model, R"({"choices": {"width": 6e2}})")["completion"]["width"], "600");
  for (const char* question :
       {R"({"choices": {"width": 1001}})", R"({"choices": {"width": "wide"}})"}) {
    EXPECT_THAT([&] { answer_of(model, question); }, fails_with("a number from 400 to 1000"));
  }
}

TEST(Question, TheCatalogueJudgesTheNumberThatWasGiven) {
  const Model model = cabinets_under("width: 400..1000 step 10\nwidth > 600 -> doors = 3");
  EXPECT_EQ(answer_of(model, R"({"choices": {"width": 590}})")["completion"]["doors"], "1");
  EXPECT_EQ(answer_of(model, R"({"choices": {"width": 610}})")["completion"]["doors"], "3");
  EXPECT_THAT([&] { answer_of(model, R"({"choices": {"width": 601}})"); },
              fails_with("the nearest are 600 and 610"));
  const Json width = parse_json(model.summary())["attributes"][1];
  EXPECT_EQ((Json{width["min"], width["max"], width["step"]}), (Json{400, 1000, 10}));
}

TEST(Question, AWishJudgesTheNumberThatWasGiven) {
  Configuration cabinet(Model::parse(cabinets));
  const auto outcome = [&](const char* question) {
    return cabinet.ask(Query::complete, question).outcome;
  };
  EXPECT_EQ(outcome(R"({"choices": {"width": 641}, "where": "width > 640"})"), Outcome::answered);
  EXPECT_EQ(outcome(R"({"choices": {"width": 641}, "where": "width <= 640"})"), Outcome::conflict);
  EXPECT_EQ(outcome(R"({"choices": {"width": 640}, "where": "width <= 640"})"), Outcome::answered);
  EXPECT_EQ(outcome(R"({"choices": {"width": 641}})"), Outcome::answered);
  const CellReader of_rows(cabinet.model(), {.batch = {.where = "width <= 640"}});
  EXPECT_THAT([&] { std::ignore = of_rows.read(of_rows.fields({"width"})[0], "641"); },
              fails_with("nearest"));
}

TEST(Question, CellsOfATableOfYourOwnAreReadAsThoseOfAFile) {
  const Model model = Model::parse(cabinets).with_history({.unknown = {"n/a"}});
  std::vector<std::string> notes;
  const CellReader reader(
      model, {.csv = {.on_note = [&](const std::string& note) { notes.push_back(note); }},
              .defaults = {{"width", "641"}, {"market", "Mars"}}});
  EXPECT_THAT(notes, ::testing::ElementsAre(HasSubstr("unknown context")));
  EXPECT_EQ(describe(reader.defaults().values, model.schema()), "width = 600");
  EXPECT_EQ(reader.defaults().numbers.at(0).second, "641");

  const std::vector<Field> fields = reader.fields({"Extras", "Width"});
  ASSERT_EQ(fields.size(), 3);
  const auto read = [&](std::size_t field, const char* cell) {
    return describe(reader.read(fields[field], cell).values, model.schema());
  };
  EXPECT_EQ(fields[0].column, 1);
  EXPECT_EQ(read(0, " 800,0 "), "width = 800");
  EXPECT_EQ(read(0, "N/A"), "");
  EXPECT_EQ(read(2, "lock"), "extras/light = no, extras/lock = yes");
  EXPECT_THAT([&] { read(1, "4"); }, fails_with("has no value"));
}

TEST(Question, UndoBringsBackANumberAndAWholeList) {
  Configuration cabinet(Model::parse(cabinets));
  const auto said = [&] { return describe(cabinet.choices(), cabinet.schema()); };
  cabinet.choose("width", "641");
  cabinet.choose("extras", "Light");
  cabinet.choose("width", "600");
  EXPECT_EQ(said(), "extras/lock = no, extras/light = yes, width = 600");
  cabinet.undo();
  EXPECT_EQ(said(), "width = 641, extras/lock = no, extras/light = yes");
  cabinet.undo();
  EXPECT_EQ(said(), "width = 641");
}

TEST(Question, AListIsChosenWholeOrByItem) {
  const Model model = Model::parse(cabinets);
  const auto extras = [&](const std::string& choices) {
    return dump_json(answer_of(model, R"({"choices": )" + choices + "}")["lists"]["extras"]);
  };
  EXPECT_EQ(extras(R"({"extras": "lock ; light"})"), R"(["light","lock"])");
  EXPECT_EQ(extras(R"({"extras": ["light"]})"), R"(["light"])");
  EXPECT_EQ(extras(R"({"extras": []})"), "[]");
  EXPECT_EQ(extras(R"({"extras": ""})"), R"(["lock"])");
  EXPECT_EQ(extras(R"({"extras/light": "yes"})"), R"(["light","lock"])");
  EXPECT_THAT([&] { extras(R"({"extras": "lihgt"})"); }, fails_with("did you mean 'light'"));
}

TEST(Question, TwoValuesForOneAttributeAreRefused) {
  const Model model = Model::parse(cabinets);
  for (const std::string choices :
       {R"([["doors", 1], ["Doors", 2]])", R"([["width", 601], ["width", 602]])",
        R"({"extras": "lock", "extras/light": "yes"})"}) {
    EXPECT_THAT([&] { answer_of(model, R"({"choices": )" + choices + "}"); },
                fails_with("two values"));
  }
  EXPECT_TRUE(answer_of(model, R"({"top": 1.0})").contains("completion"));
  EXPECT_THAT([&] { answer_of(model, R"({"top": 1.5})"); }, fails_with("whole number"));
}

TEST(Question, AContextIsNeverSuggested) {
  for (const Model& model : {Model::parse(cabinets), cabinets_under("width = 400 -> doors != 3")}) {
    EXPECT_EQ(answer_of(model, R"({"choices": {"market": "NO"}})")["completion"]["extras/light"],
              "yes");
    const Json unknown = answer_of(model, R"({"choices": {"market": "SE"}, "hidden": true})");
    EXPECT_FALSE(unknown["completion"].contains("market"));
    EXPECT_THAT(unknown["notes"][0].get<std::string>(), HasSubstr("'SE'"));
    EXPECT_FALSE(answer_of(model, "{}", Query::recommend)["recommendations"].contains("market"));
    Table rows(model.shared_schema(), 1);
    EXPECT_TRUE(run_batch(model, rows).empty());
    EXPECT_EQ(choices_of(rows.row(0)).size(), 4);
  }
}

TEST(Question, AnUnknownContextIsRefusedWhereARuleDependsOnIt) {
  EXPECT_THROW(
      answer_of(cabinets_under("market = NO -> doors != 3"), R"({"choices": {"market": "SE"}})"),
      Error);
}

TEST(Question, NextIsTheAttributeThatTellsMost) {
  const Model model = Model::parse(cabinets);
  EXPECT_EQ(answer_of(model, "{}", Query::recommend)["next"], "width");
  EXPECT_EQ(
      answer_of(model, R"({"choices": {"width": 500}, "chosen": true})", Query::recommend)["next"],
      "doors");
  const char* all = R"({"choices": {"width": 500, "doors": 1, "extras": []}})";
  EXPECT_FALSE(answer_of(model, all, Query::recommend).contains("next"));
}

TEST(Question, ABatchAnswersEachQuestionAfresh) {
  const Json answers =
      answer_of(Model::parse(cabinets),
                R"({"batch": [{"choices": {"width": 501, "market": "SE"}}, 7, {}]})")["answers"];
  EXPECT_EQ(answers[0]["completion"]["width"], "501");
  EXPECT_TRUE(answers[1].contains("error"));
  EXPECT_EQ(answers[2], answer_of(Model::parse(cabinets), "{}"));
}

TEST(ModelFile, KeepsKindsRangesAndTheHistory) {
  const HistorySummary history{
      .date = "placed", .unknown = {""}, .last_date = "2024-05-01", .orders = 9};
  const Model model = Model(Model::parse(cabinets).any_net()).with_history(history);
  EXPECT_THAT(model.to_json(), HasSubstr(R"({"width": {"min": 600, "max": 800}})"));
  const Model again = Model::parse(model.to_json());
  EXPECT_EQ(again.schema().attributes(), model.schema().attributes());
  EXPECT_EQ(again.net().tables(), model.net().tables());
  EXPECT_EQ(again.history(), history);
  EXPECT_FALSE(Model::parse(again.with_history({}).to_json()).history().orders);
}

TEST(ModelFile, PythonTypesOfVersion1BecomeTheAttributesTypes) {
  Json document = parse_json(file_text(source_path("tests/golden/model_v1.json")));
  document["python_types"] = {
      {"line", "int"}, {"frame", {{"a", "date"}}}, {"size", {{"S", "int"}, {"M", "bool"}}}};
  const Model model = Model::parse(Model::parse(dump_json(document)).to_json());
  const auto type_of = [&](const char* name) {
    return model.schema().attributes()[model.schema().require(name)].type;
  };
  EXPECT_EQ(type_of("line") + "," + type_of("frame") + "," + type_of("size"), "int,date,");
  EXPECT_THAT(model.to_json(), ::testing::AllOf(HasSubstr(R"("version": 2)"),
                                                ::testing::Not(HasSubstr("python_types"))));
}

TEST(ModelFile, AMigratedFileAnswersAlikeOnceItIsWrittenAgain) {
  const Model migrated = Model::load(source_path("tests/golden/model_v1.json"));
  const Model written = Model::parse(migrated.to_json());
  EXPECT_EQ(written.to_json(), migrated.to_json());
  Configuration before(migrated);
  Configuration after(written);
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const std::vector<Choice> choices = choices_of(random_row(random, migrated.schema(), 0.85));
    before.set_choices(choices);
    after.set_choices(choices);
    EXPECT_EQ(after.to_json(after.complete()), before.to_json(before.complete()));
    EXPECT_EQ(after.to_json(after.recommend()), before.to_json(before.recommend()));
  }
}

TEST(ModelFile, TheDigestFollowsTheCatalogue) {
  EXPECT_EQ(cabinets_under("doors != 3").digest(), cabinets_under("doors != 3").digest());
  EXPECT_NE(cabinets_under("doors != 3").digest(), cabinets_under("doors != 2").digest());
  EXPECT_NE(cabinets_under("doors != 3").digest(), Model::parse(cabinets).digest());
}

TEST(Summary, APublicOneHasNoRules) {
  EXPECT_THAT(Model::parse(cabinets).summary({.rules = false}),
              ::testing::Not(::testing::ContainsRegex("\"(rules|parents|orders)\"")));
  const auto summary_of = [](const char* path) {
    return parse_json(Model::load(source_path(path)).summary());
  };
  EXPECT_EQ(dump_json(summary_of(
                "examples/paper/figure1a.cp-net.json")["attributes"][0]["rules"][0]["order"]),
            R"(["a","na"])");
  EXPECT_FALSE(summary_of("examples/paper/figure1c.lp-tree.json")["nodes"].empty());
}

}  // namespace
}  // namespace conet::test
