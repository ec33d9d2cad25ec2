// Partial evaluation of gates along a diagram's paths. A step puts the edge's value into each gate,
// and what is left is its residual. By a lookahead of our own, the step also settles the tests that
// all paths below the child pass, or all fail: if the chosen line has no leather seats, a discount
// on them is decided at once. Each gate that stays open may double the number of residuals, so this
// matters greatly.
//
// Invariant: on every path below a node, a residual holds exactly when its gate does, unless the
// gate has been reported in an event already.
#include "catalogue/wishes/residuals.hpp"

#include <algorithm>

namespace conet {
namespace {

// Gates that are looked at: about a second's work. Rebuilding one hashes and allocates, so it
// counts as many looks.
constexpr std::size_t most_work = 40'000'000;
constexpr std::size_t work_per_rebuilt_gate = 20;

constexpr std::uint32_t can_pass = 1;
constexpr std::uint32_t can_fail = 2;

std::uint32_t outcomes_of(std::span<const Diagram::Edge> edges,
                          std::span<const std::uint32_t> passing) {
  std::uint32_t outcomes = 0;
  for (const Diagram::Edge& edge : edges) {
    edge.for_each_value([&](std::uint32_t value) {
      outcomes |= std::ranges::binary_search(passing, value) ? can_pass : can_fail;
    });
  }
  return outcomes;
}

}  // namespace

std::uint32_t Residuals::Numbering::number_of(List list) {
  const auto [entry, is_new] = numbers.try_emplace(list, lists.size());
  if (is_new) lists.push_back(std::move(list));
  return entry->second;
}

Residuals::Residuals(const Diagram& diagram, const Formula& formula,
                     std::span<const GateId> required, std::span<const GateId> watched)
    : watched_(watched), lookahead_of_(diagram.nodes.size()) {
  std::vector<GateId> parts;
  for (const GateId gate : required) parts.push_back(gates_.copy(formula, gate));
  List first{gates_.all(std::move(parts))};
  for (const GateId gate : watched) first.push_back(gates_.copy(formula, gate));
  residuals_.number_of(std::move(first));
  events_.number_of({});
  for (GateId id = 0; id < gates_.formula().gates.size(); ++id) {
    if (gates_.formula().gates[id].kind == Formula::Kind::test) tests_.push_back(id);
  }
  lookaheads_.number_of(List(tests_.size(), can_pass | can_fail));
  if (!tests_.empty() && tests_.size() * diagram.edges.size() < most_work) find_lookaheads(diagram);
}

void Residuals::find_lookaheads(const Diagram& diagram) {
  const Formula& formula = gates_.formula();
  for (Diagram::NodeId id = 1; id < diagram.nodes.size(); ++id) {
    const Diagram::Node& node = diagram.nodes[id];
    List lookahead(tests_.size());
    for (const Diagram::Edge& edge : diagram.edges_of(node)) {
      const List& below = lookaheads_.lists[lookahead_of_[edge.child]];
      for (std::size_t index = 0; index < lookahead.size(); ++index)
        lookahead[index] |= below[index];
    }
    // No child knows anything of this level, or of those above.
    for (std::size_t index = 0; index < lookahead.size(); ++index) {
      const Formula::Gate& test = formula.gates[tests_[index]];
      if (test.attribute == node.attribute)
        lookahead[index] = outcomes_of(diagram.edges_of(node), formula.operands_of(test));
    }
    lookahead_of_[id] = lookaheads_.number_of(std::move(lookahead));
  }
}

bool Residuals::is_too_large() const {
  return work_ > most_work;
}

void Residuals::begin_level(AttributeId attribute) {
  attribute_ = attribute;
  is_tested_ = std::ranges::any_of(
      tests_, [&](GateId id) { return gates_.formula().gates[id].attribute == attribute; });
  work_ += tests_.size();
  substitutions_ = {};
  steps_ = {};
  gate_residuals_ = {};
}

GateId Residuals::residual_of(GateId gate, std::uint32_t substitution, ValueId value,
                              std::uint32_t lookahead) {
  if (gate == FormulaBuilder::always || gate == FormulaBuilder::never) return gate;
  const auto [entry, is_new] = gate_residuals_.try_emplace({gate, substitution});
  if (!is_new) return entry->second;
  return entry->second = gates_.substitute(gate, [&](GateId id) {
    work_ += work_per_rebuilt_gate;
    const Formula::Gate& test = gates_.formula().gates[id];
    if (test.attribute == attribute_) {
      const bool passes =
          std::ranges::binary_search(gates_.formula().operands_of(test), std::uint32_t{value});
      return passes ? FormulaBuilder::always : FormulaBuilder::never;
    }
    const std::uint32_t outcomes =
        lookaheads_.lists[lookahead][std::ranges::lower_bound(tests_, id) - tests_.begin()];
    if (outcomes == can_pass) return FormulaBuilder::always;
    return outcomes == can_fail ? FormulaBuilder::never : id;
  });
}

Residuals::Step Residuals::step(std::uint32_t from, ValueId value, Diagram::NodeId child) {
  const std::uint32_t lookahead = lookahead_of_[child];
  if (!is_tested_ && lookahead == 0) return {from, 0};
  const std::uint32_t substitution =
      substitutions_
          .try_emplace({is_tested_ ? value : open_value, lookahead}, substitutions_.size())
          .first->second;
  const auto [entry, is_new] = steps_.try_emplace({from, substitution});
  if (!is_new || is_too_large()) return entry->second;

  List residual = residuals_.lists[from];
  work_ += residual.size();
  for (GateId& gate : residual) gate = residual_of(gate, substitution, value, lookahead);
  if (residual[0] == FormulaBuilder::never) return entry->second = {broken, 0};
  List event;
  for (std::size_t position = 1; position < residual.size(); ++position) {
    if (residual[position] != FormulaBuilder::always) continue;
    event.push_back(watched_[position - 1]);
    // From here on it does not matter whether the gate held.
    residual[position] = FormulaBuilder::never;
  }
  return entry->second = {residuals_.number_of(std::move(residual)),
                          events_.number_of(std::move(event))};
}

}  // namespace conet
