#include "circuit/cost_pass.hpp"

#include <algorithm>
#include <cassert>

namespace conet {

CostPass::Cost CostPass::up(const ValueTable<Cost>& costs) {
  below_.resize(circuit_->nodes.size());
  for (NodeId id = 0; id < below_.size(); ++id) {
    const Circuit::Node& node = circuit_->nodes[id];
    const auto operands = circuit_->operands_of(node);
    Cost cost = node.kind == Circuit::Kind::all ? 0 : infinite;
    if (node.kind == Circuit::Kind::all) {
      for (const NodeId operand : operands) {
        if (below_[operand] == infinite) {
          cost = infinite;
          break;
        }
        cost += below_[operand];
      }
    } else {
      const Cost* of =
          node.kind == Circuit::Kind::any ? below_.data() : costs[node.attribute].data();
      for (const std::uint32_t operand : operands) cost = std::min(cost, of[operand]);
    }
    below_[id] = cost;
  }
  return below_.back();
}

void CostPass::cheapest(const ValueTable<Cost>& costs, RowSpan product) const {
  assert(below_.back() < infinite);
  std::vector<NodeId> waiting{circuit_->root()};
  while (!waiting.empty()) {
    const NodeId id = waiting.back();
    waiting.pop_back();
    const Circuit::Node& node = circuit_->nodes[id];
    const auto operands = circuit_->operands_of(node);
    const auto best_by = [&](std::span<const Cost> of) {
      return *std::ranges::find(operands, below_[id], [&](std::uint32_t each) { return of[each]; });
    };
    if (node.kind == Circuit::Kind::all) {
      waiting.insert(waiting.end(), operands.begin(), operands.end());
    } else if (node.kind == Circuit::Kind::any) {
      waiting.push_back(best_by(below_));
    } else {
      product[node.attribute] = static_cast<ValueId>(best_by(costs[node.attribute]));
    }
  }
}

void CostPass::down(const ValueTable<Cost>& costs, ValueTable<Cost>& lowest) {
  through_.assign(below_.size(), infinite);
  through_.back() = below_.back();
  for (NodeId id = circuit_->root() + 1; id-- > 0;) {
    if (through_[id] == infinite) continue;
    const Circuit::Node& node = circuit_->nodes[id];
    const auto operands = circuit_->operands_of(node);
    if (node.kind == Circuit::Kind::all) {
      for (const NodeId operand : operands)
        through_[operand] = std::min(through_[operand], through_[id]);
      continue;
    }
    const bool is_leaf = node.kind == Circuit::Kind::leaf;
    const Cost* own = is_leaf ? costs[node.attribute].data() : below_.data();
    Cost* best = is_leaf ? lowest[node.attribute].data() : through_.data();
    const Cost rest = through_[id] - below_[id];
    for (const std::uint32_t operand : operands) {
      if (own[operand] < infinite) best[operand] = std::min(best[operand], rest + own[operand]);
    }
  }
}

}  // namespace conet
