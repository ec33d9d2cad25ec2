// Plays seeded sequences of calls on small products, and checks every answer against brute force.
#include "circuit/thresholds.hpp"
#include "codec/tables.hpp"
#include "conet/archive.hpp"
#include "conet/batch.hpp"
#include "conet/configuration.hpp"
#include "conet/plan.hpp"
#include "support/fixtures.hpp"
#include "support/sweep_oracle.hpp"

namespace conet::test {
namespace {

using Choices = std::vector<Choice>;

class Player {
 public:
  /// `reached` gets the parts of the model files that were played with.
  Player(std::uint64_t seed, bool is_large, std::set<std::string>& reached)
      : random_(seed), is_large_(is_large), reached_(reached) {
    learn();
  }

  void step() {
    constexpr std::array moves{
        &Player::choose,   &Player::choose,    &Player::choose,   &Player::retract,
        &Player::undo,     &Player::complete,  &Player::complete, &Player::recommend,
        &Player::sweep,    &Player::constrain, &Player::reload,   &Player::batch,
        &Player::distinct, &Player::sample,    &Player::nearest,  &Player::forecast};
    random_.chance(0.01) ? learn() : (this->*moves[random_.below(moves.size())])();
    ASSERT_THAT(configuration_->choices(), ::testing::ElementsAreArray(choices()));
  }

 private:
  [[nodiscard]] const Schema& schema() const { return model_->schema(); }
  [[nodiscard]] const Choices& choices() const { return past_.back(); }

  [[nodiscard]] Row as_row(const Choices& choices) const {
    Row row = schema().open_row();
    for (const auto [attribute, value] : choices) row[attribute] = value;
    return row;
  }

  [[nodiscard]] std::vector<Row> buildable(const Row& partial) const {
    std::vector<Row> rows = oracle::extensions(schema(), partial);
    std::erase_if(rows,
                  [&](const Row& row) { return oracle::first_match(forbidden_, row) != nullptr; });
    return rows;
  }

  Choice any_choice() {
    const auto attribute = static_cast<AttributeId>(random_.below(schema().size()));
    return {attribute, static_cast<ValueId>(random_.below(schema().domain_size(attribute)))};
  }

  void use(const Model& model, Choices kept) {
    model_ = model;
    configuration_.emplace(model);
    configuration_->set_choices(kept);
    past_ = {std::move(kept)};
    const std::string text = model.to_json();
    for (const std::string key : {"factor_smoothing", "circuit", "relaxed_circuit"}) {
      if (text.find('"' + key + '"') != std::string::npos) reached_.insert(key);
    }
  }

  std::string through_an_archive(const std::string& bytes) {
    std::string restored = test::unpacked(test::packed(bytes));
    EXPECT_EQ(restored, bytes);
    return restored;
  }

  void learn() {
    const CoNet planted = random_co_net(random_, is_large_ ? 7 : 3 + random_.below(2), 3, true);
    // A large history has groups of like orders, which only kinds of customer can tell.
    std::vector<Row> groups(is_large_ ? 12 : 0);
    for (Row& group : groups) group = random_row(random_, planted.schema(), 0);
    std::string csv;
    for (const Attribute& attribute : planted.schema().attributes()) csv += attribute.name + ",";
    for (auto left = is_large_ ? 800 : 20 + random_.below(60); left-- > 0;) {
      Row row = random_row(random_, planted.schema(), 0.7);
      const Row base =
          is_large_ ? groups[random_.below(groups.size())] : oracle::sweep(planted, row);
      for (const AttributeId id : planted.schema().ids())
        row[id] = row[id] == open_value ? base[id] : row[id];
      csv += '\n';
      for (const AttributeId id : planted.schema().ids())
        csv += planted.schema().text(id, row[id]) + ",";
    }
    forbidden_.clear();
    const Table history = history_from_text(through_an_archive(csv)).table;
    const LearnOptions options{.seed = random_.next()};
    use(is_large_ || random_.chance(0.7) ? Model::learn(history, options)
                                         : Model(learn_net(history, options)),
        {});
  }

  void constrain() {
    forbidden_.clear();
    std::string text;
    for (auto left = 1 + random_.below(5); left-- > 0;) {
      When when;
      std::string line;
      for (int part = 0; part < 2; ++part) {
        const auto [attribute, value] = any_choice();
        when.push_back({attribute, {value}});
        line += (part > 0 ? " and " : "") + schema().name(attribute) + " = " +
                schema().text(attribute, value);
      }
      forbidden_.push_back({when, open_value, {}});
      text += "not (" + line + ")\n";
    }
    MemorySource source(text);
    const std::array<Source*, 1> files{&source};
    CatalogueOptions options;
    if (random_.chance(0.3)) options.memory_bytes = 0;
    use(model_->with_catalogue(Catalogue::compile(model_->net().shared_schema(), files, options)),
        choices());
  }

  void reload() {
    const std::string text = model_->to_json();
    Row before = schema().open_row();
    Row after = before;
    const bool completed = configuration_->complete_into(before);
    MemorySource source(text);
    use(Model::read(source), choices());
    EXPECT_EQ(model_->to_json(), text);
    ASSERT_EQ(configuration_->complete_into(after), completed);
    EXPECT_TRUE(!completed || before == after);
  }

  void remember_without(AttributeId attribute) {
    past_.push_back(choices());
    std::erase_if(past_.back(), [&](Choice choice) { return choice.attribute == attribute; });
  }

  void choose() {
    const Choice choice = any_choice();
    configuration_->choose(choice);
    remember_without(choice.attribute);
    past_.back().push_back(choice);
  }

  void retract() {
    const AttributeId attribute = any_choice().attribute;
    configuration_->retract(attribute);
    remember_without(attribute);
  }

  void undo() {
    EXPECT_EQ(configuration_->undo(), past_.size() > 1);
    if (past_.size() > 1) past_.pop_back();
  }

  void check(const Conflict& conflict) {
    EXPECT_THAT(conflict.choices, ::testing::IsSubsetOf(choices()));
    EXPECT_TRUE(buildable(as_row(conflict.choices)).empty());
    for (const Choice choice : conflict.choices) {
      Row fewer = as_row(conflict.choices);
      fewer[choice.attribute] = open_value;
      EXPECT_FALSE(buildable(fewer).empty());
    }
    EXPECT_EQ(conflict.repairs.empty(),
              choices().empty() || buildable(as_row({choices().back()})).empty());
    for (const Repair& repair : conflict.repairs) {
      Row repaired = as_row(choices());
      ASSERT_EQ(repair.replacements.size(), repair.dropped.size());
      for (const auto [attribute, value] : repair.replacements) repaired[attribute] = value;
      EXPECT_EQ(repaired[choices().back().attribute], choices().back().value);
      EXPECT_FALSE(buildable(repaired).empty());
    }
  }

  /// Null after a conflict, which must be a true one.
  template <typename Result>
  const Result* checked(const Answer<Result>& answer) {
    EXPECT_EQ(std::holds_alternative<Result>(answer), !buildable(as_row(choices())).empty());
    if (const auto* conflict = std::get_if<Conflict>(&answer)) check(*conflict);
    return std::get_if<Result>(&answer);
  }

  void complete() {
    const std::size_t top = model_->recommender() != nullptr ? 1 + random_.below(4) : 1;
    const auto answer = configuration_->complete({.top = top, .why = true});
    const Completion* completion = checked(answer);
    if (completion == nullptr) return;
    const std::vector<Row> allowed = buildable(as_row(choices()));
    std::vector<Row> given;
    given.reserve(top);
    for (const Product& product : completion->products) given.push_back(product.row);
    EXPECT_THAT(given, ::testing::IsSubsetOf(allowed));
    EXPECT_EQ(given.size(), std::min(top, allowed.size()));
    EXPECT_EQ(completion->reasons.size(), schema().size());
    Row first = schema().open_row();
    ASSERT_TRUE(configuration_->complete_into(first));
    EXPECT_EQ(first, given.front());
  }

  void sweep() {
    const auto answer = configuration_->complete({.method = Method::sweep, .why = true});
    const Completion* completion = checked(answer);
    if (completion == nullptr) return;
    const Row& product = completion->products.front().row;
    EXPECT_THAT(buildable(as_row(choices())), ::testing::Contains(product));
    const Row optimum = oracle::sweep(model_->net(), as_row(choices()));
    EXPECT_TRUE(buildable(optimum).empty() || product == optimum);
  }

  void recommend() {
    const auto answer = configuration_->recommend({.chosen = true, .why = true});
    const Recommendations* result = checked(answer);
    if (result == nullptr) return;
    Row likeliest = schema().open_row();
    ASSERT_TRUE(configuration_->likeliest_into(likeliest));
    for (const Recommendation& entry : result->attributes) {
      Row row = as_row(choices());
      EXPECT_TRUE(row[entry.attribute] != open_value ||
                  likeliest[entry.attribute] == entry.values.front().value);
      double total = 0;
      for (const RankedValue& ranked : entry.values) {
        row[entry.attribute] = ranked.value;
        EXPECT_EQ(ranked.allowed, !buildable(row).empty());
        EXPECT_TRUE(ranked.allowed || (ranked.probability == 0 && ranked.ruled_out_by));
        total += ranked.probability;
      }
      EXPECT_NEAR(total, 1, 1e-5);
    }
  }

  void batch() {
    Table rows(model_->shared_schema());
    for (int count = 0; count < 5; ++count) rows.append(random_row(random_, schema(), 0.5));
    const Table queries = rows;
    const std::vector<std::size_t> failed = run_batch(*model_, rows);
    Configuration single(*model_);
    for (std::size_t index = 0; index < rows.rows(); ++index) {
      single.set_choices({});
      for (const AttributeId id : schema().ids()) {
        if (queries.columns[id][index] != open_value)
          single.choose({id, queries.columns[id][index]});
      }
      Row expected = schema().open_row();
      const bool completes = single.complete_into(expected);
      EXPECT_EQ(rows.row(index), completes ? expected : queries.row(index));
      EXPECT_EQ(std::count(failed.begin(), failed.end(), index), completes ? 0 : 1);
    }
  }

  static std::size_t differences(const Row& wanted, const Row& product) {
    std::size_t count = 0;
    for (const AttributeId id : IdRange<AttributeId>(wanted.size()))
      count += wanted[id] != open_value && wanted[id] != product[id] ? 1 : 0;
    return count;
  }

  void distinct() {
    if (model_->recommender() == nullptr) return;
    const auto answer = configuration_->complete({.top = 3, .distinct = 2});
    const Completion* completion = checked(answer);
    if (completion == nullptr) return;
    std::vector<Row> left = buildable(as_row(choices()));
    for (const Product& product : completion->products) {
      EXPECT_THAT(left, ::testing::Contains(product.row));
      std::erase_if(left, [&](const Row& row) { return differences(row, product.row) < 2; });
    }
    EXPECT_TRUE(completion->products.size() == 3 || left.empty());
  }

  [[nodiscard]] Planner planner() const {
    Question question;
    for (const auto [attribute, value] : choices())
      question.choices.push_back({schema().name(attribute), schema().text(attribute, value)});
    return {*model_, question};
  }

  void sample() {
    if (model_->recommender() == nullptr) return;
    StringSink csv;
    const auto answer = planner().sample({.orders = 20, .seed = random_.next()}, csv);
    if (checked(answer) == nullptr) return;
    MemorySource source(csv.text);
    const Table orders = read_observations(source, model_->shared_schema()).table;
    const std::vector<Row> allowed = buildable(as_row(choices()));
    EXPECT_EQ(orders.orders(), 20);
    for (std::size_t index = 0; index < orders.rows(); ++index)
      EXPECT_THAT(allowed, ::testing::Contains(orders.row(index)));
  }

  void nearest() {
    const std::vector<Row> all = buildable(schema().open_row());
    if (model_->recommender() == nullptr || all.empty()) return;
    std::vector<std::size_t> least;
    least.reserve(all.size());
    for (const Row& row : all) least.push_back(differences(as_row(choices()), row));
    std::ranges::sort(least);
    least.resize(std::min<std::size_t>(least.size(), 2));
    std::vector<std::size_t> found;
    const auto answer = planner().nearest({.top = 2});
    for (const NearProduct& near : std::get<Nearest>(answer).products) {
      EXPECT_THAT(all, ::testing::Contains(near.product.row));
      EXPECT_EQ(near.changes.size(), differences(as_row(choices()), near.product.row));
      found.push_back(near.changes.size());
    }
    EXPECT_EQ(found, least);
  }

  void forecast() {
    if (model_->recommender() == nullptr) return;
    const auto answer = planner().forecast();
    const Forecast* result = checked(answer);
    if (result == nullptr) return;
    const std::vector<Row> allowed = buildable(as_row(choices()));
    for (const AttributeId id : schema().ids()) {
      double total = 0;
      for (const ValueId value : schema().value_ids(id)) {
        const double rate = result->present.take_rates[id][value].value;
        EXPECT_EQ(rate > 0,
                  std::ranges::any_of(allowed, [&](const Row& row) { return row[id] == value; }));
        total += rate;
      }
      EXPECT_NEAR(total, 1, 1e-5);
    }
  }

  Random random_;
  bool is_large_;
  std::set<std::string>& reached_;
  std::optional<Model> model_;
  std::optional<Configuration> configuration_;
  /// The catalogue, as the combinations that it forbids.
  std::vector<Rule> forbidden_;
  /// The choices after each step that can be undone.
  std::vector<Choices> past_;
};

std::set<std::string> play(std::uint64_t seeds, bool is_large) {
  std::set<std::string> reached;
  for (std::uint64_t seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
    Player player(seed, is_large, reached);
    for (int step = 0; step < 100 && !::testing::Test::HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", step " << step);
      player.step();
    }
  }
  return reached;
}

TEST(ModelBased, RandomSequencesAgreeWithTheOracle) {
  EXPECT_THAT(play(40, false), ::testing::IsSupersetOf({"circuit", "relaxed_circuit"}));
}

TEST(ModelBased, SoDoThoseOnNetsThatLoseTestsAndGainKinds) {
  const ThresholdScope scope;
  thresholds().most_links = 60;
  EXPECT_THAT(play(5, true),
              ::testing::IsSupersetOf({"factor_smoothing", "circuit", "relaxed_circuit"}));
}

}  // namespace
}  // namespace conet::test
