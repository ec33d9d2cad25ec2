// Compiles a model under a catalogue, and lays out its weights for the passes.
#include "recommend/distribution.hpp"

#include "recommend/net/select_tests.hpp"

namespace conet::recommend {
namespace {

/// Compiles the net. Where it does not fit, some tests go.
KeptTests fitting_tests(const Learnt& learnt, const Schema& sold, const Options& options,
                        const Catalogue* catalogue, const KeptTests& wanted, Circuit& circuit) {
  const auto compiles = [&](const KeptTests& kept, std::size_t generosity) {
    const Net net = prune(learnt.net, kept);
    NetCompiler compiler(net, sold, options, catalogue);
    const std::size_t links =
        compiler.least_links() + affordable_links(compiler, learnt.kinds.vectors());
    std::optional<Circuit> compiled = compiler.compile(keep_tests(net, true), generosity * links);
    if (compiled) circuit = std::move(*compiled);
    return compiled.has_value();
  };
  // Tests that have fitted once stay, even if a later release is stricter.
  constexpr std::size_t allowance = 4;
  if (!wanted.empty() && compiles(wanted, allowance)) return wanted;
  NetCompiler compiler(learnt.net, sold, options, catalogue);
  KeptTests kept = keep_tests(learnt.net, false);
  KeptTests selected = select_tests(compiler, affordable_links(compiler, learnt.kinds.vectors()));
  if (compiles(selected, allowance)) return selected;
  compiles(kept, allowance);
  return kept;
}

/// A value that has sold may still inherit from an older one.
void inherit(const Options& options, KindShares& shares) {
  const Cells& cells = shares.cells;
  for (const auto& [heir, older, part] : options.inheritances) {
    const std::uint32_t values = cells.values(heir.attribute);
    if (heir.value >= values) continue;
    for (std::size_t table = 0; table < shares.logs.size(); table += cells.size()) {
      for (std::size_t first = table + cells.first(heir.attribute);
           first < table + cells.first(heir.attribute + 1); first += values) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
          float& own = shares.logs[first + heir.value][lane];
          own =
              static_cast<float>(add_logs(own, shares.logs[first + older][lane] + std::log2(part)));
        }
      }
    }
  }
}

}  // namespace

Distribution::Distribution(const Learnt& learnt, const Schema& sold_schema,
                           const Catalogue* catalogue, const KeptTests& wanted)
    : sold(sold_schema),
      schema(catalogue != nullptr ? *catalogue->visible_schema() : sold),
      is_relaxed(catalogue != nullptr && !catalogue->has_diagram()),
      net_orders(learnt.net_orders),
      options(learnt.net, sold, catalogue),
      kept(fitting_tests(learnt, sold, options, catalogue, wanted, circuit)),
      net(prune(learnt.net, kept)),
      shares(count_tests(net) == count_tests(learnt.net)
                 ? KindShares(net, learnt.kinds, sold)
                 : KindShares(net, prune(learnt.kinds, learnt.net, kept, sold), sold)),
      weights(schema),
      listed(BestSellers::list(learnt.best_sellers, options, catalogue)) {
  inherit(options, shares);
  if (shares.vectors == 1) return;
  const std::size_t cells = shares.cells.size();
  codes.resize(batches() * cells);
  // The last vector fills up its batch, whose every lane must have weights of the usual size.
  for (std::size_t vector = 0; vector < batches() * batch_vectors; ++vector)
    encode({&shares.logs[std::min(vector, shares.vectors - 1) * cells], cells},
           vector % batch_vectors, &codes[vector / batch_vectors * cells]);
  factors = plain_shares_of(codes);
}

void Distribution::set_weights(const Balance& balance) {
  const std::size_t vectors = shares.vectors;
  std::size_t first_value = 0;
  for (const AttributeId attribute : schema.ids()) {
    for (const ValueId value : schema.value_ids(attribute)) {
      const auto& [share_of, seen_as, scale] = options.of[attribute][value];
      weights[attribute][value] = {
          share_of == open_value ? ValueWeight::no_row : std::uint32_t{share_of},
          std::log2(scale) + (balance.values.empty() ? 0 : balance.values[first_value + seen_as])};
    }
    first_value += sold.domain_size(attribute);
  }
  kind_logs.clear();
  for (const double size : shares.sizes)
    kind_logs.push_back(size > 0 ? std::log2(size * std::max(net_orders, 1.0)) : log_zero);
  std::ranges::copy(balance.kinds, kind_logs.begin());
  if (batches() == 1) return;

  open_bounds.resize(vectors);
  choice_bounds.resize(weights.all().size() * vectors);
  for (std::size_t vector = 0; vector < vectors; ++vector) {
    std::array<double, lane_count> logs{};
    for (const AttributeId attribute : schema.ids()) {
      const Lanes most = bound_shares(
          shares.table(vector) + shares.cells.first(attribute), net[attribute].leaves.size(),
          sold.domain_size(attribute), weights[attribute],
          &choice_bounds[weights.index(attribute, ValueId{}) * vectors + vector], vectors);
      for (std::size_t lane = 0; lane < lane_count; ++lane) logs[lane] += most[lane];
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      open_bounds[vector][lane] =
          static_cast<float>(logs[lane] + kind_logs[vector * lane_count + lane]);
  }
}

void Distribution::set_best_sellers(std::span<const float> log_weights) {
  std::vector<BestSellers::Entry> entries = listed;
  unlisted_log = HUGE_VAL;
  if (log_weights.size() == listed.size() + 1) {
    for (std::size_t index = 0; index < entries.size(); ++index)
      entries[index].log_weight = log_weights[index];
    unlisted_log = log_weights.back();
  }
  best_sellers = BestSellers(std::move(entries), schema);
}

double Distribution::find_cells(RowView product, std::vector<std::uint32_t>& cells) const {
  const auto seen = [&](AttributeId tested) { return options.of[tested][product[tested]].seen_as; };
  double bias = 0;
  cells.clear();
  for (const AttributeId attribute : schema.ids()) {
    const ValueWeight& weight = weights[attribute][product[attribute]];
    bias += weight.bias;
    if (weight.row == ValueWeight::no_row) continue;
    cells.push_back(shares.cells.of_rule(attribute, net[attribute].leaf_by(seen).rule) +
                    weight.row);
  }
  return bias;
}

}  // namespace conet::recommend
