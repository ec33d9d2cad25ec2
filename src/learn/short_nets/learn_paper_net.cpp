// Searches for the CO-net with the shortest description: the net, and the orders by equation 2 of
// Gimenez and Mengin (ECAI 2023). The objective is theirs, and the search is ours.
//
// It first finds the best acyclic net by searching over orders of the attributes, as Teyssier and
// Koller (UAI 2005) do for Bayesian networks. It then looks for switches, which give parts of the
// product range their own order (learn/switches). Last, the tables are fitted to all orders and
// written as rules.
//
// Invariant: that of Structure, which makes every net on the way conditionally acyclic.
#include "learn/short_nets/learn_paper_net.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "learn/counting/sample.hpp"
#include "learn/short_nets/budgets.hpp"
#include "learn/short_nets/write_net.hpp"
#include "learn/switches/refine.hpp"
#include "learn/switches/switch_search.hpp"

namespace conet::learn {
namespace {

/// What each attribute's own counts say.
struct OwnCounts {
  explicit OwnCounts(const RowIndex& index) {
    std::vector<double> counts(index.slots());
    index.add_counts(index.all_rows(), counts);
    const double orders = index.orders_in(index.all_rows());
    for (const AttributeId attribute : index.ids()) {
      const auto own =
          std::span(counts).subspan(index.first_slot(attribute), index.domains()[attribute]);
      code_length += 1 - *std::max_element(own.begin(), own.end()) / orders;
      double& entropy = entropies.emplace_back(0);
      for (const double count : own) entropy += count > 0 ? count * std::log2(orders / count) : 0;
    }
  }

  std::vector<double> entropies;
  /// The mean under the best separable net.
  double code_length = 0;
};

class Learner {
 public:
  Learner(const Table& history, const LearnOptions& options, const Monitor& monitor)
      : history_(history),
        counts_(history.whole_weights()),
        options_(options),
        monitor_(monitor),
        domains_(domains_of(*history.schema)),
        budgets_(budgets_for(history, options)),
        meter_(monitor, budgets_.order.budget + budgets_.switches.budget),
        regions_(options.tables, meter_),
        structure_{options.tables, &domains_, static_cast<double>(options.min_orders)} {}

  CoNet learn() {
    const bool is_sampled = !options_.separable && index_entries(counts_) > budgets_.sample_entries;
    start_from(is_sampled ? thin_counts(counts_, budgets_.sample_entries, options_.seed) : counts_);
    if (!options_.separable) {
      Ordering best = search_one_order();
      structure_.order = std::move(best.order);
      for (std::size_t attribute = 0; attribute < domains_.size(); ++attribute) {
        structure_.branches[attribute].front().fit = std::move(best.fits[attribute]);
      }
      improve();
    }
    assert(structure_.is_consistent());
    monitor_.report("writing rules", 0);
    // The prices so far rest on a guess at the code length, which the net now tells.
    const std::vector<double> miss_bits = options_.separable
                                              ? regions_.miss_bits()
                                              : estimate_miss_bits(domains_, mean_code_length());
    if (is_sampled) move_to_all_rows(miss_bits);
    CoNet net = write_net(history_.schema, structure_, regions_.index(), miss_bits, meter_);
    monitor_.report("writing rules", 1);
    return net;
  }

 private:
  void start_from(std::span<const std::uint64_t> counts) {
    auto index = std::make_unique<RowIndex>(domains_, history_.columns, counts);
    const OwnCounts marginals(*index);
    // Until there is a net, guess that parents will prevent two misses in three.
    regions_.bind(std::move(index), estimate_miss_bits(domains_, marginals.code_length / 3));
    const AttributeSet nothing(domains_.size());
    structure_.branches.assign(domains_.size(), {{&regions_.whole(), {.parents = nothing}}});

    // Attributes that are easy to guess lose least by having no parents, so they start in front.
    std::vector<AttributeId>& order = structure_.order = options_.order;
    for (const AttributeId attribute : history_.schema->ids()) {
      if (std::count(options_.order.begin(), options_.order.end(), attribute) == 0)
        order.push_back(attribute);
    }
    std::ranges::stable_sort(std::span(order).subspan(options_.order.size()), {},
                             [&](AttributeId attribute) { return marginals.entropies[attribute]; });
  }

  Ordering search_one_order() {
    Region& whole = regions_.whole();
    const auto cost = [&](AttributeId attribute, const AttributeSet& allowed) {
      return whole.fitter->fit(attribute, allowed);
    };
    OrderOptions options = budgets_.order;
    Ordering best = search_order(structure_.order, cost, options, meter_);
    if (meter_.spent() >= options.budget) return best;
    Ordering fresh =
        fit_order(greedy_order(best.order, options.fixed, cost, options.budget / 2, meter_), cost);
    if (fresh.bits() < best.bits()) best = std::move(fresh);
    // Annealing keeps at least a quarter of the budget, however much the greedy start took.
    options.budget -= std::min(meter_.spent(), options.budget * 3 / 4);
    options.temperature = temperature_for(regions_.index().orders_in(whole.rows));
    return search_order(best.order, cost, options, meter_);
  }

  void improve() {
    if (!options_.acyclic && options_.order.size() + 2 <= domains_.size()) {
      search_switches(structure_, regions_, budgets_.switches, meter_);
    }
    // Dropping parents gains little beside the search, so it gets a small part of its work.
    const Work budget = meter_.spent() / 12;
    if (options_.effort == Effort::high || options_.tables == Tables::full) regions_.try_harder();
    add_earlier_parents(structure_);
    drop_needless_parents(structure_, budget, meter_);
  }

  /// Keeps the orders that the sample gave, and fits the tables again.
  void move_to_all_rows(const std::vector<double>& miss_bits) {
    regions_.bind(std::make_unique<RowIndex>(domains_, history_.columns, counts_), miss_bits);
    parallel_for_attributes(domains_.size(), [&](AttributeId attribute) {
      for (auto& [region, fit] : structure_.branches[attribute]) {
        fit = region->fitter->refit(attribute, fit.parents);
      }
    });
    monitor_.report("writing rules", 0.4);
    add_earlier_parents(structure_);
    monitor_.report("writing rules", 0.7);
  }

  [[nodiscard]] double mean_code_length() const {
    double misses = 0;
    for (std::size_t attribute = 0; attribute < domains_.size(); ++attribute) {
      for (const Branch& branch : structure_.branches[attribute]) {
        misses += branch.fit.data_bits / regions_.miss_bits()[attribute];
      }
    }
    return std::max(0.0, misses) / regions_.index().orders_in(regions_.index().all_rows());
  }

  const Table& history_;
  std::vector<std::uint64_t> counts_;
  const LearnOptions& options_;
  const Monitor& monitor_;
  Domains domains_;
  Budgets budgets_;
  WorkMeter meter_;
  Regions regions_;
  Structure structure_;
};

}  // namespace

CoNet learn_paper_net(const Table& history, const LearnOptions& options, const Monitor& monitor) {
  // A context is known before anything is chosen, so it must not depend on an option.
  LearnOptions contexts_first = options;
  std::vector<AttributeId>& order = contexts_first.order;
  const auto is_context = [&](AttributeId id) { return history.schema->is_context(id); };
  for (const AttributeId attribute : history.schema->ids()) {
    if (is_context(attribute) && std::count(order.begin(), order.end(), attribute) == 0) {
      order.push_back(attribute);
    }
  }
  std::stable_partition(order.begin(), order.end(), is_context);
  return Learner(history, contexts_first, monitor).learn();
}

}  // namespace conet::learn
