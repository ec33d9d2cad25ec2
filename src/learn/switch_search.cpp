#include "learn/switch_search.hpp"

#include <algorithm>
#include <deque>

#include "base/random.hpp"
#include "learn/reorder.hpp"
#include "learn/switch_screen.hpp"

namespace conet::learn {
namespace {

/// A switch makes the net harder to read, so it must save a few rules' worth.
constexpr double least_gain = 50;
constexpr double least_share_to_return = 0.001;
constexpr double least_share_to_lift = 0.02;
constexpr std::size_t failures_allowed = 3;
constexpr std::size_t failed_retries_allowed = 12;
constexpr std::size_t max_nested_switches = 6;
/// What the search may spend before it has saved anything.
constexpr double first_budgets = 0.3;
/// Saving this share of the bits earns one more budget, twice the share four more, and so on.
constexpr double earning_share = 0.015;

class SwitchSearch {
 public:
  SwitchSearch(Structure& structure, Regions& regions, std::span<const double> miss_bits,
               const OrderOptions& options, WorkMeter& meter)
      : structure_(structure),
        regions_(regions),
        whole_(regions.whole()),
        miss_bits_(miss_bits),
        options_(options),
        meter_(meter),
        random_(options.seed),
        begin_(meter.spent()),
        first_bits_(structure.bits()),
        retries_(structure.order.size()) {}

  void run() {
    choose_first_switch();
    explore();
    for (std::size_t failures = 0; failures < failed_retries_allowed && !is_spent();) {
      const Structure best = structure_;
      const std::size_t regions = regions_.size();
      if (!retry_one_switch()) break;
      failures = structure_.bits() < best.bits() - least_gain ? 0 : failures + 1;
      if (failures > 0) go_back(best, regions);
    }
  }

 private:
  /// Where switches matter, they tend to matter a lot.
  [[nodiscard]] bool is_spent() {
    const double earned = (1 - structure_.bits() / first_bits_) / earning_share;
    const double budgets = std::min(first_budgets + earned, 1.0) + earned * earned;
    if (earned > 0) budgets_ = std::clamp(budgets, budgets_, 1 + options_.overtime);
    return meter_.spent() - begin_ >= budgets_ * options_.budget;
  }

  void go_back(const Structure& structure, std::size_t regions) {
    structure_ = structure;
    regions_.shrink(regions);
    pending_.clear();
  }

  /// Where half the net depends on one attribute, a switch may rule it all. Then its echoes look
  /// like switches too, and the first one taken cannot be undone piecemeal: so the likely ones
  /// compete.
  void choose_first_switch() {
    std::vector<Switch> rivals = find_hubs(structure_, regions_.index(), options_.fixed);
    if (rivals.empty() || 2 * rivals.front().promise < structure_.order.size()) return;
    if (options_.overtime < 2) return;
    rivals.resize(std::min<std::size_t>(rivals.size(), 4));
    std::vector<Switch> screened = screen(whole_);
    screened.resize(std::min<std::size_t>(screened.size(), 2));
    rivals.insert(rivals.end(), screened.begin(), screened.end());

    for (Switch& rival : rivals) rival.focus.clear();
    const Switch* const best = best_of(rivals);
    begin_ = meter_.spent();
    if (best != nullptr) try_switch(whole_, *best);
  }

  /// Tries each from the present structure, and leaves that as it is. Null if none gains.
  const Switch* best_of(const std::vector<Switch>& rivals) {
    const Structure start = structure_;
    const std::size_t regions = regions_.size();
    const std::deque<Region*> pending = pending_;
    double best_bits = start.bits();
    const Switch* best = nullptr;
    for (const Switch& rival : rivals) {
      if (try_switch(whole_, rival) && structure_.bits() < best_bits) {
        best_bits = structure_.bits();
        best = &rival;
      }
      go_back(start, regions);
    }
    pending_ = pending;
    return best;
  }

  void explore() {
    pending_.push_front(&whole_);
    try_screened(whole_);
    // A switch that pays well deserves its regions searched before any long shot.
    if (budgets_ >= 4) settle_pending();
    for (const Switch& each : find_hubs(structure_, regions_.index(), options_.fixed)) {
      if (!is_spent()) try_switch(whole_, each);
    }
    settle_pending();
  }

  void settle_pending() {
    while (!pending_.empty() && !is_spent()) {
      Region& region = *pending_.front();
      pending_.pop_front();
      const double before = structure_.bits();
      reorder_in(region, {}, temperature_in(region));
      try_screened(region);
      if (structure_.bits() < (1 - least_share_to_return) * before) pending_.push_back(&region);
      // What a region has counted is worth keeping only while there are few.
      if (&region != &whole_ && regions_.size() > 8) regions_.forget(region);
    }
  }

  /// The outermost switch of each attribute that has several branches, and that attribute.
  [[nodiscard]] std::vector<std::pair<AttributeId, AttributeId>> outermost_switches() const {
    std::vector<std::pair<AttributeId, AttributeId>> switches;
    for (const AttributeId attribute : regions_.index().ids()) {
      const Region* top = structure_.branches[attribute].front().region;
      if (top == &whole_) continue;
      while (top->parent != &whole_) top = top->parent;
      switches.emplace_back(top->condition.attribute, attribute);
    }
    return switches;
  }

  /// Searches again under one of the outermost switches, for better or worse. False if there is
  /// nothing to try.
  bool retry_one_switch() {
    auto switches = outermost_switches();
    if (switches.empty()) return false;
    random_.shuffle(switches);
    const AttributeId chosen =
        std::min_element(switches.begin(), switches.end(), [&](const auto& a, const auto& b) {
          return retries_[a.first] < retries_[b.first];
        })->first;
    ++retries_[chosen];
    std::vector<AttributeId> switched;
    for (const auto& [top, attribute] : switches) {
      if (top == chosen) switched.push_back(attribute);
    }
    if (2 * switched.size() > structure_.order.size())
      return retry_without_parents(chosen, switched);
    start_over(chosen, switched);
    return true;
  }

  /// For a switch that rules too much to start over.
  bool retry_without_parents(AttributeId chosen, const std::vector<AttributeId>& switched) {
    if (structure_.graph_in(whole_)[chosen].members().empty()) return false;
    refit_switch(chosen, false);
    for (const AttributeId attribute : switched) {
      for (const auto& [region, fit] : structure_.branches[attribute]) {
        if (std::count(pending_.begin(), pending_.end(), region) == 0) pending_.push_back(region);
      }
    }
    settle_pending();
    return true;
  }

  /// Gives the switched attributes one table again, and lets their neighbours compete to switch
  /// them.
  void start_over(AttributeId chosen, const std::vector<AttributeId>& switched) {
    constexpr std::size_t most_rivals = 8;
    const Graph graph = structure_.graph_in(whole_);
    const AttributeSet nothing(graph.size());
    AttributeSet near = graph[chosen];
    for (const AttributeId attribute : switched) {
      near.insert(attribute);
      near |= graph[attribute];
      structure_.branches[attribute] = {{&whole_, whole_.fitter->fit(attribute, nothing)}};
    }
    const AttributeSet nearest = near;
    for (const AttributeId attribute : regions_.index().ids()) {
      AttributeSet shared = graph[attribute];
      shared &= nearest;
      if (shared != nothing) near.insert(attribute);
    }
    reorder_in(whole_, near.members(), temperature_in(whole_));
    for (std::size_t position = 0; position < options_.fixed; ++position)
      near.erase(structure_.order[position]);
    std::vector<Switch> rivals;
    for (const AttributeId attribute : near.members())
      rivals.push_back(hub(attribute, near.members(), regions_.index()));
    random_.shuffle(rivals);
    rivals.resize(std::min(rivals.size(), most_rivals));
    if (const Switch* const best = best_of(rivals)) try_switch(whole_, *best);
    try_screened(whole_);
    settle_pending();
  }

  void reorder_in(Region& region, std::vector<AttributeId> focus, double temperature = 0) {
    OrderOptions options = options_;
    options.budget *= temperature > 0 ? std::max(0.5, budgets_ / 12) : 0.5;
    const bool can_afford_greedy =
        budgets_ >= 2 || (focus.size() <= small_group && temperature == 0);
    options.overtime = std::min(options.overtime, 8.0);
    options.focus = std::move(focus);
    options.temperature = temperature;
    options.seed = random_.next();
    reorder(structure_, region, options,
            can_afford_greedy ? Start::present_or_greedy : Start::present, meter_);
  }

  [[nodiscard]] double temperature_in(const Region& region) const {
    return temperature_for(regions_.index().orders_in(region.rows));
  }

  std::vector<Switch> screen(const Region& region) {
    return screen_switches(structure_, region, regions_.index(), miss_bits_, options_.budget / 2,
                           meter_);
  }

  void try_screened(Region& region) {
    if (is_spent() || region.context.size() >= max_nested_switches) return;
    std::size_t failures = 0;
    const std::vector<Switch> hubs = &region == &whole_
                                         ? find_hubs(structure_, regions_.index(), options_.fixed)
                                         : std::vector<Switch>();
    for (const Switch& each : screen(region)) {
      const auto lifted = std::find_if(hubs.begin(), hubs.end(), [&](const Switch& hub) {
        return hub.condition.attribute == each.condition.attribute &&
               hub.focus.size() <= small_group;
      });
      if (!(lifted == hubs.end() ? try_switch(region, each) : try_or_lift(each, *lifted))) {
        ++failures;
      }
      if (is_spent() || failures == failures_allowed) break;
    }
  }

  /// Once a group is switched, the switch can no longer move above its own parents. So a switch
  /// that does much for its group competes with itself as a hub, which is costly to try.
  bool try_or_lift(const Switch& screened, Switch lifted) {
    const Structure start = structure_;
    const std::size_t regions = regions_.size();
    const std::deque<Region*> pending = pending_;
    double group_bits = 0;
    for (const AttributeId member : lifted.focus) {
      group_bits += start.bits(member, start.branches[member]);
    }
    if (!try_switch(whole_, screened)) return false;
    const double screened_bits = structure_.bits();
    if (start.bits() - screened_bits < least_share_to_lift * group_bits) return true;
    const auto undo = [&] {
      go_back(start, regions);
      pending_ = pending;
    };
    undo();
    lifted.condition = screened.condition;
    if (try_switch(whole_, lifted) && structure_.bits() < screened_bits) return true;
    undo();
    return try_switch(whole_, screened);
  }

  /// Only what comes after the switch in the order can depend on it.
  void bring_forward(AttributeId attribute, const Region& region) {
    const AttributeSet ancestors = with_ancestors(structure_.graph_in(region))[attribute];
    std::stable_partition(structure_.order.begin() + options_.fixed, structure_.order.end(),
                          [&](AttributeId other) { return ancestors.contains(other); });
  }

  /// Fits the attribute without parents, or with all that do not descend from it.
  void refit_switch(AttributeId attribute, bool has_parents) {
    AttributeSet allowed(structure_.order.size());
    if (has_parents) {
      const Graph ancestors = with_ancestors(structure_.graph_in(whole_));
      for (const AttributeId other : regions_.index().ids()) {
        if (!ancestors[other].contains(attribute)) allowed.insert(other);
      }
    }
    for (auto& [region, fit] : structure_.branches[attribute])
      fit = region->fitter->fit(attribute, allowed);
  }

  bool try_switch(Region& region, const Switch& candidate) {
    const AttributeId attribute = candidate.condition.attribute;
    const Structure before = structure_;
    if (candidate.is_hub) refit_switch(attribute, false);
    const double start_bits = structure_.bits();
    bring_forward(attribute, region);
    Region& inside = regions_.divide(region, candidate.condition);
    if (!inside.rows.empty() && !inside.sibling->rows.empty()) {
      reorder_in(inside, candidate.focus);
      if (structure_.bits() < start_bits) reorder_in(*inside.sibling, candidate.focus);
      if (candidate.is_hub) refit_switch(attribute, true);
    }
    if (structure_.bits() > before.bits() - least_gain) {
      structure_ = before;
      regions_.shrink(regions_.size() - 2);
      return false;
    }
    pending_.insert(pending_.end(), {&inside, inside.sibling});
    return true;
  }

  Structure& structure_;
  Regions& regions_;
  Region& whole_;
  std::span<const double> miss_bits_;
  const OrderOptions& options_;
  WorkMeter& meter_;
  Random random_;
  Work begin_;
  double first_bits_;
  /// By switch.
  std::vector<std::size_t> retries_;
  double budgets_ = first_budgets;
  /// Regions whose order and switches are still to be searched.
  std::deque<Region*> pending_;
};

}  // namespace

void search_switches(Structure& structure, Regions& regions, std::span<const double> miss_bits,
                     const OrderOptions& options, WorkMeter& meter) {
  SwitchSearch(structure, regions, miss_bits, options, meter).run();
}

}  // namespace conet::learn
