// Lemmas follow from each other without search, up to a fixed point. The method is our own.
//
// Take "B: if s and c then b, else nb" and "C: if ns and b then c, else nc", with S outside the
// component. Under ns, no rule of B that can match mentions a member, so B is never left open. Then
// neither is C, since its rules mention only B. The same holds the other way round under s.
//
// Invariant: a lemma rests only on those proven before it, so stopping early is sound.
#include "toolkit/witness_lemmas.hpp"

#include <algorithm>
#include <map>

namespace conet {
namespace {

/// Values tried times rules, for one member. This and the rounds bound the time spent here; the
/// lemmas that they cut off only leave the solver more to do.
constexpr std::size_t most_steps = 200'000;
constexpr int most_rounds = 1'000;

class LemmaFinder {
 public:
  LemmaFinder(const NetTables& tables, std::span<const AttributeId> component)
      : is_member_(tables.schema().size()),
        rules_(is_member_.size()),
        is_proven_(is_member_.size()) {
    for (const AttributeId member : component) is_member_[member] = true;
    for (const AttributeId member : component) {
      rules_[member] = tables.conditions(member);
      std::size_t work = 0;
      for (const AttributeId parent : tables.listed_parents(member)) {
        const std::size_t domain_size = tables.schema().domain_size(parent);
        if (is_member_[parent] || work + domain_size * rules_[member].size() > most_steps) continue;
        work += domain_size * rules_[member].size();
        is_proven_[member][parent].resize(domain_size);
        for (const ValueId value : IdRange<ValueId>(domain_size)) {
          candidates_.push_back({{member, {parent, value}}});
        }
      }
    }
  }

  std::vector<Lemma> run() {
    std::vector<Lemma> found;
    for (int round = 0; round < most_rounds; ++round) {
      const std::size_t before = found.size();
      for (Candidate& candidate : candidates_) {
        const auto [member, choice] = candidate.claim;
        const std::vector<const When*>& rules = rules_[member];
        if (candidate.harmless_rules == rules.size()) continue;
        while (candidate.harmless_rules < rules.size() &&
               is_harmless(*rules[candidate.harmless_rules], choice)) {
          ++candidate.harmless_rules;
        }
        if (candidate.harmless_rules < rules.size()) continue;
        is_proven_[member][choice.attribute][choice.value] = true;
        found.push_back(candidate.claim);
      }
      if (found.size() == before) break;
    }
    return found;
  }

 private:
  struct Candidate {
    Lemma claim;
    std::size_t harmless_rules = 0;
  };

  /// Whether the rule fails under the choice, or mentions no open attribute wherever it can match.
  /// An attribute whose rules are all like that is determined.
  [[nodiscard]] bool is_harmless(const When& when, Choice choice) const {
    const auto fails = [&](const Condition& condition) {
      return condition.attribute == choice.attribute &&
             !std::ranges::binary_search(condition.values, choice.value);
    };
    const auto is_assigned = [&](const Condition& condition) {
      const AttributeId parent = condition.attribute;
      return !is_member_[parent] || is_proven(parent, choice.attribute, {&choice.value, 1}) ||
             std::ranges::any_of(when, [&](const Condition& context) {
               return is_proven(parent, context.attribute, context.values);
             });
    };
    return std::ranges::any_of(when, fails) || std::ranges::all_of(when, is_assigned);
  }

  [[nodiscard]] bool is_proven(AttributeId member, AttributeId attribute,
                               std::span<const ValueId> values) const {
    const auto known = is_proven_[member].find(attribute);
    return known != is_proven_[member].end() &&
           std::ranges::all_of(values, [&](ValueId value) { return known->second[value]; });
  }

  std::vector<bool> is_member_;
  std::vector<std::vector<const When*>> rules_;
  /// By member, attribute outside, and value.
  std::vector<std::map<AttributeId, std::vector<bool>>> is_proven_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Lemma> find_lemmas(const NetTables& tables, std::span<const AttributeId> component) {
  return LemmaFinder(tables, component).run();
}

}  // namespace conet
