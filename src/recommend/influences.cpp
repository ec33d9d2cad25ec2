// Dropping one choice at a time would blame neither of two that say the same. So the choices that
// the value can do without are set aside first, weakest first, and only the rest are weighed.
#include "recommend/influences.hpp"

#include <algorithm>

namespace conet::recommend {
namespace {

/// A change of probability that is worth telling, as a share of the probability.
constexpr double noticeable = 0.1;
constexpr std::size_t most_choices_weighed = 64;

/// The choices of other attributes: those of related ones first, in case there are too many.
std::vector<Choice> suspects_of(const RecommenderParts& parts, RowView choices,
                                AttributeId attribute) {
  Row rest(choices.begin(), choices.end());
  rest[attribute] = open_value;
  std::vector<Choice> suspects;
  const auto take = [&](AttributeId other) {
    if (rest[other] == open_value || suspects.size() == most_choices_weighed) return;
    suspects.push_back({other, rest[other]});
    rest[other] = open_value;
  };
  if (attribute < parts.related.size()) {
    for (const AttributeId other : parts.related[attribute]) take(other);
  }
  for (const AttributeId other : IdRange<AttributeId>(rest.size())) take(other);
  return suspects;
}

}  // namespace

std::vector<Influence> find_influences(ValueOdds& values, RowView choices, Choice wanted) {
  const auto chances_given = [&](RowView row) { return values.of(row, wanted.attribute); };
  const std::span<const double> with_all = chances_given(choices);
  const double probability = with_all[wanted.value];
  const bool is_likeliest = likeliest_of(with_all) == wanted.value;
  const auto still_holds = [&](std::span<const double> chances) {
    return chances[wanted.value] >= (1 - noticeable) * probability &&
           (!is_likeliest || likeliest_of(chances) == wanted.value);
  };
  Row row = values.schema().open_row();
  if (still_holds(chances_given(row))) return {};

  std::vector<std::pair<double, Choice>> suspects;
  for (const Choice choice : suspects_of(values.parts(), choices, wanted.attribute)) {
    row[choice.attribute] = choice.value;
    suspects.emplace_back(chances_given(row)[wanted.value], choice);
    row[choice.attribute] = open_value;
  }
  std::stable_sort(suspects.begin(), suspects.end(),
                   [](const auto& left, const auto& right) { return left.first < right.first; });

  row.assign(choices.begin(), choices.end());
  std::vector<Influence> influences;
  for (bool has_dropped = true; has_dropped;) {
    has_dropped = false;
    influences.clear();
    for (const auto& [alone, choice] : suspects) {
      if (row[choice.attribute] == open_value) continue;
      row[choice.attribute] = open_value;
      const std::span<const double> chances = chances_given(row);
      if (still_holds(chances)) {
        has_dropped = true;
        continue;
      }
      influences.push_back({choice, probability, chances[wanted.value], likeliest_of(chances)});
      row[choice.attribute] = choice.value;
    }
  }
  std::stable_sort(influences.begin(), influences.end(), [](const auto& left, const auto& right) {
    return left.probability_without < right.probability_without;
  });
  return influences;
}

}  // namespace conet::recommend
