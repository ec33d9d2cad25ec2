// A kind cannot weigh more than if each attribute met the rule that suits its choice best. That
// bound costs one addition for each choice, and after a few choices it rules out most of the kinds.
#include "recommend/answer/posed_case.hpp"

#include <numeric>

namespace conet::recommend {

bool PosedCase::settle(const Case& given) {
  settled.resize(model.schema.size());
  for (const AttributeId attribute : model.schema.ids()) {
    std::size_t count = 0;
    const auto words = given.allowed.words(attribute);
    for (std::size_t word = 0; word < words.size(); ++word) {
      if (words[word] == 0) continue;
      count += std::has_single_bit(words[word]) ? 1 : 2;
      settled[attribute] = static_cast<ValueId>(64 * word + std::countr_zero(words[word]));
    }
    if (count == 0) return false;
    if (count > 1) settled[attribute] = open_value;
  }
  return true;
}

bool PosedCase::pose(const Case& given, LanePass::Goal goal) {
  tilt.clear();
  if (!writer_.write(given.allowed, settled, tape)) return false;
  for (std::size_t index = 0; index < given.limits.size(); ++index) {
    const std::size_t binding = tilt.slacks().size();
    if (!tilt.add_limit(tape, given.limits[index].costs, given.limits[index].most)) return false;
    if (tilt.slacks().size() > binding && index < given.aims.size())
      tilt.aim_at(tape, given.aims[index].costs, given.aims[index].most);
  }
  if (!tilt.slacks().empty()) {
    const std::size_t merged = model.kind_logs.size() / lane_count - 1;
    Lanes priors;
    std::copy_n(&model.kind_logs[merged * lane_count], lane_count, priors.begin());
    tilt.apply(tape, model.shares.table(merged), priors, goal);
  }
  rank_vectors();
  return true;
}

void PosedCase::rank_vectors() {
  order_.resize(model.shares.vectors);
  std::iota(order_.begin(), order_.end(), 0);
  batches.clear();
  if (model.open_bounds.empty()) return batches.push_back({order_, HUGE_VAL, log_zero});
  rows_.clear();
  for (const AttributeId attribute : model.schema.ids()) {
    if (settled[attribute] == open_value) continue;
    const std::size_t value = model.weights.index(attribute, settled[attribute]);
    rows_.push_back(static_cast<std::uint32_t>(value * model.shares.vectors));
  }
  logs_ = model.open_bounds;
  add_rows(model.choice_bounds.data(), 1, rows_, logs_);
  bounds_.clear();
  for (const Lanes& logs : logs_) bounds_.push_back(log_sum({&logs, 1}));
  std::ranges::sort(order_, {},
                    [&](std::size_t vector) { return std::pair(-bounds_[vector], vector); });
  const double peak = bounds_[order_[0]];
  double rest = 0;
  for (std::size_t end = order_.size(); end > 0;) {
    const std::size_t first = (end - 1) / LanePass::most_vectors * LanePass::most_vectors;
    // Far below the peak, the sum underflows, and the next bound alone says enough.
    const double next =
        batches.empty() ? log_zero : batches.back().bound + std::log2(order_.size() - end);
    batches.push_back({std::span(order_).subspan(first, end - first), bounds_[order_[first]],
                       rest > 1e-200 ? peak + std::log2(rest) : next});
    for (; end > first; --end) rest += std::exp2(bounds_[order_[end - 1]] - peak);
  }
  std::ranges::reverse(batches);
}

LanePass::Logs PosedCase::run(LanePass& pass, const Batch& batch, LanePass::Goal goal) const {
  std::array<const Lanes*, LanePass::most_vectors> tables{};
  std::ranges::transform(batch.vectors, tables.begin(),
                         [&](std::size_t vector) { return model.shares.table(vector); });
  LanePass::Logs logs = pass.up(tape, std::span(tables).first(batch.vectors.size()), goal);
  for (std::size_t lane = 0; lane < batch.vectors.size() * lane_count; ++lane)
    logs[lane] +=
        model.kind_logs[batch.vectors[lane / lane_count] * lane_count + lane % lane_count];
  return logs;
}

double PosedCase::weigh(RowView product, double least) {
  const double bias = model.find_cells(product, rows_);
  logs_.clear();
  const auto add = [&](std::size_t vector) {
    Lanes& logs = logs_.emplace_back();
    std::copy_n(&model.kind_logs[vector * lane_count], lane_count, logs.begin());
    add_rows(model.shares.table(vector), 0, rows_, {&logs, 1});
  };
  if (is_log_zero(least)) {
    for (std::size_t vector = 0; vector < model.shares.vectors; ++vector) add(vector);
  } else {
    for (const Batch& batch : batches) {
      std::ranges::for_each(batch.vectors, add);
      if (batch.rest < least) break;
    }
  }
  const double log = bias + conet::log_sum(logs_);
  const BestSellers::Entry* listed = model.best_sellers.find(product);
  return listed == nullptr ? log : add_logs(log, std::log2(listed->own_weight));
}

void allow_choices(RowView choices, const Schema& schema, ValueSet& allowed) {
  for (const AttributeId attribute : schema.ids()) {
    const std::span<std::uint64_t> words = allowed.words(attribute);
    const bool is_open = choices[attribute] == open_value;
    std::ranges::fill(words, is_open ? ~std::uint64_t{0} : 0);
    words.back() >>= 64 * words.size() - schema.domain_size(attribute);
    if (!is_open) allowed.insert(attribute, choices[attribute]);
  }
}

}  // namespace conet::recommend
