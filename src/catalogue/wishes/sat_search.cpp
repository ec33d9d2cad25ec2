// Budgets and lowest prices on the SAT solver, by core-guided optimisation with MaxSAT resolution
// (Narodytska and Bacchus, "Maximum Satisfiability Using Core-Guided MaxSAT Resolution", 2014). A
// sum is a lower bound plus penalties. The solver is asked to avoid all penalties; where it cannot,
// it names a core, of which one must be paid. That raises the lower bound, and the core gives way
// to new penalties for paying a second one. Heavy penalties go first, so that good products turn up
// early, and a budget is settled as soon as a product is within it or the bound beyond it.
//
// One budget is met in this way, and any others as gates. Every clause that is added only defines a
// new variable, so one solver serves all questions.
//
// Invariant: on every product that meets the assumptions, the sum is the lower bound plus the
// penalties that the product must pay.
#include "catalogue/wishes/sat_search.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <set>
#include <utility>

namespace conet {
namespace {

// Each call assigns every variable, those of old cores too, while a new solver must learn anew. So
// it is replaced once it has twice the variables that it needs, and this many more.
constexpr int spare_variables = 20'000;
// Each round of minimise() takes in the penalties down to this fraction of the heaviest one left. A
// larger ratio takes fewer rounds, but mixes unlike weights in a core, which raises the bound less.
constexpr Amount stratum_ratio = 4;

}  // namespace

SatSearch::SatSearch(const CatalogueData& data, WishTerms& terms, const Monitor& monitor)
    : data_(data), terms_(terms), monitor_(monitor), cnf_(*data.schema, data.live) {
  cnf_.require(data.formula());
}

bool SatSearch::renew_if_too_large() {
  const auto defined = static_cast<int>(gate_literals_.size());
  if (sat_ && sat_->variables() <= 2 * (cnf_.variables() + defined) + spare_variables) return false;
  cnf_.add_to(sat_.emplace(monitor_, cnf_.variables()));
  gate_literals_.clear();
  steps_.clear();
  solved_.reset();
  return true;
}

Literal SatSearch::literal_of(GateId root) {
  const Formula& formula = terms_.gates.formula();
  gate_literals_.resize(formula.gates.size());
  if (gate_literals_[root] != 0) return gate_literals_[root];
  for (const GateId id : formula.cone(root)) {
    if (gate_literals_[id] != 0) continue;
    const Formula::Gate& gate = formula.gates[id];
    // "All" is "not any is false", and a negation is "any of one is false".
    const int sign =
        gate.kind == Formula::Kind::all || gate.kind == Formula::Kind::negation ? -1 : 1;
    const Literal any = sat_->new_literal();
    std::vector<Literal> clause{-any};
    for (const std::uint32_t operand : formula.operands_of(gate)) {
      clause.push_back(gate.kind == Formula::Kind::test
                           ? cnf_.literal({gate.attribute, static_cast<ValueId>(operand)})
                           : sign * gate_literals_[operand]);
      sat_->add_clause({-clause.back(), any});
    }
    sat_->add_clause(clause);
    gate_literals_[id] = gate.kind == Formula::Kind::all ? -any : any;
  }
  return gate_literals_[root];
}

/// The attribute's least amount, and a penalty for each step from one amount up to the next.
const SatSearch::Objective& SatSearch::steps_of(std::size_t measure, AttributeId attribute) {
  const auto [entry, is_new] = steps_.try_emplace({measure, attribute});
  Objective& steps = entry->second;
  if (!is_new) return steps;
  const std::vector<Amount>& amounts = terms_.measures[measure].sum.by_value.at(attribute);
  std::vector<ValueId> values;
  data_.live.for_each(attribute, [&](ValueId value) { values.push_back(value); });
  std::ranges::stable_sort(values, {}, [&](ValueId value) { return amounts[value]; });
  Amount reached = steps.lower_bound = amounts[values[0]];
  for (const ValueId value : values) {
    if (amounts[value] > reached) {
      const Literal step = sat_->new_literal();
      sat_->freeze(step);
      sat_->prefer(-step);
      if (!steps.penalties.empty()) sat_->add_clause({-step, steps.penalties.back().literal});
      steps.penalties.push_back({step, amounts[value] - std::exchange(reached, amounts[value])});
    }
    if (steps.penalties.empty()) continue;
    sat_->add_clause({-cnf_.literal({attribute, value}), steps.penalties.back().literal});
  }
  return steps;
}

SatSearch::Objective SatSearch::objective_of(std::size_t measure, RowView choices) {
  const LinearSum& sum = terms_.measures[measure].sum;
  Objective objective;
  for (const auto& [attribute, amounts] : sum.by_value) {
    if (choices[attribute] != open_value) {
      objective.lower_bound += amounts[choices[attribute]];
      continue;
    }
    const Objective& steps = steps_of(measure, attribute);
    objective.lower_bound += steps.lower_bound;
    objective.penalties.insert(objective.penalties.end(), steps.penalties.begin(),
                               steps.penalties.end());
  }
  for (const auto& [gate, amount] : sum.by_gate) {
    // Missing a discount is a penalty.
    objective.lower_bound += std::min<Amount>(amount, 0);
    const Literal paid = sat_->new_literal();
    sat_->add_clause({amount > 0 ? -literal_of(gate) : literal_of(gate), paid});
    objective.penalties.push_back({paid, std::abs(amount)});
  }
  return objective;
}

/// For the present assumptions.
SatSearch::Objective SatSearch::best_objective(std::size_t measure, RowView choices) {
  Objective fresh = objective_of(measure, choices);
  if (measure != WishTerms::price || !solved_ || solved_->price.lower_bound <= fresh.lower_bound)
    return fresh;
  std::vector<Literal> sorted = assumptions_;
  std::ranges::sort(sorted);
  return std::ranges::includes(sorted, solved_->assumptions) ? solved_->price : fresh;
}

/// All but the budget on `measure`.
void SatSearch::assume(const Demands& demands, std::size_t measure, RowView choices) {
  assumptions_.clear();
  for (const AttributeId attribute : IdRange<AttributeId>(choices.size())) {
    if (choices[attribute] != open_value)
      assumptions_.push_back(cnf_.literal({attribute, choices[attribute]}));
  }
  for (const Choice choice : demands.excluded) assumptions_.push_back(-cnf_.literal(choice));
  for (const GateId gate : demands.gates) assumptions_.push_back(literal_of(gate));
  for (const Budget budget : demands.budgets) {
    if (budget.measure != measure) assumptions_.push_back(literal_of(terms_.gate_of(budget)));
  }
}

bool SatSearch::solve_without(std::span<const Literal> penalties) {
  std::vector<Literal> assumptions = assumptions_;
  for (const Literal penalty : penalties) assumptions.push_back(-penalty);
  return sat_->solve(assumptions);
}

/// After the solver could not avoid all of `tried`.
void SatSearch::relax(std::vector<Literal> tried, Objective& objective,
                      std::vector<Penalty>& added) {
  // A second proof, from the other end, often needs fewer of them.
  for (std::size_t before = SIZE_MAX;; before = tried.size()) {
    std::erase_if(tried, [&](Literal penalty) { return !sat_->was_used(-penalty); });
    if (tried.size() <= 2 || tried.size() == before) break;
    std::ranges::reverse(tried);
    [[maybe_unused]] const bool is_avoided = solve_without(tried);
    assert(!is_avoided);
  }
  if (tried.empty()) {
    objective.lower_bound = unreachable;
    return;
  }
  const std::set<Literal> core(tried.begin(), tried.end());
  Amount least = unreachable;
  for (const auto [literal, weight] : objective.penalties) {
    if (core.contains(literal)) least = std::min(least, weight);
  }
  objective.lower_bound += least;
  for (auto& [literal, weight] : objective.penalties) weight -= core.contains(literal) ? least : 0;
  std::erase_if(objective.penalties, [](Penalty penalty) { return penalty.weight == 0; });

  Literal earlier = tried[0];
  for (const Literal literal : std::span(tried).subspan(1)) {
    const Literal both = sat_->new_literal();
    const Literal either = sat_->new_literal();
    sat_->add_clause({-earlier, -literal, both});
    sat_->add_clause({-earlier, either});
    sat_->add_clause({-literal, either});
    added.push_back({both, least});
    earlier = either;
  }
}

/// The least value of the measure, or the first that is at most `enough`, with its product; or
/// `unreachable` if all are beyond `limit`. Without an early end, the objective is left with that
/// least value as its lower bound.
Amount SatSearch::minimise(std::size_t measure, Objective& objective, Amount enough, Amount limit,
                           RowSpan product) {
  Amount best = unreachable;
  Amount threshold = std::exchange(objective.is_relaxed, true) ? 0 : unreachable;
  // New penalties wait until the old ones have no core left, which keeps the cores small.
  std::vector<Penalty> added;
  Row found(product.size());
  while (objective.lower_bound <= limit && best > std::max(enough, objective.lower_bound)) {
    // A penalty that alone would take the sum past the limit, or past the best so far, cannot wait.
    threshold = std::min(threshold, std::min(limit + 1, best) - objective.lower_bound);
    std::vector<Literal> avoided;
    Amount heaviest_left = 0;
    for (const auto [literal, weight] : objective.penalties) {
      if (weight >= threshold) {
        avoided.push_back(literal);
      } else {
        heaviest_left = std::max(heaviest_left, weight);
      }
    }
    if (!solve_without(avoided)) {
      relax(std::move(avoided), objective, added);
      continue;
    }
    for (const AttributeId id : IdRange<AttributeId>(found.size()))
      found[id] = cnf_.value_of(id, *sat_);
    const Amount value = terms_.value_of(terms_.measures[measure].sum, found);
    if (value < best && value <= limit) std::ranges::copy(found, product.begin());
    best = std::min(best, value);
    assert(heaviest_left > 0 || !added.empty() || value == objective.lower_bound);
    if (added.empty()) threshold = heaviest_left / stratum_ratio;
    objective.penalties.insert(objective.penalties.end(), added.begin(), added.end());
    added.clear();
  }
  objective.penalties.insert(objective.penalties.end(), added.begin(), added.end());
  return best <= limit ? best : unreachable;
}

bool SatSearch::find(const Demands& demands, RowView choices, RowView /*hint*/, RowSpan product) {
  renew_if_too_large();
  const auto [measure, limit] = demands.budgets_or_unlimited()[0];
  assume(demands, measure, choices);
  Objective objective = best_objective(measure, choices);
  return minimise(measure, objective, limit, limit, product) != unreachable;
}

Amount SatSearch::cheapest(const Demands& demands, RowView choices, RowSpan product) {
  renew_if_too_large();
  assume(demands, WishTerms::price, choices);
  Solved solved{assumptions_, best_objective(WishTerms::price, choices)};
  const Amount least =
      minimise(WishTerms::price, solved.price, demands.price_floor, demands.price_limit(), product);
  std::ranges::sort(solved.assumptions);
  solved_ = std::move(solved);
  return least;
}

void SatSearch::valid_values(const Demands& demands, RowView choices, std::size_t first,
                             std::size_t end, ValueSet& valid) {
  // The search for each value can then start from the cores that all of them share.
  Row product(choices.size());
  const bool is_worth_it = demands.price_limit() != no_limit && end > first + 1;
  if (is_worth_it && cheapest(demands, choices, product) == unreachable) return;
  confirm_values(demands, choices, first, end, demands.allowed, valid);
}

void SatSearch::lowest_prices(const Demands& demands, RowView choices, CostTable& lowest) {
  Row trial(choices.begin(), choices.end());
  Row product = trial;
  // A product at the lowest price of all settles each of its values.
  const auto settle = [&](Amount price) {
    for (std::size_t id = 0; id < lowest.size(); ++id) lowest[id][product[id]] = price;
  };
  const Amount least = cheapest(demands, choices, product);
  if (least != unreachable) settle(least);
  for (const bool is_chosen : {false, true}) {
    for (const AttributeId attribute : IdRange<AttributeId>(lowest.size())) {
      if ((choices[attribute] != open_value) != is_chosen) continue;
      demands.allowed.for_each(attribute, [&](ValueId value) {
        Amount& entry = lowest[attribute][value];
        if (entry != unreachable) return;
        trial[attribute] = value;
        if (is_chosen) {
          entry = cheapest(demands, trial, product);
          return;
        }
        if (renew_if_too_large()) cheapest(demands, choices, product);
        assume(demands, WishTerms::price, trial);
        Objective objective = best_objective(WishTerms::price, trial);
        entry = minimise(WishTerms::price, objective, demands.price_floor, no_limit, product);
        if (entry == least && least != unreachable) settle(least);
      });
      trial[attribute] = choices[attribute];
    }
  }
}

}  // namespace conet
