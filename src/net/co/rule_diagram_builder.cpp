// Compiles first-match rules to a decision diagram, top down, as compilers do with pattern matches.
// A rule is "live" while the tests on the current path let it match. Each node tests the first
// undecided condition of the first live rule, so rules that were flattened from a tree give that
// tree back. For example, "a and b: x; c: y; otherwise z" becomes
//
//   a? yes: b? yes: x
//              no:  (1)
//      no:  (1) c? yes: y
//                  no:  z
//
// Node (1) is built once: sub-diagrams are cached by their live rules and the values that are left,
// and equal nodes are stored once.
//
// Invariants: every attribute has some value left on the current path, so every path can really
// happen; and a node comes after its children.
#include <tsl/robin_map.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cassert>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "net/co/rule_diagram.hpp"

namespace conet {

class RuleDiagramBuilder {
 public:
  using Link = RuleDiagram::Link;

  RuleDiagramBuilder(const Schema& schema, std::span<const RuleDiagram::Case> cases,
                     RuleDiagram& diagram)
      : schema_(schema), cases_(cases), diagram_(diagram) {
    Numbers all;
    for (const RuleDiagram::Case& rule : cases) {
      all.push_back(static_cast<std::uint32_t>(all.size()));
      for (const Condition& condition : *rule.when) {
        budget_ += work_per_value * condition.values.size();
        tested_.try_emplace(condition.attribute);
      }
    }
    diagram.root_ = build(std::move(all), 0);
  }

 private:
  using Numbers = std::vector<std::uint32_t>;
  using Values = std::vector<ValueId>;
  using LinkCache = std::unordered_map<Numbers, Link, boost::hash<Numbers>>;

  /// Values that the leading rules do not tell apart, and the rules that they leave alive.
  struct ValueGroup {
    Values values;
    Numbers live;
  };

  struct Tested {
    /// The values that the attribute can have on the current path; empty for all of them.
    Values domain;
    /// So that a key lists each attribute once.
    std::size_t last_key = 0;
  };

  /// build() recurses, and this many calls fit a thread's stack.
  static constexpr std::size_t max_depth = 4'000;
  /// Deciding whether rules cover every case is coNP-hard, so the steps are counted. A table gets a
  /// fixed allowance, and more for each value in its conditions, so that mere length is no fault.
  /// More would admit more tangled rules, and make a hostile file take longer to refuse.
  static constexpr std::size_t base_work = std::size_t{1} << 25;
  static constexpr std::size_t work_per_value = 64;
  /// An entry of the cache is charged for its fixed memory too, so the budget also bounds memory.
  static constexpr std::size_t work_per_state = 32;
  /// Running through a sorted list of values is cheaper than the other steps.
  static constexpr std::size_t values_per_step = 8;
  /// Room that spares most short lists from growing.
  static constexpr std::size_t short_list = 16;
  static constexpr std::uint32_t no_part = 0xFFFFFFFF;

  void spend(std::size_t work) {
    if (work > budget_) fail("its rules overlap in too many ways to compile; simplify them");
    budget_ -= work;
  }

  /// For a condition that can still hold: whether it can also still fail.
  [[nodiscard]] bool is_open(const Condition& condition) const {
    const Values& domain = tested_.at(condition.attribute).domain;
    if (domain.empty()) return condition.values.size() < schema_.domain_size(condition.attribute);
    return domain.size() > condition.values.size() ||
           !std::ranges::includes(condition.values, domain);
  }

  [[nodiscard]] const Condition* condition_on(std::uint32_t rule, AttributeId attribute) const {
    for (const Condition& condition : *cases_[rule].when) {
      if (condition.attribute == attribute) return &condition;
    }
    return nullptr;
  }

  /// Drops the rules behind the first that is sure to match. Returns the attributes of the open
  /// conditions in the order met, or none if the outcome is settled.
  const std::vector<AttributeId>& trim(Numbers& live) {
    std::vector<AttributeId>& open = open_;
    open.clear();
    bool all_agree = true;
    for (std::size_t position = 0; position < live.size(); ++position) {
      const RuleDiagram::Case& rule = cases_[live[position]];
      const std::size_t before = open.size();
      spend(1 + rule.when->size());
      for (const Condition& condition : *rule.when) {
        if (is_open(condition)) open.push_back(condition.attribute);
      }
      all_agree = all_agree && rule.outcome == cases_[live.front()].outcome;
      if (open.size() == before) {
        live.resize(position + 1);
        if (all_agree) open.clear();
      }
    }
    return open;
  }

  /// All that the rest of the diagram depends on: the live rules, and then each open attribute,
  /// marked by the top bit, with the values that it has left.
  Numbers state_key(const Numbers& live, const std::vector<AttributeId>& open) {
    Numbers key;
    key.reserve(2 * live.size() + short_list);
    key = live;
    ++key_number_;
    for (const AttributeId attribute : open) {
      Tested& tested = tested_.at(attribute);
      if (std::exchange(tested.last_key, key_number_) == key_number_) continue;
      key.push_back(0x80000000U | attribute);
      key.insert(key.end(), tested.domain.begin(), tested.domain.end());
    }
    spend(key.size() + work_per_state);
    return key;
  }

  /// Partition refinement of the attribute's remaining values, by the leading rules that test it.
  /// Gives each value the number of its part, from 0; other values get no_part.
  Numbers partition(AttributeId attribute, const Numbers& live) {
    const Values& domain = tested_.at(attribute).domain;
    Numbers part_of(schema_.domain_size(attribute), domain.empty() ? 0 : no_part);
    spend(part_of.size());
    for (const ValueId value : domain) part_of[value] = 0;
    // Each rule moves the values that it lists to new parts, one for each part that they were in.
    struct Move {
      std::uint32_t rule = no_part;
      std::uint32_t to = no_part;
    };
    std::vector<Move> moves(1);
    for (const std::uint32_t rule : live) {
      const Condition* condition = condition_on(rule, attribute);
      if (condition == nullptr) break;
      for (const ValueId value : condition->values) {
        const std::uint32_t from = part_of[value];
        if (from == no_part) continue;
        if (moves[from].rule != rule) {
          moves[from] = {rule, static_cast<std::uint32_t>(moves.size())};
          moves.emplace_back();
        }
        part_of[value] = moves[from].to;
      }
    }
    Numbers renumbered(moves.size(), no_part);
    std::uint32_t parts = 0;
    for (std::uint32_t& part : part_of) {
      if (part == no_part) continue;
      if (renumbered[part] == no_part) renumbered[part] = parts++;
      part = renumbered[part];
    }
    return part_of;
  }

  std::vector<ValueGroup> split(AttributeId attribute, const Numbers& live) {
    const Numbers part_of = partition(attribute, live);
    std::vector<ValueGroup> parts;
    for (const ValueId value : schema_.value_ids(attribute)) {
      if (part_of[value] == no_part) continue;
      if (part_of[value] == parts.size()) parts.emplace_back();
      parts[part_of[value]].values.push_back(value);
    }
    for (ValueGroup& part : parts) part.live.reserve(std::min(live.size(), short_list));
    for (const std::uint32_t rule : live) {
      const Condition* condition = condition_on(rule, attribute);
      spend(condition == nullptr ? parts.size() : 1 + condition->values.size() / values_per_step);
      if (condition == nullptr) {
        for (ValueGroup& part : parts) part.live.push_back(rule);
        continue;
      }
      for (const ValueId value : condition->values) {
        if (part_of[value] == no_part) continue;
        Numbers& alive = parts[part_of[value]].live;
        if (alive.empty() || alive.back() != rule) alive.push_back(rule);
      }
    }
    return parts;
  }

  Link build(Numbers live, std::size_t depth) {
    if (live.empty()) return RuleDiagram::leaf(RuleDiagram::uncovered);
    const std::vector<AttributeId>& open = trim(live);
    if (open.empty()) return RuleDiagram::leaf(cases_[live.front()].outcome);
    if (depth == max_depth) fail("its rules need more than {} tests in a row", max_depth);
    const AttributeId attribute = open.front();
    Numbers key = state_key(live, open);
    if (const auto known = states_.find(key); known != states_.end()) return known->second;

    Numbers links;
    Values& domain = tested_.at(attribute).domain;
    for (ValueGroup& part : split(attribute, live)) {
      assert(!part.values.empty());
      std::swap(domain, part.values);
      const Link child = build(std::move(part.live), depth + 1);
      std::swap(domain, part.values);
      links.resize(schema_.domain_size(attribute), child);
      for (const ValueId value : part.values) links[value] = child;
    }
    return states_[std::move(key)] = add_node(attribute, std::move(links));
  }

  Link add_node(AttributeId attribute, Numbers links) {
    if (std::equal(links.begin() + 1, links.end(), links.begin())) return links.front();
    const RuleDiagram::Node node{attribute, static_cast<std::uint32_t>(diagram_.links_.size()),
                                 static_cast<std::uint32_t>(links.size())};
    links.push_back(attribute);
    const auto [entry, is_new] =
        nodes_.try_emplace(std::move(links), static_cast<Link>(diagram_.nodes_.size()));
    if (is_new) {
      assert(std::all_of(entry->first.begin(), entry->first.end() - 1, [&](Link link) {
        return RuleDiagram::is_leaf(link) || link < diagram_.nodes_.size();
      }));
      diagram_.nodes_.push_back(node);
      diagram_.links_.insert(diagram_.links_.end(), entry->first.begin(), entry->first.end() - 1);
    }
    return entry->second;
  }

  const Schema& schema_;
  std::span<const RuleDiagram::Case> cases_;
  RuleDiagram& diagram_;
  /// Only the attributes that the rules mention, since a net has as many tables as attributes.
  tsl::robin_map<AttributeId, Tested> tested_;
  std::size_t key_number_ = 0;
  /// What trim() returned last.
  std::vector<AttributeId> open_;
  LinkCache states_;
  LinkCache nodes_;
  std::size_t budget_ = base_work;
};

RuleDiagram::RuleDiagram(const Schema& schema, std::span<const Case> cases) {
  const RuleDiagramBuilder builder(schema, cases, *this);
}

}  // namespace conet
