// Question::draw(). A draw first picks a best seller or a case, by its weight. A case's draws have
// weights of at most 1, and each is kept with that probability, which leaves them exactly as likely
// as the model says (rejection sampling).
//
// Where hardly any is kept, as under a catalogue that did not compile, refused ones are repaired.
// They can then all be built, but their distribution is only rough.
#include "base/random.hpp"
#include "recommend/answer/question.hpp"

namespace conet::recommend {

struct Question::Sources {
  /// By case, and then by best seller: its weight, with all those before it.
  std::vector<double> passed;
  std::vector<const BestSellers::Entry*> best_sellers;
};

Question::Sources Question::weigh_sources(Drawer& drawer) {
  Sources sources{std::vector<double>(cases_.size(), log_zero)};
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    if (!posed_.settle(cases_[index])) continue;
    model().best_sellers.for_each(cases_[index], posed_.settled,
                                  [&](const BestSellers::Entry& entry) {
                                    sources.best_sellers.push_back(&entry);
                                    sources.passed.push_back(std::log2(entry.own_weight));
                                    return true;
                                  });
    if (posed_.pose(cases_[index], LanePass::Goal::sums)) sources.passed[index] = drawer.start(0);
  }
  const double peak = sources.passed.empty() ? log_zero : std::ranges::max(sources.passed);
  if (is_log_zero(peak)) return {};
  double sum = 0;
  for (double& weight : sources.passed) weight = sum += std::exp2(weight - peak);
  return sources;
}

void Question::try_draws(const Sources& sources, std::size_t tries, bool repairs, Drawer& drawer,
                         Random& random, std::vector<Row>& kept) {
  std::vector<std::size_t> by_case(cases_.size());
  for (std::size_t attempt = 0; attempt < tries; ++attempt) {
    const auto& passed = sources.passed;
    const std::size_t source =
        std::upper_bound(passed.begin(), passed.end() - 1, random.unit() * passed.back()) -
        passed.begin();
    if (source < cases_.size()) {
      ++by_case[source];
    } else {
      kept.push_back(sources.best_sellers[source - cases_.size()]->product);
    }
  }
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    if (by_case[index] == 0) continue;
    posed_.settle(cases_[index]);
    posed_.pose(cases_[index], LanePass::Goal::sums);
    drawer.start(random.next());
    const Case unchecked;
    drawer.draw(repairs ? unchecked : cases_[index], by_case[index],
                [&](RowView product, double weight) {
                  if (repairs) {
                    kept.push_back(*repair(product));
                  } else if (weight == 1 || random.chance(weight)) {
                    kept.emplace_back(product.begin(), product.end());
                  }
                });
  }
}

bool Question::draw(std::size_t count, std::uint64_t seed,
                    const std::function<void(RowView)>& take) {
  // A round holds its products to shuffle them. With fewer kept than one in so many, it gives up.
  constexpr std::size_t round_cells = std::size_t{1} << 23;
  constexpr std::size_t most_tries_for_one = 2'000;
  marginals_.exactness = {};
  if (feasibility_ != nullptr && !feasibility_->is_buildable(choices_)) return false;
  Drawer drawer(posed_);
  const Sources sources = weigh_sources(drawer);
  if (sources.passed.empty()) return false;
  const std::size_t round = std::max<std::size_t>(16, round_cells / model().schema.size());
  const std::size_t patience = model().is_relaxed ? 50 : most_tries_for_one;
  Random random(seed);
  std::vector<Row> kept;
  for (std::size_t tried = 0, given = 0; given < count;) {
    const bool repairs = !marginals_.exactness.is_exact;
    const std::size_t tries_for_one =
        repairs ? 1 : (tried + 1) / (given + 1) + (tried > given ? 1 : 0);
    const std::size_t wanted = tried == 0 ? std::min(count, patience) : count - given;
    const std::size_t tries = std::min(round, wanted * std::max<std::size_t>(tries_for_one, 1));
    kept.clear();
    try_draws(sources, tries, repairs, drawer, random, kept);
    random.shuffle(kept);
    if (repairs && kept.empty()) kept.push_back(*repair(Row(model().schema.size())));
    for (const Row& product : std::span(kept).first(std::min(kept.size(), count - given)))
      take(product);
    given += kept.size();
    tried += tries;
    if (tried >= patience * (given + 1) && feasibility_ != nullptr) marginals_.exactness = {false};
  }
  return true;
}

}  // namespace conet::recommend
