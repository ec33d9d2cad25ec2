// What goes with what: pairs of options, and segments of customers.
//
// Both rank by P(a, b) log(P(b | a) / P(b)), the pair's term in the mutual information. Lift alone
// would favour pairs that hardly sell, and the joint share alone pairs that everybody takes.
//
// The segments are the leaves of a small decision tree, grown greedily. The largest leaf is split
// by the attribute whose values say most about all the others.
#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "report/figures.hpp"

namespace conet::report {
namespace {

/// One table that fits a screen.
constexpr std::size_t most_pairs = 12;
/// One strong attribute would otherwise fill the list.
constexpr int most_pairs_per_attribute = 2;
/// An option stands out in a group if it gains this many points and this factor. Chance does less
/// in all but tiny histories.
constexpr double least_gain = 0.1;
constexpr double least_lift = 1.25;

/// About as many as a reader keeps in mind.
constexpr std::size_t most_segments = 8;
/// A smaller segment is not worth a card.
constexpr double least_segment_share = 0.03;
/// A segment with a larger share is too mixed to picture, so it is split again if possible.
constexpr double most_segment_share = 0.4;
/// Each candidate attribute costs new questions, so later splits try only the best of the first.
constexpr std::size_t most_candidates = 8;
/// As many as fit a card.
constexpr std::size_t traits_per_segment = 5;

struct Trait {
  Choice choice;
  double share;
  double information;
};

/// For each option attribute, the value that is most unusually common in `given`. Strongest first.
std::vector<Trait> traits_of(const Shares& given, const ShareCache& marginals) {
  std::vector<Trait> traits;
  for (const AttributeId attribute : marginals.schema().ids()) {
    Trait best{.information = 0};
    // What a value gains because the catalogue rules out others is nobody's choice.
    const std::vector<double> bases =
        restricted(marginals.forecast().values[attribute], given.allowed[attribute]);
    for (const ValueId value : IdRange<ValueId>(given.values[attribute].size())) {
      const Choice choice{attribute, value};
      const double share = given.of(choice);
      const double base = bases[value];
      if (base <= 0 || share < std::max(base + least_gain, base * least_lift) ||
          is_absence(choice, marginals.schema())) {
        continue;
      }
      const double information = share * std::log(share / base);
      if (information > best.information) best = {choice, share, information};
    }
    if (best.information > 0) traits.push_back(best);
  }
  std::ranges::stable_sort(traits, std::greater(), &Trait::information);
  return traits;
}

struct Segment {
  std::vector<Choice> choices;
  double share;
};

struct Split {
  AttributeId attribute;
  std::vector<Segment> segments;
  /// How much the segments say about the other options, in nats for each order.
  double information = 0;
};

/// Into at most `room` segments, by the commonest values of `attribute`.
Split split_by(const Segment& whole, AttributeId attribute, std::size_t room,
               ShareCache& marginals) {
  const Shares& base =
      whole.choices.empty() ? marginals.forecast() : *marginals.given(whole.choices);
  Split split{.attribute = attribute};
  for (const Choice choice : marginals.common_choices()) {
    if (choice.attribute != attribute || base.values[attribute].empty()) continue;
    Segment segment{whole.choices, whole.share * base.of(choice)};
    segment.choices.push_back(choice);
    if (segment.share >= least_segment_share && marginals.given(segment.choices) != nullptr) {
      split.segments.push_back(std::move(segment));
    }
  }
  std::ranges::stable_sort(split.segments, std::greater(), &Segment::share);
  split.segments.resize(std::min(split.segments.size(), room));
  double covered = 0;
  bool has_traits = false;
  for (const Segment& segment : split.segments) {
    const Shares& given = *marginals.given(segment.choices);
    for (const AttributeId other : marginals.schema().ids()) {
      split.information += segment.share * divergence(given.values[other], base.values[other]);
    }
    covered += segment.share;
    has_traits = has_traits || !traits_of(given, marginals).empty();
  }
  // A split must account for most of the customers in it.
  constexpr double least_covered = 0.75;
  if (split.segments.size() < 2 || covered < least_covered * whole.share || !has_traits) return {};
  return split;
}

/// The most informative first.
std::vector<Split> splits_of(const Segment& whole, const std::vector<AttributeId>& candidates,
                             std::size_t room, ShareCache& marginals) {
  std::vector<Split> splits;
  for (const AttributeId attribute : candidates) {
    Split split = split_by(whole, attribute, room, marginals);
    if (!split.segments.empty()) splits.push_back(std::move(split));
  }
  std::ranges::stable_sort(splits, std::greater(), &Split::information);
  return splits;
}

/// Largest first.
std::vector<Segment> find_segments(ShareCache& marginals) {
  std::vector<AttributeId> candidates;
  for (const AttributeId attribute : marginals.schema().ids()) candidates.push_back(attribute);
  std::vector<Segment> segments{{{}, 1}};
  while (segments.front().share > most_segment_share) {
    const std::vector<Split> splits =
        splits_of(segments.front(), candidates, most_segments + 1 - segments.size(), marginals);
    if (splits.empty()) break;
    if (segments.size() == 1) {
      candidates.clear();
      for (const Split& each : splits) candidates.push_back(each.attribute);
      candidates.resize(std::min(candidates.size(), most_candidates));
    }
    segments.erase(segments.begin());
    segments.insert(segments.end(), splits.front().segments.begin(), splits.front().segments.end());
    std::ranges::stable_sort(segments, std::greater(), &Segment::share);
  }
  return segments.size() > 1 ? segments : std::vector<Segment>();
}

}  // namespace

Json options_sold_together(ShareCache& marginals) {
  Json list = Json::array();
  if (!marginals.knows_shares()) return list;
  const Schema& schema = marginals.schema();
  const Shares& overall = marginals.forecast();
  std::vector<std::pair<Choice, Trait>> pairs;
  for (const Choice first : marginals.common_choices()) {
    if (schema.is_context(first.attribute) || is_absence(first, schema)) continue;
    const Shares* given = marginals.given({first});
    if (given == nullptr) continue;
    for (Trait second : traits_of(*given, marginals)) {
      // Of a pair's two directions, the one from the rarer option has the higher share.
      if (overall.of(first) > overall.of(second.choice)) continue;
      second.information *= overall.of(first);
      pairs.emplace_back(first, second);
    }
  }
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const auto& pair) { return pair.second.information; });
  std::vector<int> uses(schema.size());
  std::set<std::pair<AttributeId, AttributeId>> listed;
  std::vector<Choice> listed_firsts;
  for (const auto& [first, second] : pairs) {
    const AttributeId other = second.choice.attribute;
    if (list.size() == most_pairs) break;
    if (std::max(uses[first.attribute], uses[other]) == most_pairs_per_attribute ||
        !listed.insert(std::minmax(first.attribute, other)).second) {
      continue;
    }
    // In a block of options that always go together every pair is strong, and one says it all.
    const auto is_same_block = [&, one = first, two = second.choice](Choice known) {
      return marginals.go_together_always(known, one) && marginals.go_together_always(known, two);
    };
    if (std::any_of(listed_firsts.begin(), listed_firsts.end(), is_same_block)) continue;
    listed_firsts.push_back(first);
    ++uses[first.attribute];
    ++uses[other];
    list.push_back({{"first", choice_json(first, schema)},
                    {"second", choice_json(second.choice, schema)},
                    {"share_of_both", overall.of(first) * second.share},
                    {"share", second.share},
                    {"overall_share", overall.of(second.choice)}});
  }
  return list;
}

Json customer_segments(ShareCache& marginals) {
  Json list = Json::array();
  if (!marginals.knows_shares()) return list;
  const Schema& schema = marginals.schema();
  for (const Segment& segment : find_segments(marginals)) {
    Json traits = Json::array();
    for (const Trait& trait : traits_of(*marginals.given(segment.choices), marginals)) {
      if (traits.size() == traits_per_segment) break;
      traits.push_back(choice_json(trait.choice, schema));
      traits.back().update(
          {{"share", trait.share}, {"overall_share", marginals.forecast().of(trait.choice)}});
    }
    Json choices = Json::array();
    for (const Choice choice : segment.choices) choices.push_back(choice_json(choice, schema));
    list.push_back({{"choices", choices}, {"share", segment.share}, {"traits", std::move(traits)}});
  }
  return list;
}

}  // namespace conet::report
