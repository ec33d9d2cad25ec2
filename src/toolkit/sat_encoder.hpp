// Tables as clauses for the SAT solver.
//
// An attribute may have several values at once, and a diagram then reaches the outcomes of all of
// them. That is sound because the clauses only ever forbid outcomes and values: any one of the true
// values gives a real solution. It spares the at-most-one clauses, which large domains make costly.
#pragma once

#include <map>
#include <vector>

#include "net/co/rule_diagram.hpp"
#include "sat/sat_solver.hpp"

namespace conet {

class SatEncoder : public SatSolver {
 public:
  /// A literal per value of an attribute, of which at least one holds.
  using Values = std::vector<Literal>;
  /// A row whose values the solver chooses. It has at least the attributes that a diagram tests.
  using SymbolicRow = std::map<AttributeId, Values>;
  /// For each outcome of a diagram, a literal that holds if the values lead there.
  using Outcomes = std::map<RuleDiagram::Outcome, Literal>;

  using SatSolver::SatSolver;

  Values new_values(std::size_t domain_size);
  /// Unless `exception` holds, `copy` has the values of `original`.
  void add_copy(const Values& original, const Values& copy, Literal exception);
  Outcomes add_diagram(const RuleDiagram& diagram, const SymbolicRow& row);
  /// Where `condition` holds, the two lead to different outcomes. Of two solutions that only
  /// exchange their values, one may be left out.
  void add_disagreement(const RuleDiagram& diagram, const SymbolicRow& first,
                        const SymbolicRow& second, Literal condition);

  /// In the solution just found.
  [[nodiscard]] ValueId value(const Values& values) const;
  /// The same for a row that has every attribute.
  [[nodiscard]] Row alternative(const SymbolicRow& row) const;
};

}  // namespace conet
