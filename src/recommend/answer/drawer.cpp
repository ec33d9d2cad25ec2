#include "recommend/answer/drawer.hpp"

#include "circuit/thresholds.hpp"

namespace conet::recommend {

inline double Drawer::random_unit() {
  std::uint64_t bits = state_ += 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return static_cast<double>(static_cast<std::int64_t>((bits ^ (bits >> 31)) >> 11)) * 0x1.0p-53;
}

double Drawer::start(std::uint64_t seed) {
  state_ = seed * 0xD1B54A32D192ED03ULL;
  product_.resize(posed_.model.schema.size());
  passed_.clear();
  double total = log_zero;
  for (const PosedCase::Batch& batch : posed_.batches) {
    const LanePass::Logs logs = posed_.run(pass_, batch, LanePass::Goal::sums);
    passed_.insert(passed_.end(), logs.begin(), logs.end());
    total = add_logs(total, log_sum(logs));
    // The bounds do not know the tilt, so they hold for the untilted weights.
    if (batch.rest < total + std::log2(thresholds().negligible_share)) break;
  }
  double sum = 0;
  for (double& weight : passed_)
    weight = sum += is_log_zero(weight) ? 0 : std::exp2(weight - total);
  return total + posed_.tilt.log_factor();
}

inline std::uint32_t Drawer::pick_edge(std::uint32_t sum, std::size_t lane, double& weight) {
  const std::uint32_t first = posed_.tape.first_edges[sum];
  const std::uint32_t count = posed_.tape.first_edges[sum + 1] - first;
  if (count == 1) return first;
  const auto slacks = posed_.tilt.slacks();
  if (reach_.size() < count) reach_.resize(count);
  float affordable = 0;
  for (std::uint32_t edge = 0; edge < count; ++edge) {
    bool fits = true;
    for (std::size_t limit = 0; limit < slacks.size(); ++limit)
      fits &= slacks[limit].extras[first + edge] <= left_[limit];
    reach_[edge] = affordable += fits ? pass_.of_edge(first + edge, lane) : 0;
  }
  if (!slacks.empty()) weight *= affordable / pass_.of_sum(sum, lane);
  // Just below 1, so that rounding cannot carry the point past the last edge with a weight.
  const auto point = static_cast<float>(random_unit() * 0.999999 * affordable);
  std::uint32_t edge = 0;
  for (std::uint32_t next = 0; next + 1 < count; ++next) edge += reach_[next] <= point ? 1 : 0;
  return first + edge;
}

double Drawer::draw_product(std::size_t lane) {
  const Tape& tape = posed_.tape;
  const auto slacks = posed_.tilt.slacks();
  left_.clear();
  for (const Tilt::Slack& slack : slacks) left_.push_back(slack.allowed);
  double weight = 1;
  waiting_.assign(1, static_cast<std::uint32_t>(tape.sums() - 1));
  while (!waiting_.empty()) {
    const std::uint32_t sum = waiting_.back();
    waiting_.pop_back();
    const std::uint32_t edge = pick_edge(sum, lane, weight);
    if (weight == 0 || is_log_zero(tape.biases[edge])) return 0;
    for (std::size_t limit = 0; limit < slacks.size(); ++limit)
      left_[limit] -= slacks[limit].extras[edge];
    for (const auto [attribute, value] : tape.values_of(edge)) product_[attribute] = value;
    for (const std::uint32_t part : tape.parts_of(edge)) waiting_.push_back(part);
  }
  double unspent = 0;
  for (std::size_t limit = 0; limit < slacks.size(); ++limit)
    unspent += slacks[limit].rate * static_cast<double>(left_[limit]);
  return unspent == 0 ? weight : weight * std::exp2(-unspent);
}

void Drawer::draw(const Case& given, std::size_t count, const Take& take) {
  std::vector<std::size_t> draws(passed_.size());
  for (std::size_t draw = 0; draw < count; ++draw) {
    const double point = random_unit() * passed_.back();
    ++draws[std::upper_bound(passed_.begin(), passed_.end() - 1, point) - passed_.begin()];
  }
  for (std::size_t place = 0; place * batch_lanes < draws.size(); ++place) {
    const auto own = std::span(draws).subspan(place * batch_lanes, batch_lanes);
    if (std::ranges::max(own) == 0) continue;
    if (draws.size() > batch_lanes) posed_.run(pass_, posed_.batches[place], LanePass::Goal::sums);
    for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
      for (std::size_t draw = 0; draw < own[lane]; ++draw) {
        const double weight = draw_product(lane);
        if (weight > 0 && (!given.check || given.check(product_))) take(product_, weight);
      }
    }
  }
}

}  // namespace conet::recommend
