// Compiling, reporting, and the model file's section.
#include <future>
#include <numeric>

#include "base/json.hpp"
#include "base/packing.hpp"
#include "catalogue/catalogue_json.hpp"
#include "catalogue/helpers.hpp"

namespace conet::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* disagreeing_rules = R"(frame: steel, alloy, titanium
plant: north, south
frame = titanium -> plant = south
plant = south -> line = city
line != race)";

TEST(CatalogueReport, SaysWhereHistoryAndCatalogueDisagree) {
  const Catalogue catalogue = catalogue_of(bike_schema(), {disagreeing_rules});
  const Schema& schema = *catalogue.visible_schema();
  Table history(catalogue.visible_schema());
  history.append(row_of(schema, "line=city frame=titanium"), 5);
  history.append(row_of(schema, "line=cargo frame=titanium rack=(none)"), 2);
  history.append(row_of(schema, "line=city frame=carbon rack=(none)"));
  history.append(row_of(schema, "line=city rack=(none)"));
  const CatalogueReport report = report_on(catalogue, &history);
  EXPECT_EQ(parse_json(to_json(report, catalogue)), parse_json(R"({
    "products": "10", "empty": false, "engine": "diagram", "rows": 9, "buildable_rows": 5,
    "dead_values": {"line": ["race"]},
    "dead_value_rules": [{"attribute": "line", "value": "race",
                          "rules": [{"file": "file1", "line": 5, "text": "line != race"}]}],
    "dead_within": [{"where": "line = cargo", "values": {"frame": ["titanium"]}}],
    "history_only_values": {"frame": ["carbon"]},
    "catalogue_only_values": {"frame": ["titanium"]}, "hidden_attributes": ["plant"],
    "free_attributes": ["rack"], "warnings": [], "notes": []})"));
  EXPECT_THAT(describe(report, catalogue), HasSubstr("5 of 9 (the catalogue rules out 4)"));
}

TEST(CatalogueReport, PointsAtMisspeltDeclarations) {
  const auto report = report_on(catalogue_of(bike_schema(), {"frame: stel, alloy\nlien: a, b"}));
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("'stel', where the history has 'steel'"),
                                           HasSubstr("'lien', where the history has 'line'")));
}

TEST(CatalogueReport, NamesTheRulesThatEmptyACatalogue) {
  for (const CatalogueOptions& options : {CatalogueOptions(), solver_only}) {
    const Catalogue catalogue = catalogue_of(
        bike_schema(),
        {"line = race -> frame = carbon\nrack = (none)\nframe = steel", "line\nrace\n"}, options);
    EXPECT_TRUE(catalogue.is_empty());
    EXPECT_THAT(report_on(catalogue).contradiction, ElementsAre("file2:1", "file1:1", "file1:3"));
  }
  EXPECT_THAT(
      report_on(catalogue_of(bike_schema(), {"frame: steel", "frame: alloy"})).contradiction,
      ElementsAre("the declarations of 'frame'"));
}

TEST(CatalogueReport, CountsBeyondMachineWords) {
  const SchemaPtr base = numbered_schema(std::vector<std::size_t>(30, 10));
  EXPECT_EQ(report_on(catalogue_of(base, {"x0 = v0 -> x29 = v0"})).products,
            "91" + std::string(28, '0'));
}

/// Any two attributes differ. Whatever the order, a diagram must tell apart all sets of used
/// values.
std::string all_different(std::size_t size) {
  std::string text;
  for (std::size_t first = 0; first < size; ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      for (std::size_t value = 0; value < size; ++value) {
        const std::string is_value = " != v" + std::to_string(value);
        text += "x" + std::to_string(first) + is_value;
        text += " or x" + std::to_string(second) + is_value + "\n";
      }
    }
  }
  return text;
}

SchemaPtr square_schema(std::size_t size) {
  return numbered_schema(std::vector<std::size_t>(size, size));
}

TEST(CatalogueCompiler, FallsBackToTheSolverPastItsMemory) {
  const Catalogue catalogue =
      catalogue_of(square_schema(16), {all_different(16)}, {.memory_bytes = 1 << 20});
  EXPECT_FALSE(catalogue.has_diagram());
  EXPECT_THAT(describe(report_on(catalogue), catalogue), HasSubstr("not counted"));
  EXPECT_EQ(Feasibility(catalogue)
                .valid_values(row_of(catalogue.schema(), "x0=v3 x1=v5"))
                .count(AttributeId{7}),
            14);
  EXPECT_EQ(report_on(catalogue_of(square_schema(6), {all_different(6)})).products, "720");
}

TEST(CatalogueCompiler, AHubDoesNotScatterAChainOfLocalRules) {
  constexpr std::size_t size = 200;
  std::vector<std::size_t> chain(size - 1);
  std::iota(chain.begin(), chain.end(), 1);
  Random random(1);
  random.shuffle(chain);
  const auto test = [&](std::size_t attribute) {
    return "x" + std::to_string(attribute) + " != v" + std::to_string(random.below(4));
  };
  std::string text;
  for (std::size_t link = 0; link + 3 < chain.size(); ++link) {
    for (const std::size_t other : {chain[link + 1], chain[link + 3], std::size_t{0}}) {
      text += test(chain[link]);
      text += " or " + test(other) + "\n";
    }
  }
  const Catalogue catalogue = catalogue_of(numbered_schema(std::vector<std::size_t>(size, 4)),
                                           {text}, {.memory_bytes = 16 << 20});
  EXPECT_TRUE(catalogue.has_diagram());
  EXPECT_FALSE(catalogue.is_empty());
}

TEST(CatalogueCompiler, EveryMemoryLimitGivesTheSameAnswers) {
  const std::string text = all_different(6) + "plant: north, south\nx0 = v0 -> plant = south";
  for (std::size_t bytes = 1 << 12; bytes < 1 << 21; bytes += bytes / 2) {
    const Catalogue compiled = catalogue_of(square_schema(6), {text}, {.memory_bytes = bytes});
    const Catalogue catalogue = read_catalogue(catalogue_json(compiled), square_schema(6));
    const Row row = row_of(catalogue.schema(), "x1=v1 plant=north");
    EXPECT_EQ(Feasibility(catalogue).valid_values(row).count(AttributeId{0}), 4) << bytes;
  }
}

TEST(CatalogueCompiler, StopsOnRequestAndWorksAfterwards) {
  std::atomic<bool> stop = false;
  const Monitor monitor{
      [&](std::string_view stage, double) { stop = stage.starts_with("combining"); }, &stop};
  EXPECT_THROW(catalogue_of(square_schema(20), {all_different(20)}, {}, monitor), Cancelled);
  EXPECT_EQ(report_on(catalogue_of(square_schema(4), {all_different(4)})).products, "24");
}

TEST(CatalogueCompiler, SeveralThreadsMayCompileAtOnce) {
  const auto compile = [] {
    return catalogue_json(catalogue_of(square_schema(7), {all_different(7)}));
  };
  auto other = std::async(std::launch::async, compile);
  const Json own = compile();
  EXPECT_EQ(own, other.get());
}

TEST(CatalogueSection, TheFirstReleasesSectionsStillOpen) {
  const Json sections = parse_json(file_text(source_path("tests/golden/catalogue_sections.json")));
  ASSERT_EQ(sections.size(), 2);
  for (const Json& section : sections) {
    const Catalogue catalogue = read_catalogue(section, bike_schema());
    Feasibility feasibility(catalogue);
    EXPECT_TRUE(feasibility.is_buildable(row_of(catalogue.schema(), "line=city frame=titanium")));
    EXPECT_FALSE(feasibility.is_buildable(row_of(catalogue.schema(), "line=cargo frame=titanium")));
    EXPECT_FALSE(feasibility.is_buildable(row_of(catalogue.schema(), "line=cargo plant=south")));
  }
}

TEST(CatalogueSection, NoticesEditedNames) {
  const Json section = catalogue_json(catalogue_of(bike_schema(), {disagreeing_rules}));
  std::vector<Attribute> attributes = bike_schema()->attributes();
  std::swap(attributes[0].values[0], attributes[0].values[1]);
  EXPECT_THAT([&] { read_catalogue(section, make_schema(attributes)); },
              fails_with("have changed"));
}

/// Whether the section was refused. If not, queries must be safe.
bool is_refused(const Json& section) {
  try {
    const Catalogue catalogue = read_catalogue(section, bike_schema());
    Feasibility feasibility(catalogue);
    Row row = row_of(catalogue.schema(), "plant=south");
    feasibility.valid_values(row, Hidden::include);
    feasibility.valid_values_of(AttributeId{}, row);
    feasibility.fill(row);
    report_on(catalogue);
    return false;
  } catch (const Error&) {
    return true;
  }
}

void expect_damage_is_refused_or_harmless(Json section, const std::string& key) {
  const auto numbers = unpack_numbers(section[key].get<std::string>(), 1000);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    for (const std::uint32_t wrong : {0U, numbers[index] + 1, numbers[index] + 2, 0xFFFFFFF0U}) {
      auto damaged = numbers;
      damaged[index] = wrong;
      section[key] = pack_numbers(damaged);
      EXPECT_TRUE(is_refused(section) || wrong < 1000) << key << index;
    }
  }
}

TEST(CatalogueSection, DamagedNumbersAreRefusedOrHarmless) {
  for (const std::string key : {"circuit", "full_circuit", "relaxed_circuit", "constraints"}) {
    Json section = catalogue_json(
        catalogue_of(bike_schema(), {disagreeing_rules},
                     key == "circuit" || key == "full_circuit" ? CatalogueOptions() : solver_only));
    ASSERT_FALSE(is_refused(section));
    expect_damage_is_refused_or_harmless(section, key);
    section.erase(key);
    // The formula stands in for the circuit with the hidden attributes.
    EXPECT_EQ(is_refused(section), key != "full_circuit") << key;
  }
  const Json old = parse_json(file_text(source_path("tests/golden/catalogue_sections.json")))[0];
  for (const std::string key : {"diagram", "full_diagram"})
    expect_damage_is_refused_or_harmless(old, key);
}

}  // namespace
}  // namespace conet::test
