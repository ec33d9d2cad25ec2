// Times whole clicks on a model of a feature model, and answers questions for a solver to judge.
//
//   bench_catalogue_clicks MODEL TASK.json
//
// The task has the features' `names`, and `clicks` and `questions` as lists of DIMACS literals.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>

#include "base/json.hpp"
#include "base/random.hpp"
#include "catalogue/catalogue_data.hpp"
#include "conet/configuration.hpp"
#include "conet/feasibility.hpp"
#include "timing.hpp"

namespace {

using namespace conet;
using Literals = std::vector<int>;

class Features {
 public:
  Features(const Schema& schema, const std::vector<std::string>& names)
      : schema_(schema), numbers_(schema.size()) {
    for (const std::string& name : names) {
      attributes_.push_back(schema.require(name));
      numbers_[attributes_.back()] = static_cast<int>(attributes_.size());
    }
  }

  [[nodiscard]] std::vector<Choice> choices(const Literals& literals) const {
    std::vector<Choice> made;
    for (const int literal : literals) {
      const AttributeId attribute = attributes_.at(std::abs(literal) - 1);
      made.push_back({attribute, schema_.require(attribute, literal > 0 ? "yes" : "no")});
    }
    return made;
  }
  [[nodiscard]] int literal(AttributeId attribute, ValueId value) const {
    return schema_.text(attribute, value) == "yes" ? numbers_[attribute] : -numbers_[attribute];
  }
  [[nodiscard]] Literals literals(const std::vector<Choice>& choices) const {
    Literals result;
    for (const auto [attribute, value] : choices) result.push_back(literal(attribute, value));
    return result;
  }

 private:
  const Schema& schema_;
  std::vector<AttributeId> attributes_;
  std::vector<int> numbers_;
};

/// CPU time, after a pass that builds the working memory.
template <typename Work>
double milliseconds_each(const std::vector<Literals>& clicks, const Work& work) {
  work(clicks.back());
  const std::clock_t start = std::clock();
  std::ranges::for_each(clicks, work);
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC /
         static_cast<double>(clicks.size());
}

Json answer(Configuration& configuration, const Features& features, Random& random) {
  const Answer<Completion> completion = configuration.complete();
  if (const auto* conflict = std::get_if<Conflict>(&completion)) {
    Json repairs = Json::array();
    for (const Repair& repair : conflict->repairs)
      repairs.push_back(features.literals(repair.dropped));
    return {{"conflict", features.literals(conflict->choices)}, {"repairs", repairs}};
  }
  const Row& row = std::get<Completion>(completion).products.at(0).row;
  Literals selected;
  for (const AttributeId attribute : configuration.model().visible_schema()->ids()) {
    if (const int literal = features.literal(attribute, row[attribute]); literal > 0)
      selected.push_back(literal);
  }
  Literals allowed;
  Literals ruled_out;
  const Answer<Recommendations> recommendations = configuration.recommend();
  for (const Recommendation& ranked : std::get<Recommendations>(recommendations).attributes) {
    for (const RankedValue& value : ranked.values)
      (value.allowed ? allowed : ruled_out)
          .push_back(features.literal(ranked.attribute, value.value));
  }
  for (Literals* values : {&allowed, &ruled_out}) {
    constexpr std::size_t judged = 4;
    random.shuffle(*values);
    values->resize(std::min(values->size(), judged));
  }
  return {{"selected", selected}, {"allowed", allowed}, {"ruled_out", ruled_out}};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const Model model = Model::load(arguments[1]);
  const Json task = Json::parse(std::ifstream(arguments[2]));
  const Features features(model.schema(), task.at("names").get<std::vector<std::string>>());
  const auto clicks = task.at("clicks").get<std::vector<Literals>>();
  Configuration configuration(model);
  Feasibility feasibility(*model.catalogue());

  Json result;
  result["click_ms"] = milliseconds_each(clicks, [&](const Literals& click) {
    configuration.set_choices(features.choices(click));
    bench::keep(configuration.recommend());
    bench::keep(configuration.complete());
  });
  result["links"] = CatalogueData::of(*model.catalogue()).relaxed_circuit().links();
  result["valid_ms"] = milliseconds_each(clicks, [&](const Literals& click) {
    Row row = model.schema().open_row();
    for (const auto [attribute, value] : features.choices(click)) row[attribute] = value;
    bench::keep(feasibility.valid_values(row));
  });
  Random random(1);
  result["answers"] = Json::array();
  for (const Json& question : task.at("questions")) {
    configuration.set_choices(features.choices(question.get<Literals>()));
    result["answers"].push_back(answer(configuration, features, random));
  }
  fmt::print("{}\n", dump_json(result));
}
