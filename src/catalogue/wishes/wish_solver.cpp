// A wish about one attribute only takes values away, and a budget only bounds a search, so neither
// needs a new graph: the one that knows the discounts serves all such questions. A wish that ties
// attributes together is built into a graph of its own, of which the latest few are kept. The SAT
// solver answers where there is no diagram, or a graph would be too large.
//
// Invariant: a graph answers only demands whose gates it was built with.
#include "catalogue/wishes/wish_solver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/sorting.hpp"
#include "catalogue/options/options_table.hpp"
#include "catalogue/rules/sum_encoding.hpp"

namespace conet {
namespace {

// Enough for the subsets of a few wishes that a conflict tries, within some 200 MB.
constexpr std::size_t most_graphs = 8;
constexpr std::size_t most_kept_edges = 4'000'000;
// Measures and gates are never dropped, so past these a new solver takes over. Each measure keeps a
// cost for each edge.
constexpr std::size_t most_measures = 8;
constexpr std::size_t most_operands = 2'000'000;

void append(std::vector<AttributeId>& scope, const std::vector<AttributeId>& more) {
  scope.insert(scope.end(), more.begin(), more.end());
}

}  // namespace

WishSolver::WishSolver(const Catalogue& catalogue)
    : in_force{.allowed = CatalogueData::of(catalogue).live},
      catalogue_(catalogue),
      choices_(catalogue.schema().open_row()),
      product_(choices_) {
  LinearSum price;
  if (const OptionsTable* table = data().options.get()) {
    totals_ = totals_of(*table, data().schema->attributes(), terms_.gates);
    if (const auto position = table->price()) price = totals_[*position].sum;
    for (const NamedSum& total : totals_) append(totalled_, scope_of(total.sum));
    for (const std::vector<Choice>& missing : table->missing) {
      for (const Choice choice : missing) totalled_.push_back(choice.attribute);
    }
    sort_unique(totalled_);
  }
  base_price_ = measure_for(price).second;
  price_has_hidden_ = is_hidden(scope_of(price));
  price.negate();
  negated_price_ = measure_for(price).first;
}

bool WishSolver::is_too_large() const {
  return terms_.measures.size() > most_measures + 2 * totals_.size() ||
         terms_.gates.formula().operands.size() > most_operands;
}

bool WishSolver::is_hidden(std::span<const AttributeId> attributes) const {
  return std::ranges::any_of(attributes, [&](AttributeId id) { return id >= data().base->size(); });
}

/// For a gate that tests no other attribute.
std::vector<bool> WishSolver::passing_values(GateId gate, AttributeId attribute) {
  std::vector<bool> passes;
  for (const ValueId value : data().schema->value_ids(attribute)) {
    choices_[attribute] = value;
    passes.push_back(terms_.gates.formula().holds(gate, choices_));
  }
  return passes;
}

std::pair<std::size_t, Amount> WishSolver::measure_for(const LinearSum& sum) {
  LinearSum plain{.constant = sum.constant, .by_value = sum.by_value};
  for (const auto& [gate, amount] : sum.by_gate) {
    if (amount == 0) continue;
    const std::vector<AttributeId> scope = terms_.gates.formula().scope(gate);
    if (gate == FormulaBuilder::always) plain.constant += amount;
    if (scope.size() > 1 && amount != 0) plain.by_gate[gate] = amount;
    if (scope.size() != 1) continue;
    std::vector<Amount> amounts;
    for (const bool passes : passing_values(gate, scope[0])) amounts.push_back(passes ? amount : 0);
    plain.add({.by_value = {{scope[0], std::move(amounts)}}});
  }
  const Amount constant = std::exchange(plain.constant, 0);
  const auto found = std::ranges::find(terms_.measures, plain, &Measure::sum);
  const std::size_t measure = found - terms_.measures.begin();
  if (measure == terms_.measures.size()) {
    Amount step = 0;
    for (const auto& [gate, amount] : plain.by_gate) step = std::gcd(step, amount);
    for (const auto& [attribute, amounts] : plain.by_value) {
      for (const Amount amount : amounts) step = std::gcd(step, amount);
    }
    terms_.measures.push_back({std::move(plain), std::max<Amount>(step, 1)});
  }
  return {measure, constant};
}

GateId WishSolver::unfolded(GateId root) {
  return terms_.gates.substitute(root, [&](GateId id) {
    const Conditions::Comparison* made = terms_.gates.comparison(id);
    if (made == nullptr) return id;
    LinearSum excess = terms_.gates.sums()[made->sum];
    excess.constant = -made->most;
    return compare_with_zero(excess, Relation::at_most, terms_.gates);
  });
}

Wish WishSolver::wish_for(Conjunct conjunct) {
  Wish wish;
  std::vector<LinearSum> budgets;
  for (const bool is_negated : {false, true}) {
    const auto* made =
        terms_.gates.comparison(is_negated ? terms_.gates.negation(conjunct.gate) : conjunct.gate);
    if (made == nullptr) continue;
    LinearSum& excess = budgets.emplace_back(terms_.gates.sums()[made->sum]);
    excess.constant = -made->most - (is_negated ? 1 : 0);
    if (is_negated) excess.negate();
    for (const NamedSum& total : totals_) {
      const auto multiple = terms_.gates.multiple_of(total.sum);
      if (multiple.sum != made->sum) continue;
      excess.multiply({.constant = std::abs(multiple.factor) * Decimal::one});
      break;
    }
    conjunct.gate = FormulaBuilder::always;
  }
  conjunct.gate = unfolded(conjunct.gate);
  for (const LinearSum& excess : budgets) {
    const auto [measure, constant] = measure_for(excess);
    // Down to a value that the measure can have, which spares proving that none lies in between.
    const Amount step = terms_.measures[measure].step;
    wish.budgets.push_back({measure, -constant - (-constant % step + step) % step});
  }
  if (conjunct.gate == FormulaBuilder::always) return wish;
  std::vector<AttributeId> scope = terms_.gates.formula().scope(conjunct.gate);
  if (scope.size() > 1) {
    wish.gate = conjunct.gate;
    return wish;
  }
  // A wish that can never hold rules out all values of any one attribute.
  const AttributeId attribute = scope.empty() ? AttributeId{} : scope[0];
  const std::vector<bool> passes = passing_values(conjunct.gate, attribute);
  for (const ValueId value : data().schema->value_ids(attribute)) {
    if (!passes[value]) wish.excluded.push_back({attribute, value});
  }
  return wish;
}

Demands WishSolver::demands_of(std::span<const Wish> wishes,
                               std::span<const std::size_t> positions) const {
  Demands demands{.allowed = data().live};
  for (const std::size_t position : positions) {
    if (position >= wishes.size()) continue;
    const Wish& wish = wishes[position];
    for (const auto [attribute, value] : wish.excluded) {
      if (!demands.allowed.contains(attribute, value)) continue;
      demands.allowed.erase(attribute, value);
      demands.excluded.push_back({attribute, value});
    }
    if (wish.gate != FormulaBuilder::always) demands.gates.push_back(wish.gate);
    for (const Budget budget : wish.budgets) {
      demands.limit(budget);
      if (budget.measure == negated_price_ && budget.measure != WishTerms::price) {
        demands.price_floor = std::max(demands.price_floor, -budget.limit);
      }
    }
  }
  std::ranges::sort(demands.gates);
  demands.has_hidden = is_hidden(scope_of(demands));
  return demands;
}

std::vector<AttributeId> WishSolver::scope_of(const LinearSum& sum) const {
  std::vector<AttributeId> scope;
  scope.reserve(sum.by_value.size());
  for (const auto& [attribute, amounts] : sum.by_value) scope.push_back(attribute);
  for (const auto& [gate, amount] : sum.by_gate) append(scope, terms_.gates.formula().scope(gate));
  return scope;
}

std::vector<AttributeId> WishSolver::scope_of(const Demands& demands) const {
  std::vector<AttributeId> scope;
  scope.reserve(demands.excluded.size());
  for (const Choice choice : demands.excluded) scope.push_back(choice.attribute);
  for (const GateId gate : demands.gates) append(scope, terms_.gates.formula().scope(gate));
  for (const Budget budget : demands.budgets)
    append(scope, scope_of(terms_.measures[budget.measure].sum));
  return scope;
}

Formula WishSolver::formula_in_force() {
  FormulaBuilder gates;
  std::vector<GateId> roots;
  roots.reserve(in_force.excluded.size());
  for (const auto [attribute, value] : in_force.excluded) {
    roots.push_back(gates.negation(gates.test(attribute, {value})));
  }
  const Formula& shared = terms_.gates.formula();
  for (const GateId gate : in_force.gates) roots.push_back(gates.copy(shared, gate));
  for (const Budget budget : in_force.budgets)
    roots.push_back(gates.copy(shared, terms_.gate_of(budget)));
  return gates.with_roots(std::move(roots));
}

/// Null if there is no diagram, or the graph would be too large.
GraphSearch* WishSolver::graph_for(const Demands& demands, bool with_hidden) {
  const Diagram* diagram = data().diagram(with_hidden || demands.has_hidden || price_has_hidden_);
  if (diagram == nullptr) return nullptr;
  std::vector<GateId> watched;
  const auto watch = [&](std::size_t measure) {
    for (const auto& [gate, amount] : terms_.measures[measure].sum.by_gate) {
      if (std::ranges::find(watched, gate) == watched.end()) watched.push_back(gate);
    }
  };
  watch(WishTerms::price);
  for (const Budget budget : demands.budgets) {
    if (budget.measure != WishTerms::price) watch(budget.measure);
  }
  const auto found = std::ranges::find_if(graphs_, [&](const Graph& graph) {
    return graph.diagram == diagram && graph.required == demands.gates && graph.watched == watched;
  });
  if (found != graphs_.end()) {
    graphs_.splice(graphs_.begin(), graphs_, found);
    return found->search.get();
  }

  std::size_t edges = 0;
  std::size_t count = 0;
  graphs_.remove_if([&](const Graph& graph) {
    edges += graph.search ? graph.search->edges() : 0;
    return ++count >= most_graphs || edges > most_kept_edges;
  });
  std::optional<ProductGraph> built = ProductGraph::build(
      *diagram, data().live, terms_.gates.formula(), demands.gates, watched, monitor);
  graphs_.push_front(
      {diagram, demands.gates, std::move(watched),
       built ? std::make_unique<GraphSearch>(std::move(*built), *data().schema, terms_, monitor)
             : nullptr});
  return graphs_.front().search.get();
}

/// Widens the choices into `choices_`. Null if it is plain that no product will be found.
ProductSearch* WishSolver::search_for(const Demands& demands, RowView choices,
                                      bool is_about_hidden) {
  if (data().is_empty || demands.price_floor > demands.price_limit()) return nullptr;
  for (const AttributeId id : IdRange<AttributeId>(choices.size())) {
    if (choices[id] != open_value && choices[id] >= data().schema->domain_size(id)) return nullptr;
  }
  widen(choices, choices_);
  if (GraphSearch* graph = graph_for(demands, is_about_hidden || data().has_hidden(choices)))
    return graph;
  if (!sat_) sat_ = std::make_unique<SatSearch>(data(), terms_, monitor);
  return sat_.get();
}

bool WishSolver::find(const Demands& demands, RowView choices, RowView hint) {
  ProductSearch* search = search_for(demands, choices, choices.size() > data().base->size());
  return search != nullptr && search->find(demands, choices_, hint, product_);
}

Amount WishSolver::cheapest(const Demands& demands, RowView choices, bool with_hidden) {
  ProductSearch* search = search_for(demands, choices, with_hidden);
  return search == nullptr ? unreachable : search->cheapest(demands, choices_, product_);
}

bool WishSolver::find_product(RowView choices, RowView hint, RowSpan product) {
  if (!find(in_force, choices, hint)) return false;
  std::copy_n(product_.begin(), choices.size(), product.begin());
  return true;
}

void WishSolver::valid_values(RowView choices, ValueSet& valid) {
  if (ProductSearch* search = search_for(in_force, choices, choices.size() > data().base->size()))
    search->valid_values(in_force, choices_, 0, choices.size(), valid);
}

void WishSolver::valid_values_of(AttributeId attribute, RowView choices, ValueSet& valid) {
  if (ProductSearch* search = search_for(in_force, choices, attribute >= data().base->size()))
    search->valid_values(in_force, choices_, attribute, attribute + 1U, valid);
}

CostTable WishSolver::lowest_prices(const Demands& demands, RowView choices,
                                    std::size_t attributes) {
  CostTable lowest;
  for (const AttributeId attribute : IdRange<AttributeId>(attributes)) {
    lowest.emplace_back(data().schema->domain_size(attribute), unreachable);
  }
  const Demands unlimited = demands.with_price_limit(no_limit);
  if (ProductSearch* search = search_for(unlimited, choices, attributes > data().base->size()))
    search->lowest_prices(unlimited, choices_, lowest);
  return lowest;
}

}  // namespace conet
