// While it is built, each `all` lists its factors flatly, so common ones are an intersection. Those
// lists are long and much alike: every branch without a radio lists all the radio's parts as
// absent. So at the end, pairs of operands that recur become nodes of their own, round after round,
// and those that are used only once are dissolved again (after Re-Pair; Larsson and Moffat, 1999).
#include "circuit/factored_builder.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

namespace conet {
namespace {

using Factors = FactoredBuilder::Factors;
using Branch = FactoredBuilder::Branch;
using Kind = Circuit::Kind;

/// Sorts their factors and values, and joins the branches that have the same factors.
void merge_equal(std::vector<Branch>& branches) {
  for (Branch& branch : branches) {
    if (!std::ranges::is_sorted(branch.factors)) std::ranges::sort(branch.factors);
  }
  std::ranges::sort(branches, {}, &Branch::factors);
  std::vector<Branch> merged;
  for (Branch& branch : branches) {
    if (merged.empty() || merged.back().factors != branch.factors) {
      merged.push_back(std::move(branch));
    } else {
      std::ranges::copy(branch.values, std::back_inserter(merged.back().values));
    }
  }
  for (Branch& branch : merged) std::ranges::sort(branch.values);
  branches = std::move(merged);
}

class Sharer {
 public:
  Sharer(const Circuit& flat, NodeId root, const std::vector<NodeId>& decided_leaves)
      : flat_(flat), decided_leaves_(decided_leaves), root_(root), lists_(root + 1) {
    std::vector<bool> is_reached(root + 1);
    is_reached[root] = true;
    for (NodeId id = root + 1; id-- > 0;) {
      if (!is_reached[id] || kind(id) == Kind::leaf) continue;
      for (const NodeId operand : flat.operands_of(flat.nodes[id])) {
        is_reached[operand] = true;
        if (operand != decided_leaves[id]) lists_[id].push_back(operand);
      }
      if (kind(id) == Kind::all) products_.push_back(id);
    }
  }

  Circuit run() && {
    while (share_pairs()) {
    }
    uses_.assign(lists_.size(), 0);
    for (const Factors& list : lists_) {
      for (const NodeId operand : list) ++uses_[operand];
    }
    new_ids_.assign(lists_.size(), unwritten);
    write(root_);
    return std::move(shared_);
  }

 private:
  static constexpr NodeId unwritten = ~NodeId{0};

  struct PairHash {
    std::size_t operator()(std::uint64_t pair) const { return pair * 0x9E3779B97F4A7C15ULL >> 32; }
  };
  struct Pair {
    std::uint32_t count = 0;
    NodeId node = 0;
  };

  [[nodiscard]] Kind kind(NodeId id) const { return id > root_ ? Kind::all : flat_.nodes[id].kind; }

  /// In order of use, operands that always go together are neighbours. Those of one use go last.
  std::size_t sort_by_use() {
    uses_.assign(lists_.size(), 0);
    std::size_t links = 0;
    for (const NodeId id : products_) {
      for (const NodeId operand : lists_[id]) ++uses_[operand];
      links += lists_[id].size();
    }
    std::vector<std::uint64_t> keys;
    for (const NodeId id : products_) {
      keys.clear();
      for (const NodeId operand : lists_[id])
        keys.push_back(std::uint64_t{~uses_[operand]} << 32 | operand);
      std::ranges::sort(keys);
      std::ranges::copy(keys, lists_[id].begin());
    }
    return links;
  }

  /// False once a round gains too little for its time.
  bool share_pairs() {
    constexpr std::size_t links_per_gain = 100;
    const std::size_t links = sort_by_use();
    tsl::robin_map<std::uint64_t, std::uint32_t, PairHash> numbers;
    std::vector<Pair> pairs(1);
    // For each operand, the pair that it begins, or 0.
    std::vector<std::uint32_t> begun;
    for (const NodeId id : products_) {
      const Factors& list = lists_[id];
      for (std::size_t next = 1; next <= list.size(); ++next) {
        begun.push_back(0);
        if (next == list.size() || uses_[list[next]] < 2) continue;
        const std::uint64_t key = std::uint64_t{list[next - 1]} << 32 | list[next];
        begun.back() = numbers.try_emplace(key, pairs.size()).first->second;
        if (begun.back() == pairs.size()) pairs.emplace_back();
        ++pairs[begun.back()].count;
      }
    }
    std::size_t gain = 0;
    const std::uint32_t* own = begun.data();
    for (const NodeId id : products_) {
      const std::size_t size = lists_[id].size();
      lists_[id] = paired(std::move(lists_[id]), own, pairs);
      gain += size - lists_[id].size();
      own += size;
    }
    return gain * links_per_gain > links;
  }

  Factors paired(Factors list, const std::uint32_t* begun, std::vector<Pair>& pairs) {
    std::size_t size = 0;
    for (std::size_t at = 0; at < list.size(); ++at) {
      Pair& pair = pairs[begun[at]];
      if (pair.count < 2 || pair.count < pairs[begun[at + 1]].count) {
        list[size++] = list[at];
        continue;
      }
      if (pair.node == 0) {
        pair.node = static_cast<NodeId>(lists_.size());
        lists_.push_back({list[at], list[at + 1]});
      }
      list[size++] = pair.node;
      ++at;
    }
    list.resize(size);
    return list;
  }

  void gather(NodeId id, Factors& operands) {
    if (id <= root_ && decided_leaves_[id] != 0) operands.push_back(write(decided_leaves_[id]));
    for (const NodeId operand : lists_[id]) {
      if (uses_[operand] == 1 && kind(operand) == kind(id)) {
        gather(operand, operands);
      } else {
        operands.push_back(write(operand));
      }
    }
  }

  NodeId write(NodeId id) {
    if (new_ids_[id] != unwritten) return new_ids_[id];
    Circuit::Node node{.label = Circuit::no_label, .kind = kind(id)};
    Factors operands;
    if (node.kind == Kind::leaf) {
      node.attribute = flat_.nodes[id].attribute;
      std::ranges::copy(flat_.operands_of(flat_.nodes[id]), std::back_inserter(operands));
    } else {
      gather(id, operands);
      if (operands.size() == 1) return new_ids_[id] = operands[0];
    }
    node.first = static_cast<std::uint32_t>(shared_.links());
    node.size = static_cast<std::uint32_t>(operands.size());
    shared_.operands.insert(shared_.operands.end(), operands.begin(), operands.end());
    shared_.nodes.push_back(node);
    return new_ids_[id] = shared_.root();
  }

  const Circuit& flat_;
  const std::vector<NodeId>& decided_leaves_;
  NodeId root_;
  /// The operands of the flat circuit's nodes but the decided leaves, and then of the pairs.
  std::vector<Factors> lists_;
  /// The flat circuit's nodes that are an `all`.
  std::vector<NodeId> products_;
  std::vector<std::uint32_t> uses_;
  std::vector<NodeId> new_ids_;
  Circuit shared_;
};

}  // namespace

void FactoredBuilder::spend(std::size_t bytes) {
  if (bytes > bytes_left_) throw TooLarge();
  bytes_left_ -= bytes;
}

Factors FactoredBuilder::decide(std::optional<AttributeId> attribute,
                                std::vector<Branch> branches) {
  // With their places in hash tables, and their copies while they are shared.
  constexpr std::size_t bytes_per_node = 96;
  constexpr std::size_t bytes_per_link = 16;
  assert(!branches.empty());
  const std::size_t nodes = builder_.circuit().nodes.size();
  const std::size_t links = builder_.circuit().links();
  merge_equal(branches);
  Factors common = branches[0].factors;
  for (const Branch& branch : std::span(branches).subspan(1)) {
    Factors both;
    std::ranges::set_intersection(common, branch.factors, std::back_inserter(both));
    common = std::move(both);
  }
  Factors alternatives;
  for (const Branch& branch : branches) {
    Factors own;
    std::ranges::set_difference(branch.factors, common, std::back_inserter(own));
    const NodeId decided = attribute ? leaf(*attribute, branch.values) : CircuitBuilder::always;
    own.push_back(decided);
    alternatives.push_back(builder_.all(own));
    decided_leaves_.resize(builder_.circuit().nodes.size());
    if (alternatives.back() != decided) decided_leaves_[alternatives.back()] = decided;
  }
  if (const NodeId decision = builder_.any(alternatives); decision != CircuitBuilder::always)
    common.insert(std::ranges::lower_bound(common, decision), decision);
  spend((builder_.circuit().nodes.size() - nodes) * bytes_per_node +
        (builder_.circuit().links() - links) * bytes_per_link + common.capacity() * sizeof(NodeId));
  return common;
}

Circuit FactoredBuilder::finish(Factors root) {
  const NodeId top = builder_.all(root);
  decided_leaves_.resize(builder_.circuit().nodes.size());
  return Sharer(builder_.circuit(), top, decided_leaves_).run();
}

}  // namespace conet
