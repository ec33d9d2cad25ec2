// Differences in what the models answer: with no choice made, and with each common single choice.
//
// Two nets for one population may estimate a share quite differently. So a changed answer counts
// only if something else bears it out: the catalogue, a rule set by hand, or the counts.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "net/co/rule_text.hpp"
#include "report/diff.hpp"
#include "report/figures.hpp"
#include "report/findings.hpp"
#include "report/significance.hpp"
#include "report/wording.hpp"

namespace conet::report {
namespace {

/// There are very many suggestions given a choice, so a new one is listed only if it has taken this
/// share of those customers from the old one.
constexpr double least_swing_given_a_choice = 0.15;

/// Whether it has no counts, or a best value that far fewer orders chose than another. A learner
/// may pass over the commonest value too, but only where it is close.
bool is_set_by_hand(const Rule& rule) {
  const auto best = static_cast<double>(support_of(rule).agreeing);
  const auto rival = static_cast<double>(runner_up(rule).count);
  return rule.counts.empty() ||
         (best < rival && is_significant(p_value({best, best + rival}, {rival, best + rival}), 1));
}

std::set<std::string> rules_set_by_hand(const Model& model, AttributeId attribute) {
  std::set<std::string> texts;
  const CoNet& net = model.net();
  for (const Rule& rule : net.table(attribute).rules) {
    if (!is_set_by_hand(rule)) continue;
    const std::string when = describe(rule.when, net.schema(), Length::full);
    texts.insert((when.empty() ? "otherwise" : "when " + when) + ": " +
                 describe_outcome({.best = rule.best}, attribute, net.schema()));
  }
  return texts;
}

/// By value, among all orders or in the rules for `given`. Empty unless every rule tests its
/// attribute.
std::vector<double> counts_given(const ShareCache& side, AttributeId attribute,
                                 std::optional<Choice> given) {
  if (!given) return side.counts(attribute);
  std::vector<double> counts(side.counts(attribute).size());
  const Findings found = findings_for(side.model().net(), attribute);
  if (found.independent.empty()) return {};
  for (const Finding& finding : found.independent) {
    const auto tested = std::ranges::find(finding.when, given->attribute, &Condition::attribute);
    if (tested == finding.when.end()) return {};
    if (!std::ranges::binary_search(tested->values, given->value)) continue;
    for (const auto [value, count] : finding.rule->counts) counts[value] += count;
  }
  return counts;
}

/// A likeliest value that has changed.
struct Suggestion {
  /// Ids of the new model, but for `old_value`.
  std::optional<Choice> given;
  Choice old_value;
  Choice new_value;
  double importance = 0;
};

/// Whether the new value has gained on the old one, among all orders or those that have `among`.
bool is_in_the_counts(const ModelPair& pair, const Suggestion& changed,
                      std::optional<Choice> among) {
  const std::vector<double> before = counts_given(pair.before, changed.old_value.attribute,
                                                  among ? pair.old_id(*among) : std::nullopt);
  const std::vector<double> now = counts_given(pair.now, changed.new_value.attribute, among);
  if (before.empty() || now.empty()) return false;
  const auto tally = [](const std::vector<double>& counts, std::optional<Choice> new_value,
                        std::optional<Choice> old_value) {
    const double count = new_value ? counts[new_value->value] : 0;
    return Tally{count, count + (old_value ? counts[old_value->value] : 0)};
  };
  const Tally first = tally(before, pair.old_id(changed.new_value), changed.old_value);
  const Tally second = tally(now, changed.new_value, pair.new_id(changed.old_value));
  const std::size_t questions = changed.given ? pair.now.common_choices().size() + 1 : 1;
  return second.share() > first.share() &&
         is_significant(p_value(first, second), questions * pair.now.schema().size());
}

/// Sets its importance. False if the two values may have changed places by chance.
bool weigh(const ModelPair& pair, Suggestion& changed, const Shares& before, const Shares& now) {
  const Schema& schema = pair.now.schema();
  const auto old_rival = pair.old_id(changed.new_value);
  const auto new_rival = pair.new_id(changed.old_value);
  if (schema.attributes()[changed.new_value.attribute].kind == AttributeKind::number &&
      (!old_rival || !new_rival)) {
    return false;
  }
  const double old_lead = before.of(changed.old_value) - (old_rival ? before.of(*old_rival) : 0);
  const double swing =
      (old_lead + now.of(changed.new_value) - (new_rival ? now.of(*new_rival) : 0)) / 2;
  if (!pair.now.is_learnt() || !pair.before.is_learnt()) {
    changed.importance = changed.given ? 1.0 / schema.domain_size(changed.given->attribute) : 1;
    return swing > 0;
  }
  // Half, so that a move in take rates stands before the suggestions that follow from it.
  changed.importance = swing / 2 * (changed.given ? pair.now.overall().of(*changed.given) : 1);
  if (swing < (changed.given ? least_swing_given_a_choice : least_move)) return false;
  const bool is_decided = (old_rival && !before.allows(*old_rival)) ||
                          (new_rival && !now.allows(*new_rival)) ||
                          rules_set_by_hand(pair.before.model(), changed.old_value.attribute) !=
                              rules_set_by_hand(pair.now.model(), changed.new_value.attribute);
  return is_decided || is_in_the_counts(pair, changed, {}) ||
         (changed.given && is_in_the_counts(pair, changed, changed.given));
}

/// Compares the two answers to one question. For each pair of values, `found` keeps the change with
/// no choice made, or else the one that affects most orders.
void compare_answers(const ModelPair& pair, std::optional<Choice> given, const Shares& before,
                     const Shares& now, std::vector<Suggestion>& found) {
  for (const AttributeId attribute : pair.now.schema().ids()) {
    const auto old = pair.old_id(attribute);
    if (!old || before.values[*old].empty() || now.values[attribute].empty() ||
        pair.now.schema().is_context(attribute)) {
      continue;
    }
    Suggestion changed{
        given, {*old, before.likeliest(*old)}, {attribute, now.likeliest(attribute)}};
    if (pair.new_id(changed.old_value) == changed.new_value) continue;
    if (!weigh(pair, changed, before, now)) continue;
    const auto same = std::ranges::find_if(found, [&](const Suggestion& other) {
      return other.new_value == changed.new_value && other.old_value == changed.old_value;
    });
    if (same == found.end()) {
      found.push_back(changed);
    } else if (same->given && changed.importance > same->importance) {
      *same = changed;
    }
  }
}

std::vector<Suggestion> changed_suggestions(ModelPair& pair) {
  const auto with_no_choice = [](ShareCache& side) -> const Shares& {
    const Shares* answer = side.knows_shares() ? side.given({}) : nullptr;
    return answer != nullptr ? *answer : side.overall();
  };
  std::vector<Suggestion> found;
  compare_answers(pair, {}, with_no_choice(pair.before), with_no_choice(pair.now), found);
  // Where a learnt net only sweeps, its answer flips at a near tie, with no share to show it.
  const auto is_reliable = [](const ShareCache& side) {
    return side.knows_shares() || !side.is_learnt();
  };
  if (!is_reliable(pair.before) || !is_reliable(pair.now)) return found;
  for (const Choice choice : pair.now.common_choices()) {
    const auto old = pair.old_id(choice);
    const Shares* before = old ? pair.before.given({*old}) : nullptr;
    const Shares* now = pair.now.given({choice});
    if (before != nullptr && now != nullptr) compare_answers(pair, choice, *before, *now, found);
  }
  return found;
}

}  // namespace

void add_suggestion_changes(ModelPair& pair) {
  const Schema& schema = pair.now.schema();
  for (const Suggestion& changed : changed_suggestions(pair)) {
    const auto [attribute, value] = changed.new_value;
    const std::string& old_text =
        pair.before.schema().text(changed.old_value.attribute, changed.old_value.value);
    Json given = Json::object();
    std::string where;
    if (const auto& choice = changed.given) {
      given[schema.name(choice->attribute)] = schema.text(choice->attribute, choice->value);
      where = " when " + describe(*choice, schema);
    }
    pair.changes.push_back(
        {"suggestion",
         changed.importance,
         fmt::format("Suggestion for {}{}: {} -> {}", printable(schema.name(attribute)), where,
                     printable(old_text), printable(schema.text(attribute, value))),
         {{"attribute", schema.name(attribute)},
          {"given", std::move(given)},
          {"old", old_text},
          {"new", schema.text(attribute, value)}}});
  }
}

void add_rule_changes(ModelPair& pair) {
  const Model& before = pair.before.model();
  const Model& now = pair.now.model();
  if (!std::holds_alternative<CoNet>(before.any_net()) ||
      !std::holds_alternative<CoNet>(now.any_net())) {
    return;
  }
  for (const AttributeId attribute : pair.now.schema().ids()) {
    const auto old = pair.old_id(attribute);
    if (!old) continue;
    const std::string& name = pair.now.schema().name(attribute);
    add_list_change(pair, "rules", "Rules set by hand for " + printable(name),
                    rules_set_by_hand(before, *old), rules_set_by_hand(now, attribute),
                    {{"attribute", name}});
  }
}

}  // namespace conet::report
