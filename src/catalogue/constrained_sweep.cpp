#include "conet/constrained_sweep.hpp"

#include <algorithm>

#include "conet/feasibility.hpp"

namespace conet {
namespace {

enum class Match { no, maybe, yes };

Match match(const When& when, RowView row) {
  Match result = Match::yes;
  for (const auto& [attribute, values] : when) {
    if (row[attribute] == open_value) {
      result = Match::maybe;
    } else if (!std::ranges::binary_search(values, row[attribute])) {
      return Match::no;
    }
  }
  return result;
}

/// What the orders chose under the rules that may apply to `row`. As a fraction of one order, what
/// they chose under any rule breaks ties.
void tally(const RuleTable& table, RowView row, std::span<double> scores) {
  std::ranges::fill(scores, 0);
  double orders = 1;
  for (const Rule& rule : table.rules) {
    for (const ValueCount& chosen : rule.counts) orders += static_cast<double>(chosen.count);
  }
  bool is_decided = false;
  for (const Rule& rule : table.rules) {
    const Match matched = is_decided ? Match::no : match(rule.when, row);
    const double weight = (matched == Match::no ? 0 : 1) + 1 / orders;
    for (const auto& [value, count] : rule.counts)
      scores[value] += weight * static_cast<double>(count);
    is_decided = is_decided || matched == Match::yes;
  }
}

}  // namespace

struct ConstrainedSweeper::State {
  State(const CompiledNet& compiled, const Catalogue& shared)
      : net(compiled),
        catalogue(shared),
        sweeper(net),
        feasibility(shared),
        net_row(shared.visible_attributes()),
        product(shared.schema().size()) {
    std::size_t widest = 0;
    for (const Attribute& attribute : shared.schema().attributes()) {
      widest = std::max(widest, attribute.values.size());
    }
    scores.resize(widest);
    moved.reserve(net_row.size());
  }

  [[nodiscard]] bool net_knows(AttributeId attribute, ValueId value) const {
    return value < net.net().schema().domain_size(attribute);
  }

  void show_choices_to_net(RowView row) {
    for (const AttributeId attribute : net.net().schema().ids()) {
      if (net_knows(attribute, row[attribute])) net_row[attribute] = row[attribute];
    }
  }

  /// Chooses for the product, and returns the value that the net's rules are to see.
  ValueId pick(AttributeId attribute, ValueId best) {
    if (feasibility.chosen()[attribute] == open_value &&
        !feasibility.try_choose({attribute, best})) {
      moved.push_back(attribute);
      tally(net.net().table(attribute), net_row,
            std::span(scores).first(catalogue.schema().domain_size(attribute)));
      feasibility.choose_best(attribute, [&](AttributeId, ValueId valid) { return scores[valid]; });
    }
    const ValueId value = feasibility.chosen()[attribute];
    return net_knows(attribute, value) ? value : best;
  }

  /// The net sees a choice only when its turn comes. Otherwise its descendants would pick before
  /// its ancestors, and could take what those need. A net that is not conditionally acyclic may
  /// need to see the choices sooner.
  bool sweep(RowView choices) {
    const auto picker = [this](AttributeId attribute, ValueId best) {
      return pick(attribute, best);
    };
    std::ranges::fill(net_row, open_value);
    if (sweeper.forward_sweep(net_row, picker)) return true;
    show_choices_to_net(choices);
    return sweeper.forward_sweep(net_row, picker);
  }

  CompiledNet net;
  Catalogue catalogue;
  Sweeper sweeper;
  Feasibility feasibility;
  Row net_row;
  Row product;
  std::vector<double> scores;
  std::vector<AttributeId> moved;
};

ConstrainedSweeper::ConstrainedSweeper(const CompiledNet& net, const Catalogue& catalogue)
    : state_(std::make_unique<State>(net, catalogue)) {}
ConstrainedSweeper::ConstrainedSweeper(ConstrainedSweeper&&) noexcept = default;
ConstrainedSweeper& ConstrainedSweeper::operator=(ConstrainedSweeper&&) noexcept = default;
ConstrainedSweeper::~ConstrainedSweeper() = default;

ConstrainedSweeper::Outcome ConstrainedSweeper::optimise(RowSpan row) {
  State& state = *state_;
  const std::size_t visible = state.net_row.size();
  state.moved.clear();
  std::ranges::fill(state.net_row, open_value);
  state.show_choices_to_net(row);
  const bool is_complete = state.sweeper.optimise(state.net_row);
  const RowSpan product = RowSpan(state.product).first(row.size());
  for (std::size_t index = 0; index < row.size(); ++index) {
    product[index] =
        index < visible && row[index] == open_value ? state.net_row[index] : row[index];
  }
  if (is_complete && state.feasibility.is_buildable(product)) {
    std::ranges::copy(product, row.begin());
    return Outcome::completed;
  }

  if (!state.feasibility.start(row, product)) return Outcome::conflict;
  if (!state.sweep(row)) return Outcome::stuck;
  std::ranges::copy(state.feasibility.chosen().first(visible), row.begin());
  return Outcome::completed;
}

std::span<const AttributeId> ConstrainedSweeper::moved() const {
  return state_->moved;
}

Stuck ConstrainedSweeper::explain_stuck() {
  return state_->sweeper.explain_stuck(state_->net_row);
}

}  // namespace conet
