#include <algorithm>
#include <numbers>

#include "base/fail.hpp"
#include "conet/recommender.hpp"
#include "recommend/influences.hpp"
#include "recommend/top_products.hpp"

namespace conet {

struct Advisor::State {
  State(Recommender learnt, const Catalogue* catalogue)
      : recommender(std::move(learnt)),
        values(recommender.parts(), catalogue),
        completer(values),
        numbering(values.schema()),
        choices(values.schema().open_row()) {}

  void check(AttributeId attribute) const {
    if (attribute >= choices.size()) fail("there is no attribute number {}", +attribute);
  }
  void check(Choice choice) const {
    check(choice.attribute);
    if (numbering.has(choice)) return;
    fail("attribute number {} has no value number {}", +choice.attribute, +choice.value);
  }
  void check_length(std::size_t length) const {
    const std::size_t visible = recommender.schema().size();
    if (length < visible || length > choices.size()) {
      fail("a row has {} values for {} attributes", length, visible);
    }
  }
  void check(RowView row) const {
    check_length(row.size());
    if (!numbering.admits(row)) fail("a row has a value that its attribute lacks");
  }

  Recommender recommender;
  recommend::ValueOdds values;
  recommend::Completer completer;
  recommend::ValueNumbering numbering;
  Row choices;
};

Advisor::Advisor(const Recommender& recommender, const Catalogue* catalogue)
    : state_(std::make_unique<State>(recommender, catalogue)) {}
Advisor::Advisor(Advisor&&) noexcept = default;
Advisor& Advisor::operator=(Advisor&&) noexcept = default;
Advisor::~Advisor() = default;

const Schema& Advisor::schema() const {
  return state_->values.schema();
}

RowView Advisor::choices() const {
  return state_->choices;
}

void Advisor::choose(AttributeId attribute, ValueId value) {
  state_->check(Choice{attribute, value});
  state_->choices[attribute] = value;
}

void Advisor::retract(AttributeId attribute) {
  state_->check(attribute);
  state_->choices[attribute] = open_value;
}

void Advisor::set_choices(RowView row) {
  state_->check(row);
  Row& choices = state_->choices;
  if (row.data() != choices.data()) std::copy(row.begin(), row.end(), choices.begin());
  std::fill(choices.data() + row.size(), choices.data() + choices.size(), open_value);
}

bool Advisor::probabilities(AttributeId attribute, std::span<double> out) {
  state_->check(attribute);
  const std::span<const double> chances = state_->values.of(state_->choices, attribute);
  if (out.size() < chances.size())
    fail("{} probabilities do not fit in {}", chances.size(), out.size());
  std::copy(chances.begin(), chances.end(), out.begin());
  return std::any_of(chances.begin(), chances.end(), [](double chance) { return chance > 0; });
}

ValueId Advisor::likeliest(AttributeId attribute) {
  state_->check(attribute);
  return recommend::likeliest_of(state_->values.of(state_->choices, attribute));
}

bool Advisor::complete(RowSpan out) {
  state_->check_length(out.size());
  const RowView product = state_->completer.complete(state_->choices);
  if (product.empty()) return false;
  std::copy_n(product.begin(), out.size(), out.begin());
  return true;
}

std::vector<LikelyProduct> Advisor::top_products(std::size_t count) {
  if (count > max_top_products) {
    fail("at most {} products can be listed, not {}", max_top_products, count);
  }
  return recommend::find_top_products(state_->values, state_->completer, state_->choices, count);
}

std::vector<Influence> Advisor::influences(AttributeId attribute, ValueId value) {
  state_->check(Choice{attribute, value});
  return recommend::find_influences(state_->values, state_->choices, {attribute, value});
}

double Advisor::log_likelihood(RowView row) {
  state_->check(row);
  return std::numbers::ln2 *
         recommend::log_chance(state_->values.parts(), state_->values.predictor(), row);
}

}  // namespace conet
