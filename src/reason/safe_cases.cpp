#include "reason/safe_cases.hpp"

#include <algorithm>
#include <map>

namespace conet {
namespace {

/// Cases times rules, for one member.
constexpr std::size_t most_case_steps = 200'000;

class SafeCaseFinder {
 public:
  SafeCaseFinder(const NetTables& tables, std::span<const AttributeId> component)
      : is_member_(tables.schema().size()), rules_(is_member_.size()), is_safe_(is_member_.size()) {
    for (const AttributeId member : component) is_member_[member] = true;
    for (const AttributeId member : component) {
      rules_[member] = tables.conditions(member);
      std::size_t work = 0;
      for (const AttributeId parent : tables.listed_parents(member)) {
        const std::size_t domain_size = tables.schema().domain_size(parent);
        if (is_member_[parent] || work + domain_size * rules_[member].size() > most_case_steps)
          continue;
        work += domain_size * rules_[member].size();
        is_safe_[member][parent].resize(domain_size);
        for (const ValueId value : IdRange<ValueId>(domain_size)) {
          candidates_.push_back({{member, {parent, value}}});
        }
      }
    }
  }

  std::vector<SafeCase> run() {
    constexpr int most_rounds = 1'000;
    std::vector<SafeCase> found;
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
        is_safe_[member][choice.attribute][choice.value] = true;
        found.push_back(candidate.claim);
      }
      if (found.size() == before) break;
    }
    return found;
  }

 private:
  struct Candidate {
    SafeCase claim;
    std::size_t harmless_rules = 0;
  };

  /// Whether the rule fails under the choice, or mentions no open attribute wherever it can match.
  /// An attribute whose rules are all like that is determined.
  [[nodiscard]] bool is_harmless(const When& when, Choice choice) const {
    const auto fails = [&](const Condition& condition) {
      return condition.attribute == choice.attribute &&
             !std::binary_search(condition.values.begin(), condition.values.end(), choice.value);
    };
    const auto is_assigned = [&](const Condition& condition) {
      const AttributeId parent = condition.attribute;
      return !is_member_[parent] || is_safe(parent, choice.attribute, {&choice.value, 1}) ||
             std::any_of(when.begin(), when.end(), [&](const Condition& context) {
               return is_safe(parent, context.attribute, context.values);
             });
    };
    return std::any_of(when.begin(), when.end(), fails) ||
           std::all_of(when.begin(), when.end(), is_assigned);
  }

  [[nodiscard]] bool is_safe(AttributeId member, AttributeId attribute,
                             std::span<const ValueId> values) const {
    const auto known = is_safe_[member].find(attribute);
    return known != is_safe_[member].end() &&
           std::all_of(values.begin(), values.end(),
                       [&](ValueId value) { return known->second[value]; });
  }

  std::vector<bool> is_member_;
  std::vector<std::vector<const When*>> rules_;
  /// By member, attribute outside, and value.
  std::vector<std::map<AttributeId, std::vector<bool>>> is_safe_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<SafeCase> find_safe_cases(const NetTables& tables,
                                      std::span<const AttributeId> component) {
  return SafeCaseFinder(tables, component).run();
}

}  // namespace conet
