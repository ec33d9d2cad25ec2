// Random nets and trees. In an acyclic net, each attribute draws its parents from those before it
// in a random order. Best values are drawn again until every parent makes a difference.
//
// The cyclic nets are our own construction. A few attributes, the switches, have no parents. Each
// other one follows one switch, and has a random time for each of that switch's values. Under an
// assignment of the switches, it draws its parents from those with an earlier time. So X may wait
// for Y under one value and Y for X under another.
//
// Invariant: once the switches have values, the dependencies that are left form no cycle. A sweep
// that starts with them never gets stuck, so the net is conditionally acyclic.
#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "conet/generate.hpp"
#include "net/rankings/order_rules.hpp"

namespace conet {
namespace {

SchemaPtr numbered_schema(const NetShape& shape) {
  if (shape.attributes < 1 || shape.attributes > limits::attributes) {
    fail("a net has from 1 to {} attributes", with_commas(limits::attributes));
  }
  // Every rule orders all values of its attribute, so more would pass the limit on memory.
  constexpr std::size_t most_values = 1'000'000;
  if (shape.values < 2 || shape.values > limits::values_per_attribute ||
      shape.values * shape.attributes > most_values) {
    fail("a random net has from 2 to {} values per attribute, and at most {} in all",
         with_commas(limits::values_per_attribute), with_commas(most_values));
  }
  if (shape.min_parents > shape.max_parents) fail("the least number of parents is above the most");
  std::vector<Attribute> attributes(shape.attributes);
  for (std::size_t index = 0; index < attributes.size(); ++index) {
    attributes[index].name = fmt::format("x{}", index + 1);
    for (std::size_t value = 1; value <= shape.values; ++value) {
      attributes[index].values.push_back(std::to_string(value));
    }
  }
  return make_schema(std::move(attributes));
}

class Generator {
 public:
  explicit Generator(const NetShape& shape)
      : shape_(shape), schema_(numbered_schema(shape)), random_(shape.seed) {
    for (const AttributeId attribute : schema_->ids()) shuffled_.push_back(attribute);
    random_.shuffle(shuffled_);
  }

  CpNet net() {
    std::vector<OrderTable> tables(schema_->size());
    if (shape_.switches > 0) {
      add_cyclic_rules(tables);
    } else {
      std::vector<AttributeId> earlier;
      for (const AttributeId attribute : shuffled_) {
        add_table(tables[attribute].rules, {}, draw_parents(earlier));
        earlier.push_back(attribute);
      }
    }
    return {schema_, std::move(tables)};
  }

  LpTree tree() {
    if (shape_.switches >= schema_->size()) fail("a tree needs more attributes than switches");
    // By level, whether its nodes have a child per value. The last level has no children.
    std::vector<std::uint8_t> branches(schema_->size() - 1);
    std::fill_n(branches.begin(), shape_.switches, 1);
    random_.shuffle(branches);
    branches.push_back(0);
    std::vector<LpNode> nodes;
    grow(nodes, branches, shuffled_, {});
    return {schema_, std::move(nodes)};
  }

 private:
  struct Follower {
    AttributeId attribute;
    AttributeId follows;
    /// For each value of the switch.
    std::vector<double> times;
  };

  void add_cyclic_rules(std::vector<OrderTable>& tables) {
    if (shape_.switches > schema_->size() || schema_->size() - shape_.switches < 2 ||
        shape_.max_parents == 0) {
      fail("a cyclic net needs two attributes beside its switches, and at least one parent each");
    }
    std::vector<Follower> followers;
    for (std::size_t index = 0; index < shuffled_.size(); ++index) {
      if (index < shape_.switches) {
        add_table(tables[shuffled_[index]].rules, {}, {});
        continue;
      }
      followers.push_back({shuffled_[index], draw_switch(), std::vector<double>(shape_.values)});
      for (double& time : followers.back().times) time = random_.unit();
    }
    // The first two make sure of a cycle: they trade places, and the later depends on the earlier.
    followers[1].follows = followers[0].follows;
    followers[0].times[0] = followers[1].times[1] = followers[1].times[0] / 2;
    followers[0].times[1] = followers[1].times[0];

    for (std::size_t index = 0; index < followers.size(); ++index) {
      for (const ValueId value : IdRange<ValueId>(shape_.values)) {
        std::optional<AttributeId> needed;
        if (index < 2 && value == 1 - index) needed = followers[1 - index].attribute;
        add_context(tables[followers[index].attribute].rules, followers, index, value, needed);
      }
    }
  }

  /// The rules for one value of the follower's switch. They also look at one other switch, whose
  /// followers may be parents too; that ties all followers into one component.
  void add_context(std::vector<OrderRule>& rules, const std::vector<Follower>& followers,
                   std::size_t index, ValueId value, std::optional<AttributeId> needed) {
    const Follower& follower = followers[index];
    const AttributeId other = draw_switch();
    const bool has_other = other != follower.follows;
    for (const ValueId other_value : IdRange<ValueId>(has_other ? shape_.values : 1)) {
      When context{{follower.follows, {value}}};
      if (has_other) context.push_back({other, {other_value}});
      std::vector<AttributeId> earlier;
      for (const Follower& candidate : followers) {
        if (candidate.follows != follower.follows && candidate.follows != other) continue;
        const ValueId seen = candidate.follows == follower.follows ? value : other_value;
        if (candidate.times[seen] < follower.times[value]) earlier.push_back(candidate.attribute);
      }
      std::vector<AttributeId> parents = draw_parents(earlier);
      if (needed && std::find(parents.begin(), parents.end(), *needed) == parents.end()) {
        parents.resize(std::max<std::size_t>(parents.size(), 1));
        parents.front() = *needed;
      }
      add_table(rules, context, parents);
    }
  }

  /// Adds nodes down to the next one that branches, and then its subtrees.
  void grow(std::vector<LpNode>& nodes, const std::vector<std::uint8_t>& branches,
            std::vector<AttributeId> rest, std::vector<AttributeId> usable) {
    random_.shuffle(rest);
    while (!rest.empty()) {
      if (nodes.size() == limits::tree_nodes) {
        fail("a tree may have at most {} nodes", with_commas(limits::tree_nodes));
      }
      const std::size_t position = nodes.size();
      const bool is_switch = branches[branches.size() - rest.size()] != 0;
      nodes.push_back({rest.back(), {}, {}});
      add_table(nodes.back().rules, {}, draw_parents(usable));
      rest.pop_back();
      if (is_switch) {
        for (std::size_t value = 0; value < shape_.values; ++value) {
          nodes[position].children.push_back(nodes.size());
          grow(nodes, branches, rest, usable);
        }
        return;
      }
      usable.push_back(nodes.back().attribute);
      if (!rest.empty()) nodes.back().children.push_back(nodes.size());
    }
  }

  AttributeId draw_switch() { return shuffled_[random_.below(shape_.switches)]; }

  /// Reorders `candidates`.
  std::vector<AttributeId> draw_parents(std::vector<AttributeId>& candidates) {
    const std::size_t most = std::min(shape_.max_parents, candidates.size());
    const std::size_t least = std::min(shape_.min_parents, most);
    std::vector<AttributeId> parents(least + random_.below(most - least + 1));
    for (std::size_t index = 0; index < parents.size(); ++index) {
      std::swap(candidates[index], candidates[index + random_.below(candidates.size() - index)]);
      parents[index] = candidates[index];
    }
    std::sort(parents.begin(), parents.end());
    return parents;
  }

  /// A rule for each assignment of `parents`, under `context`.
  void add_table(std::vector<OrderRule>& rules, const When& context,
                 const std::vector<AttributeId>& parents) {
    std::size_t rows = 1;
    for (std::size_t count = 0; count < parents.size(); ++count) {
      rows *= shape_.values;
      if (rows <= limits::derived_rules) continue;
      fail("the net needs more than the limit of {} rules", with_commas(limits::derived_rules));
    }
    std::vector<ValueId> bests(rows);
    do {
      for (ValueId& best : bests) best = static_cast<ValueId>(random_.below(shape_.values));
    } while (!all_parents_matter(bests));

    for (std::size_t row = 0; row < rows; ++row) {
      When when = context;
      std::size_t stride = rows;
      for (const AttributeId parent : parents) {
        stride /= shape_.values;
        when.push_back({parent, {static_cast<ValueId>(row / stride % shape_.values)}});
      }
      rules.push_back({std::move(when), order_after(bests[row])});
      budget_.spend(rules.back());
    }
  }

  [[nodiscard]] bool all_parents_matter(const std::vector<ValueId>& bests) const {
    for (std::size_t stride = 1; stride < bests.size(); stride *= shape_.values) {
      bool matters = false;
      for (std::size_t row = 0; row < bests.size() && !matters; ++row) {
        matters = row / stride % shape_.values != 0 && bests[row] != bests[row - stride];
      }
      if (!matters) return false;
    }
    return true;
  }

  ValueOrder order_after(ValueId best) {
    std::vector<ValueId> ranking = ValueOrder::with_best(shape_.values, best).ranking();
    std::span others(ranking.begin() + 1, ranking.end());
    random_.shuffle(others);
    return ValueOrder::linear(std::move(ranking));
  }

  NetShape shape_;
  SchemaPtr schema_;
  Random random_;
  std::vector<AttributeId> shuffled_;
  RuleBudget budget_;
};

}  // namespace

CpNet generate_cp_net(const NetShape& shape) {
  return Generator(shape).net();
}

CoNet generate_co_net(const NetShape& shape) {
  return to_co_net(generate_cp_net(shape));
}

LpTree generate_lp_tree(const NetShape& shape) {
  return Generator(shape).tree();
}

}  // namespace conet
