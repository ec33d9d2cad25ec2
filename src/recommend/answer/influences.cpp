// Drops the choices that a value can do without, and weighs the rest.
#include "recommend/answer/influences.hpp"

#include <algorithm>

namespace conet::recommend {
namespace {

/// A change of probability that is worth telling, as a share of the probability.
constexpr double noticeable = 0.1;
/// Each of these costs a pass over the model, which all attributes share.
constexpr std::size_t most_choices_weighed = 64;

}  // namespace

ValueId likeliest_of(std::span<const double> shares) {
  const auto best = std::ranges::max_element(shares);
  return *best > 0 ? static_cast<ValueId>(best - shares.begin()) : open_value;
}

std::vector<Influence> find_influences(const SharesGiven& shares_given,
                                       const std::vector<Choice>& choices, ValueId wanted) {
  const std::span<const double> with_all = shares_given(choices);
  const double probability = with_all[wanted];
  const bool is_likeliest = likeliest_of(with_all) == wanted;
  const auto still_holds = [&](std::span<const double> shares) {
    return shares[wanted] >= (1 - noticeable) * probability &&
           (!is_likeliest || likeliest_of(shares) == wanted);
  };
  if (still_holds(shares_given({}))) return {};

  // A choice is as strong as the value's probability under it alone.
  std::vector<std::pair<double, Choice>> ranked;
  for (const Choice choice :
       std::span(choices).last(std::min(choices.size(), most_choices_weighed))) {
    ranked.emplace_back(shares_given({choice})[wanted], choice);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, Choice>::first);

  // Most choices do not matter, so the weakest are first set aside in runs of halving length.
  std::vector<Choice> kept = choices;
  std::span rest(ranked);
  for (std::size_t run = rest.size() - 1; run > 1; run /= 2) {
    if (run >= rest.size()) continue;
    std::vector<Choice> fewer = kept;
    for (const auto& [alone, choice] : rest.first(run)) std::erase(fewer, choice);
    if (!still_holds(shares_given(fewer))) continue;
    kept = std::move(fewer);
    rest = rest.subspan(run);
  }
  // Then one by one. Dropping one may make another needless, so this repeats until none goes.
  std::vector<Influence> influences;
  for (bool has_dropped = true; has_dropped;) {
    has_dropped = false;
    influences.clear();
    for (const auto& [alone, choice] : rest) {
      std::vector<Choice> fewer = kept;
      if (std::erase(fewer, choice) == 0) continue;
      const std::span<const double> shares = shares_given(fewer);
      if (still_holds(shares)) {
        has_dropped = true;
        kept = std::move(fewer);
      } else {
        influences.push_back({choice, probability, shares[wanted], likeliest_of(shares)});
      }
    }
  }
  std::ranges::stable_sort(influences, {}, &Influence::probability_without);
  return influences;
}

}  // namespace conet::recommend
