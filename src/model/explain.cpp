// Why each attribute of a product has its value: it was chosen, it is forced, or the method says.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "model/session.hpp"
#include "net/co/rows.hpp"
#include "net/co/rule_text.hpp"

namespace conet {
namespace {

/// Choices that force the attribute as all of them do, none of which can be spared. There are
/// usually few, so the others are dropped in runs of halving length.
std::vector<Choice> forcing_choices(Session& session, std::span<const Choice> choices,
                                    AttributeId attribute) {
  std::vector<Choice> needed(choices.begin(), choices.end());
  for (std::size_t run = std::bit_floor(needed.size()); run > 0; run /= 2) {
    for (std::size_t first = 0; first < needed.size();) {
      std::vector<Choice> fewer = needed;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, fewer.size()));
      const Row row = row_with(fewer, *session.schema);
      if (session.feasibility()->valid_values_of(attribute, row).count(attribute) == 1) {
        needed = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return needed;
}

void explain_forced(Session& session, std::span<const Choice> choices, Choice outcome,
                    Reason& reason) {
  session.throw_if_stopped();
  reason.choices = forcing_choices(session, choices, outcome.attribute);
  reason.text = reason.choices.empty() ? "the only value in the catalogue"
                                       : "forced by " + describe(reason.choices, *session.schema);
  if (session.quotes_rules)
    reason.rules = session.wishlist().rules_forcing(outcome, reason.choices);
}

/// The first rule that `seen` meets, unless an open context leaves that in doubt.
std::optional<std::size_t> fitting_rule(const CoNet& net, AttributeId attribute, RowView seen) {
  const std::vector<Rule>& rules = net.table(attribute).rules;
  const auto is_unknown = [&](const Condition& condition) {
    return seen[condition.attribute] == open_value && net.schema().is_context(condition.attribute);
  };
  const auto may_hold = [&](const Condition& condition) {
    return is_unknown(condition) ||
           std::ranges::binary_search(condition.values, seen[condition.attribute]);
  };
  const auto rule = std::find_if(rules.begin(), rules.end() - 1, [&](const Rule& each) {
    return std::ranges::all_of(each.when, may_hold);
  });
  if (std::ranges::any_of(rule->when, is_unknown)) return std::nullopt;
  return rule - rules.begin();
}

/// Of the product's values, those without which another value could be best. What the product
/// cannot have at all, such as a caravan's engine, is not among them.
std::vector<Choice> deciding_values(const Session& session, const Reason& reason, RowView product,
                                    Row& seen, std::span<const Reason> reasons) {
  const CoNet& net = session.model.net();
  const RuleTable& table = net.table(reason.attribute);
  const auto best = [&] { return table.rules[net.matching_rule(reason.attribute, seen)].best; };
  const ValueId usual = best();
  std::vector<Choice> deciding;
  for (const AttributeId parent : table.parents) {
    const auto own = std::ranges::lower_bound(reasons, parent, {}, &Reason::attribute);
    if (product[parent] == open_value ||
        (own->kind == Reason::Kind::forced &&
         means_nothing(session.schema->text(parent, product[parent])))) {
      continue;
    }
    const ValueId before = seen[parent];
    for (const ValueId value : net.schema().value_ids(parent)) {
      seen[parent] = value;
      if (best() == usual) continue;
      deciding.push_back({parent, product[parent]});
      break;
    }
    seen[parent] = before;
  }
  return deciding;
}

/// Gives each reason the rule that fits, and words it where the recommender gave the value.
void cite_rules(const Session& session, RowView product, std::span<Reason> reasons) {
  const CoNet& net = session.model.net();
  Row seen = learnt_row(session.model, product);
  for (Reason& reason : reasons) {
    if (reason.rule || reason.attribute >= net.schema().size()) continue;
    session.throw_if_stopped();
    reason.rule = fitting_rule(net, reason.attribute, seen);
    const bool is_likely = reason.kind == Reason::Kind::moved || reason.kind == Reason::Kind::usual;
    if (!reason.rule || !is_likely) continue;
    const Rule& rule = net.table(reason.attribute).rules[*reason.rule];
    const std::vector<Choice> deciding = deciding_values(session, reason, product, seen, reasons);
    reason.text += fmt::format(
        "; {} rule {}{} ({})", rule.best == seen[reason.attribute] ? "by" : "against",
        *reason.rule + 1, deciding.empty() ? "" : ", as " + describe(deciding, *session.schema),
        describe_outcome(rule, reason.attribute, net.schema()));
  }
}

}  // namespace

std::vector<Reason> explain(Session& session, std::span<const Choice> choices, RowView product,
                            const CompleteOptions& options) {
  const Row chosen = row_with(choices, *session.schema);
  const Hidden hidden = options.hidden ? Hidden::include : Hidden::leave_out;
  Feasibility* feasibility = session.feasibility();
  const ValueSet* valid =
      feasibility == nullptr ? nullptr : &feasibility->valid_values(chosen, hidden);
  std::vector<Reason> reasons;
  // `predicted` points into it.
  reasons.reserve(product.size());
  std::vector<Reason*> predicted;
  for (const auto [attribute, value] : choices_of(product)) {
    Reason& reason = reasons.emplace_back(
        Reason{.attribute = attribute, .kind = Reason::Kind::chosen, .text = "chosen"});
    if (chosen[attribute] != open_value) continue;
    if (valid != nullptr && valid->count(attribute) == 1) {
      reason.kind = Reason::Kind::forced;
      reason.text = options.cheapest ? "the only value at the lowest price"
                                     : "the only value that meets the wishes";
    } else if (attribute < session.visible) {
      predicted.push_back(&reason);
    } else {
      reason.kind = Reason::Kind::buildable;
      reason.text = "the first value that can be built";
    }
  }
  session.predictor(options.method).explain(chosen, product, predicted);
  if (session.quotes_rules) cite_rules(session, product, reasons);
  if (feasibility == nullptr) return reasons;

  session.set_wishes_aside();
  const ValueSet without_wishes = feasibility->valid_values(chosen, hidden);
  for (Reason& reason : reasons) {
    if (reason.kind != Reason::Kind::forced || without_wishes.count(reason.attribute) > 1) continue;
    explain_forced(session, choices, {reason.attribute, product[reason.attribute]}, reason);
  }
  return reasons;
}

}  // namespace conet
