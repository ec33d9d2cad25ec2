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

// The rules behind a budget are found with its sum as gates, which a solver can refute only if it
// has few terms.
constexpr std::size_t most_cited_terms = 24;

/// The wishes and the choices of a question, numbered in that order.
class Members {
 public:
  Members(WishSolver& solver, std::span<const Wish> wishes, std::span<const Choice> choices,
          std::span<const Choice> given)
      : solver_(solver), wishes_(wishes), choices_(choices), given_(given) {}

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
    return solver_.find(wishes_.empty() ? solver_.in_force : solver_.demands_of(wishes_, members),
                        row(members));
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

bool can_cite(const Demands& demands, const WishSolver& solver) {
  const Demands budgets{.budgets = demands.budgets};
  const std::vector<AttributeId> scope = solver.scope_of(budgets);
  return std::set(scope.begin(), scope.end()).size() <= most_cited_terms;
}

}  // namespace

std::vector<Positions> WishSolver::smallest_repairs(std::span<const Choice> droppable,
                                                    std::span<const Choice> kept,
                                                    std::size_t limit) {
  Members members(*this, {}, droppable, kept);
  return members.smallest_repairs(members.all(), {}, limit);
}

std::optional<Clash> Wishlist::conflict(std::span<const Choice> choices,
                                        std::span<const Choice> given) {
  if (empty() && given.size() <= 1) {
    auto found = given.empty() ? feasibility_.conflict(choices)
                               : feasibility_.ruled_out_by(given[0], choices);
    return found ? std::optional(Clash{.choices = std::move(*found)}) : std::nullopt;
  }
  Members members(*solver_, wishes_, choices, given);
  const std::optional<Positions> found = members.conflict(members.all());
  if (!found) return std::nullopt;
  Clash clash{.choices = members.choices(*found)};
  for (const std::size_t member : *found) {
    if (member < texts_.size()) {
      clash.wishes.push_back(member);
    } else if (member < wishes_.size()) {
      clash.off_sale.push_back(off_sale_[member - texts_.size()]);
    }
  }
  if (has_prices() && solver_->demands_of(wishes_, *found).price_limit() != no_limit) {
    // A price that is named must be one that can be paid today.
    Positions on_sale = *found;
    for (std::size_t row = texts_.size(); row < wishes_.size(); ++row) on_sale.push_back(row);
    clash.lowest_price = as_price(solver_->cheapest(
        solver_->demands_of(wishes_, on_sale).with_price_limit(no_limit), members.row(*found)));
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
  Members members(*solver_, wishes_, droppable, kept);
  Positions free;
  Positions sale_dates;
  for (const std::size_t member : members.all()) {
    (member >= texts_.size() && member < wishes_.size() ? sale_dates : free).push_back(member);
  }
  if (!members.fit(sale_dates)) return {};
  std::vector<Concession> concessions;
  for (Positions& dropped : members.smallest_repairs(free, sale_dates, limit)) {
    std::vector<Choice> choices = members.choices(dropped);
    dropped.resize(dropped.size() - choices.size());
    concessions.push_back({std::move(choices), std::move(dropped)});
  }
  return concessions;
}

std::vector<Citation> Wishlist::rules_against(const Clash& clash, std::span<const Choice> given) {
  Positions members = clash.wishes;
  for (std::size_t row = 0; row < off_sale_.size(); ++row) {
    if (std::ranges::count(clash.off_sale, off_sale_[row]) > 0)
      members.push_back(texts_.size() + row);
  }
  Demands demands = solver_->demands_of(wishes_, members);
  std::vector<Citation> rules;
  if (can_cite(demands, *solver_)) {
    std::vector<Choice> choices = clash.choices;
    choices.insert(choices.end(), given.begin(), given.end());
    const Demands before = solver_->in_force;
    impose(std::move(demands));
    try {
      rules = feasibility_.rules_against(choices);
    } catch (...) {
      impose(before);
      throw;
    }
    impose(before);
  }
  rules.insert(rules.end(), clash.off_sale.begin(), clash.off_sale.end());
  return rules;
}

std::vector<Citation> Wishlist::rules_forcing(Choice value, std::span<const Choice> choices) {
  if (!can_cite(solver_->in_force, *solver_)) return {};
  return feasibility_.rules_forcing(value, choices);
}

}  // namespace conet
