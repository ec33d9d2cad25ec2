// Best-first search for a chain of worsening swaps, with pruning that loses no answer. It
// extends the suffix fixing and forward pruning of Boutilier et al. (JAIR 2004) to cyclic nets.
//
// The search looks only at a scope: attributes together with all their ancestors. A chain in the
// whole net is still a chain once the swaps outside the scope are left out, so what fails in a
// scope fails in the net.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "conet/dominance.hpp"
#include "net/co/rule_diagram.hpp"

namespace conet {

/// Whether worsening swaps lead from `start` to `target`.
struct SwapProblem {
  const CpNet& net;
  RowView start;
  RowView target;
  /// The attributes that each diagram tests.
  std::vector<std::vector<AttributeId>> parents;
  /// Strongly connected, with parents first.
  std::vector<std::vector<AttributeId>> components;
};

class SwapSearch {
 public:
  /// The budget is shared by all searches of this object.
  SwapSearch(const SwapProblem& problem, std::uint64_t budget, const Monitor& monitor);

  /// `scope` must list parents before their children, as far as cycles allow.
  Direction search(std::span<const AttributeId> scope);
  /// True if pruning alone shows that there is no chain.
  bool is_refuted_by_pruning(std::span<const AttributeId> scope);
  [[nodiscard]] std::uint64_t visited() const { return visited_; }

 private:
  class Frontier;

  bool freeze(std::span<const AttributeId> scope);
  void find_live(std::span<const AttributeId> scope);
  void expand(Frontier& frontier, std::uint32_t state);

  const SwapProblem& problem_;
  const CpNet& net_;
  RowView target_;
  std::uint64_t budget_;
  const Monitor& monitor_;
  std::uint64_t visited_ = 0;
  DiagramWalker walker_;

  // What pruning finds out about the current alternative.
  Row current_;
  /// The values that cannot change any more; the others are open.
  Row frozen_;
  /// Where the frozen values determine an attribute's order.
  std::vector<const ValueOrder*> fixed_order_;
  /// The attributes worth swapping: those that still differ, and their ancestors that are not
  /// frozen.
  std::vector<AttributeId> live_;
  std::vector<std::uint8_t> has_live_child_;
};

}  // namespace conet
