// Conflicts and repairs among wishes and choices alike. Every repair gives up a member of every
// conflict, so the smallest repairs are the smallest hitting sets of the conflicts. They are found
// breadth first: a set that is no repair yet grows by each member of a conflict that it has not
// touched (Reiter, "A Theory of Diagnosis from First Principles", 1987). With the conflicts {a, b}
// and {b, c}, the first round tries {a}, which leaves the second, and {b}, which is a repair.
//
// Invariant: the sets of one round have one size, and no smaller set is a repair.
#include <algorithm>
#include <cassert>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "catalogue/minimal_conflict.hpp"
#include "catalogue/wishes/wish_solver.hpp"
#include "catalogue/wishes/wishlist.hpp"

namespace conet {
namespace {

/// The wishes and the choices of a question, numbered in that order.
class Members {
 public:
  Members(WishSolver& solver, std::span<const Choice> choices, std::span<const Choice> given)
      : solver_(solver), wishes_(solver.wishes), choices_(choices), given_(given) {}

  /// Those of the choices.
  [[nodiscard]] Positions chosen() const {
    const Positions positions = all();
    return {positions.begin() + std::ssize(wishes_), positions.end()};
  }

  [[nodiscard]] Positions all() const {
    Positions positions(wishes_.size() + choices_.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }

  [[nodiscard]] std::vector<Choice> choices(const Positions& members) const {
    std::vector<Choice> found;
    for (const std::size_t member : members) {
      if (member >= wishes_.size()) found.push_back(choices_[member - wishes_.size()]);
    }
    return found;
  }

  /// With the given choices, and no wider than it must be.
  [[nodiscard]] Row row(const Positions& members) const {
    std::vector<Choice> chosen = choices(members);
    chosen.insert(chosen.end(), given_.begin(), given_.end());
    Row values(solver_.data().base->size(), open_value);
    for (const auto [attribute, value] : chosen) {
      if (attribute >= values.size()) values.resize(solver_.data().schema->size(), open_value);
      values[attribute] = value;
    }
    return values;
  }

  bool fit(const Positions& members) {
    Demands demands = solver_.demands_of(members);
    if (denied) {
      demands.excluded.push_back(*denied);
      demands.has_hidden = demands.has_hidden || denied->attribute >= solver_.data().base->size();
    }
    return solver_.find(demands, row(members));
  }

  /// A minimal conflict among the candidates, with the latest members that one can have.
  std::optional<Positions> conflict(const Positions& candidates, const Positions& fixed = {}) {
    return minimal_conflict(std::span(candidates), [&](auto later, auto found) {
      Positions members(later.begin(), later.end());
      members.insert(members.end(), found.begin(), found.end());
      members.insert(members.end(), fixed.begin(), fixed.end());
      return fit(members);
    });
  }

  std::vector<Positions> smallest_repairs(const Positions& droppable, const Positions& fixed,
                                          std::size_t limit) {
    std::vector<Positions> conflicts;
    std::vector<Positions> repairs;
    for (std::set<Positions> sets{{}}; repairs.empty() && !sets.empty();) {
      for (const Positions& dropped : std::exchange(sets, {})) {
        solver_.monitor.throw_if_stopped();
        assert(repairs.empty() || repairs[0].size() == dropped.size());
        const Positions* untouched = untouched_conflict(dropped, droppable, fixed, conflicts);
        if (untouched == nullptr) repairs.push_back(dropped);
        if (repairs.size() == limit) break;
        for (const std::size_t member : repairs.empty() ? *untouched : Positions()) {
          Positions larger = dropped;
          larger.insert(std::ranges::lower_bound(larger, member), member);
          sets.insert(std::move(larger));
        }
      }
    }
    return repairs;
  }

  /// A value that no product may have.
  std::optional<Choice> denied;

 private:
  /// One of `conflicts`, or a new one that is added to them; null if there is none.
  const Positions* untouched_conflict(const Positions& dropped, const Positions& droppable,
                                      const Positions& fixed, std::vector<Positions>& conflicts) {
    for (const Positions& known : conflicts) {
      if (std::ranges::find_first_of(known, dropped) == known.end()) return &known;
    }
    Positions rest;
    std::ranges::set_difference(droppable, dropped, std::back_inserter(rest));
    std::optional<Positions> found = conflict(rest, fixed);
    return found ? &conflicts.emplace_back(std::move(*found)) : nullptr;
  }

  WishSolver& solver_;
  std::span<const Wish> wishes_;
  std::span<const Choice> choices_;
  std::span<const Choice> given_;
};

/// The catalogue's own search is quicker.
std::vector<Concession> repairs_without_wishes(Feasibility& feasibility,
                                               std::span<const Choice> droppable,
                                               std::span<const Choice> kept, std::size_t limit) {
  std::vector<Choice> choices(droppable.begin(), droppable.end());
  std::vector<AttributeId> locked;
  for (const Choice choice : kept) {
    choices.push_back(choice);
    locked.push_back(choice.attribute);
  }
  std::vector<Concession> concessions;
  for (std::vector<Choice>& dropped : feasibility.repairs(choices, limit, locked)) {
    concessions.push_back({.choices = std::move(dropped)});
  }
  return concessions;
}

}  // namespace

std::vector<Positions> WishSolver::smallest_repairs(std::span<const Choice> droppable,
                                                    std::span<const Choice> kept,
                                                    std::size_t limit) {
  Members members(*this, droppable, kept);
  std::vector<Positions> repairs =
      members.smallest_repairs(members.chosen(), in_force.members, limit);
  for (Positions& repair : repairs) {
    for (std::size_t& member : repair) member -= wishes.size();
  }
  return repairs;
}

std::vector<Citation> WishSolver::standing_against(std::span<const Choice> choices,
                                                   std::optional<Choice> denied) {
  Positions rules;
  Positions others;
  for (const std::size_t member : in_force.members) {
    const PriceList::Condition* condition = wishes[member].condition;
    (condition != nullptr && !condition->is_sale_date ? rules : others).push_back(member);
  }
  if (rules.empty()) return {};
  Members members(*this, {}, choices);
  members.denied = denied;
  std::vector<Citation> cited;
  for (const std::size_t member : members.conflict(rules, others).value_or(Positions()))
    cited.push_back(wishes[member].condition->source);
  return cited;
}

std::optional<Clash> Wishlist::conflict(std::span<const Choice> choices,
                                        std::span<const Choice> given) {
  if (empty() && given.size() <= 1) {
    auto found = given.empty() ? feasibility_.conflict(choices)
                               : feasibility_.ruled_out_by(given[0], choices);
    return found ? std::optional(Clash{.choices = std::move(*found)}) : std::nullopt;
  }
  Members members(*solver_, choices, given);
  Positions conditions(solver_->wishes.size() - texts_.size());
  std::iota(conditions.begin(), conditions.end(), texts_.size());
  Positions free;
  std::ranges::set_difference(members.all(), conditions, std::back_inserter(free));
  // The day's conditions hold anyway, so the customer's part is made as small as they allow.
  std::optional<Positions> found = members.conflict(free, conditions);
  if (!found) return std::nullopt;
  std::ranges::copy(members.conflict(conditions, *found).value_or(Positions()),
                    std::back_inserter(*found));
  Clash clash{.choices = members.choices(*found)};
  for (const std::size_t member : *found) {
    if (member < texts_.size()) {
      clash.wishes.push_back(member);
    } else if (member < solver_->wishes.size()) {
      clash.conditions.push_back(member - texts_.size());
      const PriceList::Condition& condition = *solver_->wishes[member].condition;
      if (condition.is_sale_date) clash.off_sale.push_back(condition.source);
    }
  }
  // A price that is named must be one that can be paid today.
  conditions.insert(conditions.end(), clash.wishes.begin(), clash.wishes.end());
  Demands payable = solver_->demands_of(conditions);
  if (!std::exchange(payable.price_limits, {}).empty()) {
    // It must be in the customer's market, too.
    Row row = members.row(*found);
    for (const AttributeId id :
         price_list()->needs(options_of(catalogue_)->price().value_or(0), row)) {
      const auto choice = std::ranges::find(choices, id, &Choice::attribute);
      if (choice != choices.end() && id < row.size()) row[id] = choice->value;
    }
    const Amount lowest = solver_->cheapest(payable, row);
    if (lowest != unreachable) clash.lowest_price = Decimal{lowest};
  }
  return clash;
}

std::optional<Clash> Wishlist::ruled_out_by(Choice value, std::span<const Choice> choices) {
  std::vector<Choice> others(choices.begin(), choices.end());
  std::erase_if(others, [&](Choice choice) { return choice.attribute == value.attribute; });
  return conflict(others, {&value, 1});
}

std::vector<Concession> Wishlist::repairs(std::span<const Choice> droppable,
                                          std::span<const Choice> kept, std::size_t limit) {
  if (limit == 0) return {};
  if (empty() && !kept.empty()) return repairs_without_wishes(feasibility_, droppable, kept, limit);
  Members members(*solver_, droppable, kept);
  Positions free;
  Positions conditions;
  for (const std::size_t member : members.all()) {
    (member >= texts_.size() && member < solver_->wishes.size() ? conditions : free)
        .push_back(member);
  }
  if (!members.fit(conditions)) return {};
  std::vector<Concession> concessions;
  for (Positions& dropped : members.smallest_repairs(free, conditions, limit)) {
    std::vector<Choice> choices = members.choices(dropped);
    dropped.resize(dropped.size() - choices.size());
    concessions.push_back({std::move(choices), std::move(dropped)});
  }
  return concessions;
}

std::vector<Citation> Wishlist::rules_against(const Clash& clash, std::span<const Choice> given) {
  Positions members = clash.wishes;
  for (const std::size_t condition : clash.conditions) members.push_back(texts_.size() + condition);
  std::vector<Choice> choices = clash.choices;
  choices.insert(choices.end(), given.begin(), given.end());
  const Demands before = solver_->in_force;
  impose(solver_->demands_of(members));
  std::vector<Citation> rules;
  try {
    rules = feasibility_.rules_against(choices);
  } catch (...) {
    impose(before);
    throw;
  }
  impose(before);
  rules.insert(rules.end(), clash.off_sale.begin(), clash.off_sale.end());
  return rules;
}

}  // namespace conet
