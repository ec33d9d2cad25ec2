// The one place that keeps a customer's choices. Choosing only notes the change, and how to undo
// it; each answer hands the choices to the Session afresh.
//
// Invariant: `row` has exactly the values of `chosen`, which has each attribute at most once.
#include "conet/configuration.hpp"

#include <algorithm>
#include <cassert>

#include "base/fail.hpp"
#include "model/choice_reader.hpp"
#include "model/session.hpp"

namespace conet {

struct Configuration::State {
  /// How to take one change back: the attribute's earlier choice, and its place in the order.
  struct Step {
    Choice earlier;
    std::size_t position;
    /// The number that `earlier` stood for, if any.
    std::string number;
    /// It belongs to the same call as the step before it, as the items of a list do.
    bool continues = false;
  };

  explicit State(const Model& model) : session(model), row(model.schema().open_row()) {
    chosen.values.reserve(row.size());
    replaced_values.reserve(row.size());
    steps.reserve(row.size());
  }

  /// It must not know of wishes, which see a chosen number as it was given.
  const ChoiceReader& reader() {
    assert(lazy_reader || !session.has_wishes());
    if (!lazy_reader) lazy_reader.emplace(session);
    return *lazy_reader;
  }

  Step remove(AttributeId attribute) {
    if (attribute >= row.size()) fail("the attribute of a choice does not exist");
    Step step{.earlier = {attribute, row[attribute]}, .position = 0};
    if (row[attribute] == open_value) return step;
    const auto found = std::ranges::find(chosen.values, step.earlier);
    assert(found != chosen.values.end());
    step.position = static_cast<std::size_t>(found - chosen.values.begin());
    chosen.values.erase(found);
    row[attribute] = open_value;
    std::erase_if(chosen.numbers, [&](const auto& number) {
      if (number.first == step.earlier) step.number = number.second;
      return number.first == step.earlier;
    });
    return step;
  }

  Step add(Choice choice) {
    if (choice.attribute >= row.size() ||
        choice.value >= session.schema->domain_size(choice.attribute)) {
      fail("the attribute or the value of a choice does not exist");
    }
    Step step = remove(choice.attribute);
    chosen.values.push_back(choice);
    row[choice.attribute] = choice.value;
    return step;
  }

  /// Call it after each change of the choices.
  void spell_numbers() {
    if (chosen.numbers == spelt) return;
    spelt = chosen.numbers;
    session.schema = session.model.shared_schema();
    if (!spelt.empty()) {
      std::vector<Attribute> attributes = session.schema->attributes();
      for (const auto& [choice, text] : spelt)
        attributes[choice.attribute].values[choice.value] = text;
      session.schema = make_schema(std::move(attributes));
    }
  }

  /// Hidden choices count even where the caller's row has no room for them.
  template <typename Fill>
  bool write(RowSpan out, const Fill& fill) {
    if (out.size() != row.size() && out.size() != session.visible) {
      fail("the row is not over the model's attributes");
    }
    session.begin_answer();
    require_contexts(session, row);
    product = row;
    if (!fill(product)) return false;
    std::copy_n(product.begin(), out.size(), out.begin());
    return true;
  }

  Session session;
  std::optional<ChoiceReader> lazy_reader;
  Choices chosen;
  /// `chosen` by attribute.
  Row row;
  Row product = row;
  /// The numbers that the session's schema has.
  decltype(Choices::numbers) spelt;
  std::vector<Choice> replaced_values;
  std::vector<Step> steps;
};

Configuration::Configuration(const Model& model) : state_(std::make_unique<State>(model)) {}
Configuration::Configuration(Configuration&&) noexcept = default;
Configuration& Configuration::operator=(Configuration&&) noexcept = default;
Configuration::~Configuration() = default;

const Model& Configuration::model() const {
  return state_->session.model;
}

const Schema& Configuration::schema() const {
  return *state_->session.schema;
}

std::span<const Choice> Configuration::choices() const {
  return state_->chosen.values;
}

std::vector<AttributeId> Configuration::attributes_named(std::span<const std::string> names) const {
  const PublicView* view = state_->session.view();
  if (view == nullptr) return model().schema().require_all(names);
  std::vector<AttributeId> attributes = view->schema()->require_all(names);
  for (AttributeId& attribute : attributes) attribute = view->in_model(attribute);
  return attributes;
}

std::span<const std::string> Configuration::notes() const {
  return state_->chosen.notes;
}

void Configuration::choose(Choice choice) {
  state_->steps.push_back(state_->add(choice));
  state_->spell_numbers();
}

void Configuration::choose(std::string_view name, std::string_view value) {
  const NamedChoice named(name, value);
  Choices read = state_->reader().read({&named, 1}, state_->session.view());
  const std::size_t first = state_->steps.size();
  const auto record = [&](State::Step step) {
    step.continues = state_->steps.size() > first;
    state_->steps.push_back(std::move(step));
  };
  for (const Choice choice : read.values) record(state_->add(choice));
  if (read.values.empty()) {
    for (const AttributeId left_out : attributes_named({&named.first, 1})) {
      record(state_->remove(left_out));
    }
  }
  std::ranges::move(read.numbers, std::back_inserter(state_->chosen.numbers));
  state_->chosen.notes = std::move(read.notes);
  state_->spell_numbers();
}

void Configuration::retract(AttributeId attribute) {
  state_->steps.push_back(state_->remove(attribute));
  state_->spell_numbers();
}

bool Configuration::undo() {
  State& state = *state_;
  if (state.steps.empty()) return false;
  for (bool continues = true; continues; state.steps.pop_back()) {
    const State::Step& step = state.steps.back();
    continues = step.continues;
    state.remove(step.earlier.attribute);
    if (step.earlier.value == open_value) continue;
    std::vector<Choice>& values = state.chosen.values;
    values.insert(values.begin() + static_cast<std::ptrdiff_t>(step.position), step.earlier);
    state.row[step.earlier.attribute] = step.earlier.value;
    if (!step.number.empty()) state.chosen.numbers.emplace_back(step.earlier, step.number);
  }
  state.chosen.notes.clear();
  state.spell_numbers();
  return true;
}

void Configuration::set_choices(std::span<const Choice> choices) {
  State& state = *state_;
  // The caller may pass part of choices() itself, which a swap leaves in place.
  state.chosen.values.swap(state.replaced_values);
  state.chosen.values.clear();
  state.chosen.numbers.clear();
  state.chosen.notes.clear();
  state.steps.clear();
  std::ranges::fill(state.row, open_value);
  state.spell_numbers();
  for (const Choice choice : choices) state.add(choice);
}

void Configuration::set_question(const Question& question) {
  State& state = *state_;
  state.session.set_wishes({}, {});
  Choices read = state.reader().read(question.choices, state.session.view());
  state.session.locked = attributes_named(question.lock);
  set_choices(read.values);
  state.chosen.numbers = std::move(read.numbers);
  state.chosen.notes = std::move(read.notes);
  state.spell_numbers();
  state.session.set_wishes(question.where, question.on);
}

void Configuration::set_time_limit(double seconds, const Monitor& monitor) {
  state_->session.time_limit = seconds;
  state_->session.monitor = monitor;
}

void Configuration::hide_rules() {
  state_->session.quotes_rules = false;
}

void Configuration::disclose_only(const Disclosure& disclosure) {
  state_->session.disclose_only(disclosure);
}

Answer<Completion> Configuration::complete(const CompleteOptions& options) {
  state_->session.begin_answer();
  return conet::complete(state_->session, choices(), options);
}

Answer<Recommendations> Configuration::recommend(const RecommendOptions& options) {
  state_->session.begin_answer();
  return rank_values(state_->session, choices(), options);
}

std::optional<Conflict> Configuration::conflict() {
  state_->session.begin_answer();
  require_contexts(state_->session, state_->row);
  return find_conflict(state_->session, choices());
}

bool Configuration::complete_into(RowSpan row, Method method) {
  return state_->write(
      row, [&](RowSpan product) { return state_->session.predictor(method).complete(product); });
}

bool Configuration::likeliest_into(RowSpan row) {
  return state_->write(
      row, [&](RowSpan product) { return state_->session.predictor().fill_likeliest(product); });
}

}  // namespace conet
