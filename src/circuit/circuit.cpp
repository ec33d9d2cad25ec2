// Equal nodes are found in a hash table: a node is appended, looked up, and taken back if it is
// there already.
#include "circuit/circuit.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <cassert>

namespace conet {
namespace {

struct ContentHash {
  std::size_t operator()(NodeId id) const {
    const Circuit::Node& node = circuit->nodes[id];
    std::uint64_t hash = std::uint64_t{node.label} << 32 | std::uint32_t{node.attribute} << 2 |
                         static_cast<std::uint32_t>(node.kind);
    for (const std::uint32_t operand : circuit->operands_of(node)) {
      hash = (hash ^ operand) * 0x9E3779B97F4A7C15ULL;
      hash ^= hash >> 32;
    }
    return hash;
  }
  const Circuit* circuit;
};

struct SameContent {
  bool operator()(NodeId left_id, NodeId right_id) const {
    const Circuit::Node& left = circuit->nodes[left_id];
    const Circuit::Node& right = circuit->nodes[right_id];
    return left.kind == right.kind && left.attribute == right.attribute &&
           left.label == right.label &&
           std::ranges::equal(circuit->operands_of(left), circuit->operands_of(right));
  }
  const Circuit* circuit;
};

NodeId append(Circuit& circuit, Circuit::Node node, std::span<const std::uint32_t> operands) {
  node.first = static_cast<std::uint32_t>(circuit.operands.size());
  node.size = static_cast<std::uint32_t>(operands.size());
  circuit.operands.insert(circuit.operands.end(), operands.begin(), operands.end());
  circuit.nodes.push_back(node);
  return circuit.root();
}

}  // namespace

struct CircuitBuilder::State {
  NodeId add(Circuit::Node node, std::span<const std::uint32_t> operands) {
    const auto [found, is_new] = unique.insert(append(circuit, node, operands));
    if (!is_new) {
      circuit.operands.resize(circuit.nodes.back().first);
      circuit.nodes.pop_back();
    }
    return *found;
  }

  Circuit circuit;
  tsl::robin_set<NodeId, ContentHash, SameContent, std::allocator<NodeId>, true> unique{
      0, ContentHash{&circuit}, SameContent{&circuit}};
};

CircuitBuilder::CircuitBuilder() : state_(std::make_unique<State>()) {
  state_->add({.label = Circuit::no_label, .kind = Circuit::Kind::all}, {});
  state_->add({.label = Circuit::no_label, .kind = Circuit::Kind::any}, {});
}
CircuitBuilder::CircuitBuilder(CircuitBuilder&&) noexcept = default;
CircuitBuilder& CircuitBuilder::operator=(CircuitBuilder&&) noexcept = default;
CircuitBuilder::~CircuitBuilder() = default;

NodeId CircuitBuilder::leaf(AttributeId attribute, std::span<const std::uint32_t> values,
                            std::uint32_t label) {
  assert(std::ranges::is_sorted(values));
  if (values.empty()) return never;
  return state_->add({.label = label, .attribute = attribute, .kind = Circuit::Kind::leaf}, values);
}

NodeId CircuitBuilder::all(std::span<NodeId> operands) {
  if (std::ranges::find(operands, never) != operands.end()) return never;
  return combine(Circuit::Kind::all, operands);
}

NodeId CircuitBuilder::any(std::span<NodeId> operands) {
  return combine(Circuit::Kind::any, operands);
}

NodeId CircuitBuilder::combine(Circuit::Kind kind, std::span<NodeId> operands) {
  const NodeId neutral = kind == Circuit::Kind::all ? always : never;
  operands = {operands.begin(), std::remove(operands.begin(), operands.end(), neutral)};
  if (operands.size() == 1) return operands[0];
  std::ranges::sort(operands);
  return state_->add({.label = Circuit::no_label, .kind = kind}, operands);
}

const Circuit& CircuitBuilder::circuit() const {
  return state_->circuit;
}

Circuit CircuitBuilder::finish(NodeId root) const {
  const Circuit& built = state_->circuit;
  std::vector<bool> is_reached(root + 1);
  is_reached[root] = true;
  for (NodeId id = root + 1; id-- > 0;) {
    if (!is_reached[id] || built.nodes[id].kind == Circuit::Kind::leaf) continue;
    for (const NodeId operand : built.operands_of(built.nodes[id])) is_reached[operand] = true;
  }
  Circuit kept;
  std::vector<NodeId> new_ids(root + 1);
  for (NodeId id = 0; id <= root; ++id) {
    if (!is_reached[id]) continue;
    const Circuit::Node& node = built.nodes[id];
    new_ids[id] = append(kept, node, built.operands_of(node));
    if (node.kind == Circuit::Kind::leaf) continue;
    for (NodeId& operand : std::span(kept.operands).last(node.size)) operand = new_ids[operand];
  }
  return kept;
}

}  // namespace conet
