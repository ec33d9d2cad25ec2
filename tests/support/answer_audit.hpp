// Random queries to a model with an XCSP catalogue, each answer judged by XcspOracle.
#pragma once

#include "base/random.hpp"
#include "conet/configuration.hpp"
#include "xcsp_oracle.hpp"

namespace conet::test {

class AnswerAudit {
 public:
  /// How many of each were judged, and how many in all were wrong.
  struct Tally {
    int queries = 0;
    int products = 0;
    int conflicts = 0;
    int repairs = 0;
    int values = 0;
    int wrong = 0;
  };

  AnswerAudit(const Model& model, const std::string& xcsp_path)
      : configuration_(model), schema_(model.visible_schema()), oracle_(xcsp_path) {}

  Tally run(int queries) {
    for (; tally_.queries < queries; ++tally_.queries) {
      const Choices choices = random_choices();
      configuration_.set_choices(choices);
      for (const Method method : {Method::sweep, Method::best}) {
        const Answer<Completion> answer = configuration_.complete({.method = method});
        if (const auto* completion = std::get_if<Completion>(&answer)) {
          judge_product(completion->products.at(0).row, choices);
        } else if (method == Method::sweep) {
          judge_conflict(std::get<Conflict>(answer), choices);
        } else {
          expect(!allows(choices));
        }
      }
      if (!configuration_.conflict()) judge_one_value(choices);
    }
    return tally_;
  }

 private:
  using Choices = std::vector<Choice>;

  /// Choices that are all random nearly always conflict, so most come from the last product. Those
  /// that do not move the next product elsewhere.
  Choices random_choices() {
    const double share = random_.unit() * random_.unit();
    const double stray_share = 1.5 / static_cast<double>(schema_->size());
    Choices choices;
    for (const AttributeId attribute : schema_->ids()) {
      if (random_.chance(stray_share)) {
        choices.push_back(
            {attribute, static_cast<ValueId>(random_.below(schema_->domain_size(attribute)))});
      } else if (!last_product_.empty() && random_.chance(share)) {
        choices.push_back({attribute, last_product_[attribute]});
      }
    }
    random_.shuffle(choices);
    return choices;
  }

  [[nodiscard]] bool allows(const Choices& choices, const Choices& dropped = {}) const {
    std::map<std::string, std::string> named;
    for (const auto [attribute, value] : choices)
      named[schema_->name(attribute)] = schema_->text(attribute, value);
    for (const Choice choice : dropped) named.erase(schema_->name(choice.attribute));
    return oracle_.allows(named);
  }

  void expect(bool is_right) { tally_.wrong += is_right ? 0 : 1; }

  void judge_product(const Row& row, const Choices& choices) {
    ++tally_.products;
    Choices product;
    for (const AttributeId attribute : schema_->ids()) {
      if (row[attribute] != open_value) product.push_back({attribute, row[attribute]});
    }
    const auto is_kept = [&](Choice choice) { return row[choice.attribute] == choice.value; };
    expect(product.size() == schema_->size() && std::ranges::all_of(choices, is_kept) &&
           allows(product));
    last_product_ = row;
  }

  void judge_conflict(const Conflict& conflict, const Choices& choices) {
    ++tally_.conflicts;
    const auto is_needed = [&](Choice choice) {
      return std::ranges::count(choices, choice) == 1 && allows(conflict.choices, {choice});
    };
    expect(!allows(conflict.choices) && std::ranges::all_of(conflict.choices, is_needed));
    if (conflict.repairs.empty()) return expect(!allows({choices.back()}));
    ++tally_.repairs;
    const Choices& dropped = conflict.repairs[0].dropped;
    expect(std::ranges::count(dropped, choices.back()) == 0 && allows(choices, dropped));
  }

  void judge_one_value(Choices choices) {
    const auto attribute = static_cast<AttributeId>(random_.below(schema_->size()));
    const auto answer = configuration_.recommend({.attributes = {attribute}, .chosen = true});
    const auto& values = std::get<Recommendations>(answer).attributes.at(0).values;
    const RankedValue& ranked = values[random_.below(values.size())];
    choices.push_back({attribute, ranked.value});
    ++tally_.values;
    expect(ranked.allowed == allows(choices) && (ranked.allowed || ranked.probability == 0));
  }

  Configuration configuration_;
  SchemaPtr schema_;
  XcspOracle oracle_;
  Random random_{1};
  Row last_product_;
  Tally tally_;
};

}  // namespace conet::test
