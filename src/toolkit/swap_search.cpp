// Greedy best-first search: the alternative that differs from the target in the fewest attributes
// is expanded next. Before that, freeze() finds what can no longer change, and find_live() what
// need not, so only the other attributes are swapped.
//
// Invariant: pruning keeps some chain to the target if there is any.
#include "toolkit/swap_search.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <cassert>
#include <queue>
#include <string_view>

namespace conet {
namespace {

/// The search answers "unknown" before it could exhaust a small machine.
constexpr std::size_t most_bytes = 1'000'000'000;

}  // namespace

/// The alternatives seen so far, by their values in the scope, and those still to expand.
class SwapSearch::Frontier {
 public:
  Frontier(std::span<const AttributeId> scope, RowView target)
      : scope_(scope), target_(target), seen_(0, HashValues{this}, SameValues{this}) {}

  /// Records the alternative that `swap` leads to from state `previous`, unless it is known.
  void add(RowView alternative, std::uint32_t previous, Swap swap) {
    const auto state = static_cast<std::uint32_t>(steps_.size());
    int distance = 0;
    for (const AttributeId attribute : scope_) {
      values_.push_back(alternative[attribute]);
      distance += alternative[attribute] != target_[attribute] ? 1 : 0;
    }
    if (!seen_.insert(state).second) {
      values_.resize(values_.size() - scope_.size());
      return;
    }
    steps_.push_back({previous, swap});
    open_.emplace(-distance, state);
  }

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] bool is_exhausted() const { return open_.empty(); }
  [[nodiscard]] bool has_arrived() const { return open_.top().first == 0; }
  /// A vector that grows holds three times its contents for a moment.
  [[nodiscard]] bool is_full() const {
    // A step, an entry of the queue and a bucket of the set.
    constexpr std::size_t bookkeeping_bytes = 32;
    return 3 * (values_.size() * sizeof(ValueId) + size() * bookkeeping_bytes) > most_bytes;
  }

  /// The state nearest to the target and, among those, the newest.
  std::uint32_t take(RowSpan alternative) {
    const std::uint32_t state = open_.top().second;
    open_.pop();
    const ValueId* values = values_.data() + state * scope_.size();
    for (const AttributeId attribute : scope_) alternative[attribute] = *values++;
    return state;
  }

  [[nodiscard]] std::vector<Swap> chain() const {
    std::vector<Swap> swaps;
    for (std::uint32_t state = open_.top().second; state != 0; state = steps_[state].previous) {
      swaps.push_back(steps_[state].swap);
    }
    std::reverse(swaps.begin(), swaps.end());
    return swaps;
  }

 private:
  struct Step {
    std::uint32_t previous;
    Swap swap;
  };

  [[nodiscard]] std::string_view bytes_of(std::uint32_t state) const {
    return {reinterpret_cast<const char*>(values_.data() + state * scope_.size()),
            scope_.size() * sizeof(ValueId)};
  }

  struct HashValues {
    std::size_t operator()(std::uint32_t state) const {
      return std::hash<std::string_view>()(frontier->bytes_of(state));
    }
    const Frontier* frontier;
  };

  struct SameValues {
    bool operator()(std::uint32_t left, std::uint32_t right) const {
      return frontier->bytes_of(left) == frontier->bytes_of(right);
    }
    const Frontier* frontier;
  };

  std::span<const AttributeId> scope_;
  RowView target_;
  std::vector<ValueId> values_;
  std::vector<Step> steps_;
  tsl::robin_set<std::uint32_t, HashValues, SameValues> seen_;
  std::priority_queue<std::pair<int, std::uint32_t>> open_;
};

SwapSearch::SwapSearch(const SwapProblem& problem, std::uint64_t budget, const Monitor& monitor)
    : problem_(problem),
      net_(problem.net),
      target_(problem.target),
      budget_(budget),
      monitor_(monitor),
      current_(problem.start.size()),
      frozen_(current_.size()),
      fixed_order_(current_.size()),
      has_live_child_(current_.size()) {}

bool SwapSearch::is_refuted_by_pruning(std::span<const AttributeId> scope) {
  std::ranges::copy(problem_.start, current_.begin());
  return !freeze(scope);
}

Direction SwapSearch::search(std::span<const AttributeId> scope) {
  Frontier frontier(scope, target_);
  frontier.add(problem_.start, 0, {});
  while (!frontier.is_exhausted()) {
    if (frontier.has_arrived()) return {true, frontier.chain()};
    if (visited_ >= budget_ || frontier.is_full()) return {std::nullopt, {}};
    monitor_.throw_if_stopped();
    const std::uint32_t state = frontier.take(current_);
    if (!freeze(scope)) continue;
    find_live(scope);
    const std::size_t known = frontier.size();
    expand(frontier, state);
    visited_ += frontier.size() - known;
  }
  return frontier.is_full() ? Direction{std::nullopt, {}} : Direction{};
}

/// An attribute whose order can no longer change only moves down. So it must not be below its
/// target, and once there it stays, which may fix the orders of its children. False if that
/// shows that no chain leads from the current alternative to the target.
bool SwapSearch::freeze(std::span<const AttributeId> scope) {
  for (const AttributeId attribute : scope) {
    frozen_[attribute] = open_value;
    fixed_order_[attribute] = nullptr;
  }
  // Without cycles, parents come first and one pass is enough.
  const bool is_cyclic = problem_.components.size() < current_.size();
  for (bool again = true; again;) {
    again = false;
    for (const AttributeId attribute : scope) {
      if (fixed_order_[attribute] != nullptr) continue;
      const auto rule = walker_.agreed_outcome(diagram_of(net_, attribute), frozen_);
      if (!rule) continue;
      fixed_order_[attribute] = &net_.table(attribute).rules[*rule].order;
      if (current_[attribute] == target_[attribute]) {
        frozen_[attribute] = current_[attribute];
        again = is_cyclic;
      } else if (!fixed_order_[attribute]->prefers(current_[attribute], target_[attribute])) {
        return false;
      }
    }
  }
  return true;
}

/// An attribute that is at its target, and that no live attribute depends on, need not move: its
/// swaps can be left out of any chain.
void SwapSearch::find_live(std::span<const AttributeId> scope) {
  live_.clear();
  for (const AttributeId attribute : scope) {
    has_live_child_[attribute] = 0;
    if (current_[attribute] != target_[attribute]) live_.push_back(attribute);
  }
  for (std::size_t index = 0; index < live_.size(); ++index) {
    if (fixed_order_[live_[index]] != nullptr) continue;
    for (const AttributeId parent : problem_.parents[live_[index]]) {
      if (has_live_child_[parent] != 0 || frozen_[parent] != open_value) continue;
      has_live_child_[parent] = 1;
      if (current_[parent] == target_[parent]) live_.push_back(parent);
    }
  }
}

void SwapSearch::expand(Frontier& frontier, std::uint32_t state) {
  const auto follow = [&](AttributeId attribute, ValueId to) {
    assert(frozen_[attribute] == open_value);
    const ValueId from = current_[attribute];
    current_[attribute] = to;
    frontier.add(current_, state, {attribute, from, to});
    current_[attribute] = from;
  };
  // If no live attribute depends on one, taking it to its target now cannot hurt.
  for (const AttributeId attribute : live_) {
    if (has_live_child_[attribute] == 0 &&
        net_.order(attribute, current_).prefers(current_[attribute], target_[attribute])) {
      follow(attribute, target_[attribute]);
      return;
    }
  }
  for (const AttributeId attribute : live_) {
    const ValueOrder& order = net_.order(attribute, current_);
    const ValueId from = current_[attribute];
    const ValueId goal = target_[attribute];
    for (std::size_t place = order.position(from) + 1; place < order.size(); ++place) {
      const ValueId to = order.ranking()[place];
      const bool overshoots =
          fixed_order_[attribute] != nullptr && to != goal && !order.prefers(to, goal);
      if (order.prefers(from, to) && !overshoots && !frontier.is_full()) follow(attribute, to);
    }
  }
}

}  // namespace conet
