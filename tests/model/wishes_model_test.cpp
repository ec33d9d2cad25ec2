// Plays seeded questions in JSON on small products with a context, a number, a list, prices and a
// discount, and checks every answer against enumeration. One Configuration answers all of a model's
// questions, so whatever one leaves behind shows in the next.
#include <functional>
#include <map>

#include "base/json.hpp"
#include "conet/catalogue.hpp"
#include "conet/configuration.hpp"
#include "conet/text.hpp"
#include "support/fixtures.hpp"
#include "support/sweep_oracle.hpp"

namespace conet::test {
namespace {

using Texts = std::map<std::string, std::string>;
using Wishes = std::vector<std::string>;

const std::vector<Attribute> learnt{
    {.name = "market", .values = {"DE", "NO"}, .role = Role::context},
    {.name = "width", .values = {"400", "500", "600"}, .kind = AttributeKind::number},
    {.name = "front", .values = {"oak", "pine", "glass"}},
    {.name = "top", .values = {"stone", "wood"}},
    {.name = "extras/light",
     .values = {"no", "yes"},
     .kind = AttributeKind::item,
     .list = "extras"},
    {.name = "extras/lock",
     .values = {"no", "yes"},
     .kind = AttributeKind::item,
     .list = "extras"}};

bool has_all(const Texts& product, const Texts& choices) {
  return std::ranges::includes(product, choices);
}

class RandomShop {
 public:
  explicit RandomShop(std::uint64_t seed) : random_(seed) {
    std::vector<Attribute> offered = learnt;
    offered[1].values = {"400", "450", "500", "550", "600"};
    schema_ = make_schema(offered);
    const Model model = constrain(learn());
    configuration_.emplace(model);
    reloaded_ = Model::parse(model.to_json());
  }

  void ask() {
    make_question();
    check_completion();
    question_.erase("cheapest");
    check_recommendation();
  }

  int conflicts = 0;

 private:
  struct Priced {
    Texts values;
    int price;
  };

  NamedChoice any_choice() {
    const Attribute& attribute = schema_->attributes()[random_.below(schema_->size())];
    return {attribute.name, attribute.values[random_.below(attribute.values.size())]};
  }

  static std::string as_rule(const NamedChoice& choice) {
    return '"' + choice.first + "\" = " + choice.second;
  }

  Model learn() {
    Table history(make_schema(learnt));
    for (int order = 0; order < 80; ++order)
      history.append(random_row(random_, *history.schema, 0));
    history = merge_rows(history);
    return random_.chance(0.7) ? Model::learn(history) : Model(learn_net(history));
  }

  Model constrain(const Model& model) {
    std::map<NamedChoice, int> prices;
    std::string options = "attribute,value,price\n,,1000\n";
    for (const Attribute& attribute : std::span(schema_->attributes()).subspan(1)) {
      for (const std::string& value : attribute.values) {
        const int price = prices[{attribute.name, value}] = 10 * static_cast<int>(random_.below(9));
        options += attribute.name + "," + value + "," + std::to_string(price) + "\n";
      }
    }
    std::string rules = "width: 400..600 step 50\nprice -35 when front = oak and top = wood\n";
    std::vector<std::array<NamedChoice, 2>> forbidden;
    while (forbidden.size() < 4) {
      const auto& pair = forbidden.emplace_back(std::array{any_choice(), any_choice()});
      rules += "not (" + as_rule(pair[0]) + " and " + as_rule(pair[1]) + ")\n";
    }
    for (const Row& row : oracle::extensions(*schema_, schema_->open_row())) {
      Priced product{.price = 1000};
      for (const auto [attribute, value] : choices_of(row)) {
        product.values[schema_->name(attribute)] = schema_->text(attribute, value);
        product.price += prices[{schema_->name(attribute), schema_->text(attribute, value)}];
      }
      if (has_all(product.values, {{"front", "oak"}, {"top", "wood"}})) product.price -= 35;
      const auto breaks = [&](const auto& pair) {
        return has_all(product.values, {pair[0]}) && has_all(product.values, {pair[1]});
      };
      if (std::ranges::none_of(forbidden, breaks)) products_.push_back(product);
    }
    CatalogueFiles files;
    MemorySource rules_file(rules, "rules.txt");
    MemorySource options_file(options, "options.csv");
    files.add(rules_file);
    files.set_options(options_file);
    CatalogueOptions how;
    if (random_.chance(0.3)) how.memory_bytes = 0;
    return model.with_catalogue(files.compile(model.shared_schema(), how));
  }

  void wish(double chance, const std::string& text, std::function<bool(const Priced&)> holds) {
    if (!random_.chance(chance)) return;
    wishes_.push_back(text);
    meanings_[text] = std::move(holds);
  }

  void make_question() {
    choices_.clear();
    wishes_.clear();
    question_ = {{"choices", Json::object()}, {"why", true}, {"cheapest", random_.chance(0.3)}};
    for (auto left = random_.below(5); left-- > 0;) {
      const NamedChoice choice = any_choice();
      if (choices_.insert(choice).second) question_["choices"][choice.first] = choice.second;
    }
    locked_ = any_choice().first;
    question_["lock"] = Json::array({locked_});
    const NamedChoice unwanted = any_choice();
    wish(0.4, "not " + as_rule(unwanted),
         [=](const Priced& product) { return !has_all(product.values, {unwanted}); });
    wish(0.3, "width > 470",
         [](const Priced& product) { return std::stoi(product.values.at("width")) > 470; });
    const int budget = 1050 + static_cast<int>(random_.below(200));
    wish(0.6, "price <= " + std::to_string(budget),
         [=](const Priced& product) { return product.price <= budget; });
    question_["where"] = join(wishes_, " and ");
  }

  [[nodiscard]] std::optional<int> lowest(const Texts& choices, const Wishes& wishes) const {
    std::optional<int> found;
    for (const Priced& product : products_) {
      const auto is_met = [&](const std::string& text) { return meanings_.at(text)(product); };
      if (!has_all(product.values, choices) || !std::ranges::all_of(wishes, is_met)) continue;
      found = std::min(product.price, found.value_or(product.price));
    }
    return found;
  }

  static Wishes without(Wishes wishes, const Wishes& dropped) {
    std::erase_if(wishes,
                  [&](const std::string& text) { return std::ranges::count(dropped, text) > 0; });
    return wishes;
  }

  static Wishes without_budget(Wishes wishes) {
    std::erase_if(wishes, [](const std::string& text) { return text.starts_with("price"); });
    return wishes;
  }

  void check_minimal(const Texts& choices, const Wishes& wishes, const Texts& given) const {
    const auto fits = [&](Texts some, const Wishes& wished) {
      some.insert(given.begin(), given.end());
      return lowest(some, wished).has_value();
    };
    EXPECT_FALSE(fits(choices, wishes));
    for (const std::string& text : wishes) EXPECT_TRUE(fits(choices, without(wishes, {text})));
    for (const auto& [name, value] : choices) {
      Texts fewer = choices;
      fewer.erase(name);
      EXPECT_TRUE(fits(fewer, wishes));
    }
  }

  void check_conflict(const Json& answer) {
    ++conflicts;
    const auto choices = answer.at("conflict").get<Texts>();
    const Wishes wishes = answer.value("wishes", Wishes());
    EXPECT_TRUE(has_all(choices_, choices));
    check_minimal(choices, wishes, {});
    if (wishes != without_budget(wishes)) {
      EXPECT_EQ(answer.at("lowest_price"), lowest(choices, without_budget(wishes)).value_or(0));
    }
    for (const Json& repair : answer.at("repairs")) {
      Texts repaired = choices_;
      for (const auto& [name, value] : repair.at("drop").items()) {
        EXPECT_TRUE(name != locked_ && name != "market");
        repaired[name] = repair.at("instead").at(name);
      }
      EXPECT_TRUE(lowest(repaired, without(wishes_, repair.value("drop_wishes", Wishes()))));
    }
  }

  /// Null after a conflict, which must be a true one.
  Json answer(Query query) {
    const std::string asked = dump_json(question_);
    const Reply reply = configuration_->ask(query, asked);
    if (random_.chance(0.1)) {
      const Reply afresh = Configuration(*reloaded_).ask(query, asked);
      EXPECT_EQ(afresh.json, reply.json);
    }
    EXPECT_EQ(reply.outcome, lowest(choices_, wishes_) ? Outcome::answered : Outcome::conflict);
    if (reply.outcome == Outcome::answered) return parse_json(reply.json);
    check_conflict(parse_json(reply.json));
    return {};
  }

  void check_completion() {
    SCOPED_TRACE(dump_json(question_));
    const Json json = answer(Query::complete);
    if (json.is_null()) return;
    const auto product = json.at("completion").get<Texts>();
    EXPECT_TRUE(has_all(product, choices_));
    EXPECT_EQ(product.size(), learnt.size() - (choices_.contains("market") ? 0 : 1));
    EXPECT_EQ(json.at("price"), lowest(product, wishes_).value_or(0));
    EXPECT_TRUE(question_["cheapest"] == false ||
                json.at("price") == lowest(choices_, wishes_).value_or(0));
  }

  void check_recommendation() {
    question_["chosen"] = true;
    SCOPED_TRACE(dump_json(question_));
    const Json json = answer(Query::recommend);
    if (json.is_null()) return;
    EXPECT_EQ(json.at("recommendations").size(), learnt.size() - 1);
    for (const auto& [name, values] : json.at("recommendations").items()) {
      double total = 0;
      for (const Json& ranked : values) {
        Texts with = choices_;
        with[name] = ranked.at("value");
        total += ranked.at("probability").get<double>();
        EXPECT_EQ(ranked.at("allowed"), lowest(with, wishes_).has_value());
        EXPECT_EQ(ranked.value("lowest_price", 0),
                  lowest(with, without_budget(wishes_)).value_or(0));
        if (ranked.at("allowed") == true) continue;
        check_minimal(ranked.at("ruled_out_by").get<Texts>(), ranked.value("wishes", Wishes()),
                      {{name, with[name]}});
      }
      EXPECT_NEAR(total, 1, 1e-5);
    }
  }

  Random random_;
  SchemaPtr schema_;
  std::vector<Priced> products_;
  std::optional<Configuration> configuration_;
  std::optional<Model> reloaded_;

  Json question_;
  Texts choices_;
  Wishes wishes_;
  std::string locked_;
  std::map<std::string, std::function<bool(const Priced&)>> meanings_;
};

TEST(ModelBased, WishesAndPricesAgreeWithEnumeration) {
  int conflicts = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    RandomShop shop(seed);
    for (int round = 0; round < 20; ++round) {
      shop.ask();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", round " << round;
    }
    conflicts += shop.conflicts;
  }
  EXPECT_GT(conflicts, 50);
  EXPECT_LT(conflicts, 400);
}

}  // namespace
}  // namespace conet::test
