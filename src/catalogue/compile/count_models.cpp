// Exact model counting by search, for catalogues that have no diagram. Decide a variable,
// propagate, split the clauses that are left into components that share no variable, and multiply
// their counts. A component that comes up again is looked up (Thurley, 2006). Variables are decided
// in the reverse of a minimum-degree elimination order, which cuts components apart early (Korhonen
// and Järvisalo, 2021). A diagram cannot do the same, because it has one order for all its paths.
//
// Invariant: only counted variables are decided while a component has any. A component without them
// counts 1 or 0, so products that differ only in hidden attributes count once.
#include "catalogue/compile/count_models.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <cassert>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "catalogue/solver/propagator.hpp"
#include "circuit/elimination_order.hpp"

namespace conet {
namespace {

using Count = boost::multiprecision::cpp_int;

struct OverBudget {};

class ModelCounter {
 public:
  ModelCounter(const Cnf& cnf, std::vector<bool> is_counted, std::size_t memory_bytes,
               const Monitor& monitor)
      : cnf_(cnf),
        propagator_(cnf),
        is_counted_(std::move(is_counted)),
        monitor_(monitor),
        bytes_left_(memory_bytes),
        // A step is a look at a clause or a literal, so the default is a few seconds.
        steps_left_(memory_bytes),
        variable_visits_(is_counted_.size()),
        clause_visits_(cnf.size()) {}

  Count count() {
    if (propagator_.is_refuted()) return 0;
    std::vector<std::vector<std::uint32_t>> edges;
    for (std::uint32_t index = 0; index < cnf_.size(); ++index) {
      if (is_satisfied(index)) continue;
      edges.emplace_back();
      for (const Literal literal : cnf_.clause(index)) {
        if (propagator_.is_open(literal)) edges.back().push_back(std::abs(literal));
      }
    }
    ranks_ = elimination_ranks(is_counted_.size(), std::move(edges), monitor_);
    std::vector<Literal> all;
    for (Literal variable = 1; variable <= cnf_.variables(); ++variable) all.push_back(variable);
    return count_open(all, 0);
  }

 private:
  /// Its sorted variables, then 0 and the sorted numbers of its clauses that have lost a literal.
  /// The other clauses follow from the variables.
  using Component = std::vector<Literal>;

  static void spend(std::size_t& left, std::size_t amount) {
    if (amount > left) throw OverBudget();
    left -= amount;
  }

  bool is_satisfied(std::uint32_t index) {
    spend(steps_left_, cnf_.clause(index).size());
    return std::ranges::any_of(cnf_.clause(index),
                               [&](Literal literal) { return propagator_.is_true(literal); });
  }

  /// Adds the clause's open variables that are new, and says whether it has lost a literal.
  bool add_variables(std::uint32_t index, Component& component) {
    bool is_shortened = false;
    for (const Literal literal : cnf_.clause(index)) {
      if (!propagator_.is_open(literal)) {
        is_shortened = true;
      } else if (std::exchange(variable_visits_[std::abs(literal)], visit_) != visit_) {
        component.push_back(std::abs(literal));
      }
    }
    return is_shortened;
  }

  Component component_of(Literal variable) {
    Component component{variable};
    variable_visits_[variable] = visit_;
    std::vector<Literal> shortened;
    for (std::size_t next = 0; next < component.size(); ++next) {
      for (const Literal literal : {component[next], -component[next]}) {
        spend(steps_left_, propagator_.occurrences(literal).size());
        for (const std::uint32_t index : propagator_.occurrences(literal)) {
          if (std::exchange(clause_visits_[index], visit_) == visit_ || is_satisfied(index))
            continue;
          if (add_variables(index, component)) shortened.push_back(static_cast<Literal>(index));
        }
      }
    }
    std::ranges::sort(component);
    std::ranges::sort(shortened);
    component.push_back(0);
    component.insert(component.end(), shortened.begin(), shortened.end());
    return component;
  }

  /// Over those of the variables that are open, which no clause ties to any other open ones.
  Count count_open(std::span<const Literal> variables, std::size_t depth) {
    ++visit_;
    std::vector<Component> components;
    std::size_t free_variables = 0;
    for (const Literal variable : variables) {
      if (!propagator_.is_open(variable) || variable_visits_[variable] == visit_) continue;
      if (Component component = component_of(variable); component[1] != 0) {
        components.push_back(std::move(component));
      } else if (is_counted_[variable]) {
        ++free_variables;
      }
    }
    Count product;
    bit_set(product, free_variables);
    for (Component& component : components) {
      if (product != 0) product *= count_component(std::move(component), depth + 1);
    }
    return product;
  }

  const Count& count_component(Component component, std::size_t depth) {
    // Two frames for each decision, of a few hundred bytes each, must fit a thread's stack.
    constexpr std::size_t most_depth = 2'500;
    // Roughly a node of the hash table, with its count and what the allocator adds.
    constexpr std::size_t bytes_per_entry = 128;
    if (const auto known = counts_.find(component); known != counts_.end()) return known->second;
    if (depth > most_depth) throw OverBudget();
    spend(bytes_left_, component.capacity() * sizeof(Literal) + bytes_per_entry);
    monitor_.throw_if_stopped();

    const std::span<const Literal> variables(component.begin(), std::ranges::find(component, 0));
    const Literal decided = std::ranges::max(variables, {}, [&](Literal variable) {
      return std::pair<bool, std::uint32_t>(is_counted_[variable], ranks_[variable]);
    });
    const std::size_t trail_size = propagator_.trail().size();
    Count sum = 0;
    for (const Literal literal : {-decided, decided}) {
      if (sum != 0 && !is_counted_[decided]) break;
      propagator_.assume(literal);
      if (propagator_.propagate()) sum += count_open(variables, depth);
      propagator_.backtrack(trail_size);
    }
    assert(is_counted_[decided] || sum <= 1);
    return counts_.emplace(std::move(component), std::move(sum)).first->second;
  }

  const Cnf& cnf_;
  Propagator propagator_;
  /// By variable, as are the ranks.
  std::vector<bool> is_counted_;
  std::vector<std::uint32_t> ranks_;
  const Monitor& monitor_;
  std::size_t bytes_left_;
  std::size_t steps_left_;
  std::unordered_map<Component, Count, boost::hash<Component>> counts_;

  // A mark other than `visit_` is from an earlier split.
  std::uint64_t visit_ = 0;
  std::vector<std::uint64_t> variable_visits_;
  std::vector<std::uint64_t> clause_visits_;
};

}  // namespace

std::optional<std::string> count_models(const Formula& formula, const Schema& schema,
                                        const ValueSet& domains, std::size_t visible,
                                        std::size_t memory_bytes, const Monitor& monitor) {
  Cnf cnf(schema, domains, {.is_exact = true});
  cnf.require(formula);
  // With nothing hidden, the gates' variables follow from the counted ones, and may be decided too.
  std::vector<bool> is_counted(cnf.variables() + 1, visible == schema.size());
  for (const AttributeId attribute : IdRange<AttributeId>(visible)) {
    for (const ValueId value : schema.value_ids(attribute))
      is_counted[std::abs(cnf.literal({attribute, value}))] = true;
  }
  try {
    return ModelCounter(cnf, std::move(is_counted), memory_bytes, monitor).count().str();
  } catch (const OverBudget&) {
    return std::nullopt;
  }
}

}  // namespace conet
