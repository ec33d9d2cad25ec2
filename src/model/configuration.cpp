#include "conet/configuration.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "model/engine.hpp"

namespace conet {

struct Configuration::State {
  /// How to take one step back: the attribute's earlier choice, and its place in the order.
  struct Step {
    Choice earlier;
    std::size_t position;
  };

  explicit State(const Model& model) : engine(model), row(model.schema().open_row()) {
    choices.reserve(row.size());
    replaced_choices.reserve(row.size());
    steps.reserve(row.size());
  }

  Step remove(AttributeId attribute) {
    if (attribute >= row.size()) fail("the attribute of a choice does not exist");
    Step step{{attribute, row[attribute]}, 0};
    if (row[attribute] == open_value) return step;
    const auto found = std::find(choices.begin(), choices.end(), step.earlier);
    step.position = static_cast<std::size_t>(found - choices.begin());
    choices.erase(found);
    row[attribute] = open_value;
    return step;
  }

  Step add(Choice choice) {
    if (choice.attribute >= row.size() ||
        choice.value >= engine.schema.domain_size(choice.attribute)) {
      fail("the attribute or the value of a choice does not exist");
    }
    const Step step = remove(choice.attribute);
    choices.push_back(choice);
    row[choice.attribute] = choice.value;
    return step;
  }

  /// Hidden choices count even where the caller's row has no room for them.
  template <typename Fill>
  bool write(RowSpan out, const Fill& fill) {
    if (out.size() != row.size() && out.size() != engine.visible) {
      fail("the row is not over the model's attributes");
    }
    product = row;
    if (!fill(product)) return false;
    std::copy_n(product.begin(), out.size(), out.begin());
    return true;
  }

  Engine engine;
  Row row;
  Row product = row;
  std::vector<Choice> choices;
  std::vector<Choice> replaced_choices;
  std::vector<Step> steps;
};

Configuration::Configuration(const Model& model) : state_(std::make_unique<State>(model)) {}
Configuration::Configuration(Configuration&&) noexcept = default;
Configuration& Configuration::operator=(Configuration&&) noexcept = default;
Configuration::~Configuration() = default;

const Model& Configuration::model() const {
  return state_->engine.model;
}

std::span<const Choice> Configuration::choices() const {
  return state_->choices;
}

void Configuration::choose(Choice choice) {
  state_->steps.push_back(state_->add(choice));
}

void Configuration::choose(std::string_view name, std::string_view value) {
  const AttributeId attribute = model().schema().require(name);
  choose({attribute, model().schema().require(attribute, value)});
}

void Configuration::retract(AttributeId attribute) {
  state_->steps.push_back(state_->remove(attribute));
}

bool Configuration::undo() {
  if (state_->steps.empty()) return false;
  const auto [earlier, position] = state_->steps.back();
  state_->steps.pop_back();
  state_->remove(earlier.attribute);
  if (earlier.value != open_value) {
    state_->choices.insert(state_->choices.begin() + static_cast<std::ptrdiff_t>(position),
                           earlier);
    state_->row[earlier.attribute] = earlier.value;
  }
  return true;
}

void Configuration::set_choices(std::span<const Choice> choices) {
  // The caller may pass part of choices() itself, which a swap leaves in place.
  state_->choices.swap(state_->replaced_choices);
  state_->choices.clear();
  state_->steps.clear();
  std::fill(state_->row.begin(), state_->row.end(), open_value);
  for (const Choice choice : choices) state_->add(choice);
}

Answer<Completion> Configuration::complete(const CompleteOptions& options) {
  return conet::complete(state_->engine, choices(), options);
}

Answer<Recommendations> Configuration::recommend(const RecommendOptions& options) {
  return rank_values(state_->engine, choices(), options);
}

std::optional<Conflict> Configuration::conflict() {
  return find_conflict(state_->engine, choices());
}

bool Configuration::complete_into(RowSpan row, Method method) {
  return state_->write(row, [&](RowSpan product) {
    return state_->engine.complete(product, model().resolve(method));
  });
}

bool Configuration::likeliest_into(RowSpan row) {
  return state_->write(row,
                       [&](RowSpan product) { return state_->engine.fill_likeliest(product); });
}

}  // namespace conet
