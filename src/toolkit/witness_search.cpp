// Looks for a state in which a sweep is stuck, with a SAT solver. The encoding is our own.
//
// The solver guesses an assignment, and which members of the component it leaves open. An open
// member must be undetermined: two rows of its table fit the assignment and disagree. Saying so
// takes two more copies of its diagram. So at first there are only cheap clauses that every witness
// satisfies, and they rule most guesses out. A member gets the exact test once a guess leaves it
// open, and the solver guesses again (counterexample-guided abstraction refinement).
//
// Invariant: every witness stays a solution, so "unsatisfiable" is final at any stage.
#include "toolkit/witness_search.hpp"

#include <array>
#include <cassert>
#include <map>

#include "toolkit/sat_encoder.hpp"
#include "toolkit/witness_lemmas.hpp"

namespace conet {
namespace {

class WitnessSearch {
 public:
  WitnessSearch(const NetTables& tables, std::span<const AttributeId> component,
                std::span<const Lemma> lemmas, const Monitor& monitor)
      : tables_(tables),
        schema_(tables.schema()),
        component_(component),
        formula_(monitor),
        assigned_(schema_.size()),
        is_open_(schema_.size()) {
    std::vector<Literal> some_is_open;
    for (const AttributeId member : component) {
      some_is_open.push_back(is_open_[member] = formula_.new_literal());
    }
    formula_.add_clause(some_is_open);
    for (const AttributeId member : component) {
      add_blocked_walk(member);
      add_blocked_rule(member);
    }
    for (const auto [member, choice] : lemmas) {
      if (is_open_[member] == 0) continue;
      formula_.add_clause({-is_open_[member], -assigned(choice.attribute)[choice.value]});
    }
  }

  std::optional<Witness> run() {
    while (formula_.solve()) {
      std::vector<AttributeId> unproven;
      for (const AttributeId member : component_) {
        if (!rows_.contains(member) && formula_.holds(is_open_[member])) unproven.push_back(member);
      }
      if (unproven.empty()) return shrink(read_witness());
      for (const AttributeId member : unproven) add_disagreeing_rows(member);
    }
    return std::nullopt;
  }

 private:
  const SatEncoder::Values& assigned(AttributeId attribute) {
    SatEncoder::Values& values = assigned_[attribute];
    if (values.empty()) values = formula_.new_values(schema_.domain_size(attribute));
    return values;
  }

  /// Needed for a member to be undetermined, though not enough: following the assignment down its
  /// diagram ends at the test of an open attribute.
  void add_blocked_walk(AttributeId member) {
    const RuleDiagram& diagram = tables_.diagram(member);
    std::vector<Literal> blocks;
    for (const RuleDiagram::Node& node : diagram.nodes()) {
      const auto links = diagram.links(node);
      const SatEncoder::Values& values = assigned(node.attribute);
      blocks.push_back(formula_.new_literal());
      std::vector<Literal> unless{-blocks.back()};
      if (is_open_[node.attribute] != 0) unless.push_back(is_open_[node.attribute]);
      // Implied by the others, but it lets the solver rule a node out without trying values.
      std::vector<Literal> some_child_blocks = unless;
      for (std::size_t value = 0; value < links.size(); ++value) {
        std::vector<Literal> clause = unless;
        clause.push_back(-values[value]);
        if (!RuleDiagram::is_leaf(links[value])) {
          clause.push_back(blocks[links[value]]);
          some_child_blocks.push_back(clause.back());
        }
        formula_.add_clause(clause);
      }
      formula_.add_clause(some_child_blocks);
    }
    formula_.add_clause({-is_open_[member], blocks[diagram.root()]});
  }

  /// Also needed, and stronger where the diagram tests a switch late: some rule that can match
  /// mentions an open attribute.
  void add_blocked_rule(AttributeId member) {
    std::vector<Literal> some_rule_blocks{-is_open_[member]};
    for (const When* when : tables_.conditions(member)) {
      const Literal blocks = formula_.new_literal();
      some_rule_blocks.push_back(blocks);
      std::vector<Literal> mentions_open{-blocks};
      for (const auto& [parent, values] : *when) {
        std::vector<Literal> can_hold{-blocks};
        for (const ValueId value : values) can_hold.push_back(assigned(parent)[value]);
        if (is_open_[parent] != 0) {
          can_hold.push_back(is_open_[parent]);
          mentions_open.push_back(is_open_[parent]);
        }
        formula_.add_clause(can_hold);
      }
      formula_.add_clause(mentions_open);
    }
    formula_.add_clause(some_rule_blocks);
  }

  /// An open member has two rows that disagree, and follow the assignment where it has a value.
  void add_disagreeing_rows(AttributeId member) {
    const RuleDiagram& diagram = tables_.diagram(member);
    for (const AttributeId parent : diagram.tested_attributes()) {
      for (SatEncoder::SymbolicRow& row : rows_[member]) {
        row[parent] = assigned_[parent];
        if (is_open_[parent] == 0) continue;
        row[parent] = formula_.new_values(schema_.domain_size(parent));
        formula_.add_copy(assigned_[parent], row[parent], is_open_[parent]);
      }
    }
    formula_.add_disagreement(diagram, rows_[member][0], rows_[member][1], is_open_[member]);
  }

  [[nodiscard]] Witness read_witness() const {
    Witness witness{Row(schema_.size()), {}};
    for (const AttributeId attribute : schema_.ids()) {
      if (is_open_[attribute] != 0 && formula_.holds(is_open_[attribute])) {
        witness.assignment[attribute] = open_value;
      } else if (!assigned_[attribute].empty()) {
        witness.assignment[attribute] = formula_.value(assigned_[attribute]);
      }
    }
    for (const AttributeId member : component_) {
      if (witness.assignment[member] != open_value) continue;
      assert(!DiagramWalker().agreed_outcome(tables_.diagram(member), witness.assignment));
      const auto& [first, second] = rows_.at(member);
      witness.undetermined.push_back({member,
                                      {read_row(member, first, witness.assignment),
                                       read_row(member, second, witness.assignment)}});
    }
    return witness;
  }

  [[nodiscard]] std::vector<Choice> read_row(AttributeId member, const SatEncoder::SymbolicRow& row,
                                             RowView assignment) const {
    std::vector<Choice> choices;
    for (const AttributeId parent : tables_.listed_parents(member)) {
      ValueId value = assignment[parent];
      if (value == open_value) {
        value = row.contains(parent) ? formula_.value(row.at(parent)) : ValueId{0};
      }
      choices.push_back({parent, value});
    }
    return choices;
  }

  /// Tries to do without each open member in turn. A small witness is easier to read, but is not
  /// worth a long search, so both the attempts and the failures are bounded.
  Witness shrink(Witness witness) {
    constexpr int conflicts_per_attempt = 1'000;
    constexpr int most_failures = 32;
    int failures_left = most_failures;
    for (const AttributeId member : component_) {
      if (witness.undetermined.size() <= 2 || failures_left == 0) break;
      if (witness.assignment[member] != open_value) continue;
      std::vector<Literal> assumptions{-is_open_[member]};
      for (const AttributeId other : component_) {
        if (witness.assignment[other] != open_value) assumptions.push_back(-is_open_[other]);
      }
      if (formula_.solve_within(conflicts_per_attempt, assumptions)) {
        witness = read_witness();
      } else {
        --failures_left;
      }
    }
    return witness;
  }

  const NetTables& tables_;
  const Schema& schema_;
  std::span<const AttributeId> component_;
  SatEncoder formula_;
  std::vector<SatEncoder::Values> assigned_;
  /// 0 outside the component.
  std::vector<Literal> is_open_;
  /// The two rows of each member that has the exact test.
  std::map<AttributeId, std::array<SatEncoder::SymbolicRow, 2>> rows_;
};

}  // namespace

std::optional<Witness> find_witness(const NetTables& tables, std::span<const AttributeId> component,
                                    const Monitor& monitor) {
  const std::vector<Lemma> lemmas = find_lemmas(tables, component);
  // A member with a lemma for every value of some attribute is never open.
  std::vector<AttributeId> candidates(component.begin(), component.end());
  std::map<std::pair<AttributeId, AttributeId>, std::size_t> proven_values;
  for (const auto [member, choice] : lemmas) {
    if (++proven_values[{member, choice.attribute}] ==
        tables.schema().domain_size(choice.attribute)) {
      std::erase(candidates, member);
    }
  }
  if (candidates.size() < 2) return std::nullopt;
  return WitnessSearch(tables, candidates, lemmas, monitor).run();
}

}  // namespace conet
