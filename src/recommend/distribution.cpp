// Builds the parts from what the model file holds, and tells edited rules by their checksums.
#include "recommend/distribution.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <cassert>
#include <cmath>

#include "net/co/rows.hpp"

namespace conet::recommend {
namespace {

/// Listing so many takes a few milliseconds.
constexpr std::size_t few_products = 1 << 13;

void add_number(boost::crc_32_type& crc, std::uint64_t number) {
  // Seven bits at a time, so that the checksum does not depend on the machine's byte order.
  for (; number >= 0x80; number >>= 7) crc.process_byte(static_cast<unsigned char>(number | 0x80));
  crc.process_byte(static_cast<unsigned char>(number));
}

std::uint32_t checksum_of(const Rule& rule) {
  // A sum, because a tool that sorts the file's keys reorders the conditions and edits nothing.
  std::uint32_t sum = rule.best;
  for (const Condition& condition : rule.when) {
    boost::crc_32_type crc;
    add_number(crc, condition.attribute);
    for (const ValueId value : condition.values) add_number(crc, value);
    sum += crc.checksum();
  }
  return sum;
}

std::uint32_t checksum_of(const CoNet& net) {
  boost::crc_32_type crc;
  for (const RuleTable& table : net.tables()) {
    add_number(crc, table.rules.size());
    for (const Rule& rule : table.rules) {
      add_number(crc, checksum_of(rule));
      for (const auto [value, count] : rule.counts) add_number(crc, count << 16 | value);
    }
  }
  return crc.checksum();
}

HandWritten find_hand_written(const CoNet& net, const Learnt& learnt) {
  HandWritten by_hand(net.schema().size());
  for (const AttributeId attribute : net.schema().ids()) {
    std::vector<std::uint32_t> known = learnt.rule_checksums[attribute];
    std::ranges::sort(known);
    for (const Rule& rule : net.table(attribute).rules) {
      const bool is_learnt = std::ranges::binary_search(known, checksum_of(rule));
      by_hand[attribute].push_back(is_learnt ? open_value : rule.best);
    }
  }
  return by_hand;
}

}  // namespace

void record_rules(const CoNet& net, Learnt& learnt) {
  learnt.rule_checksums.clear();
  for (const RuleTable& table : net.tables()) {
    std::vector<std::uint32_t>& own = learnt.rule_checksums.emplace_back();
    for (const Rule& rule : table.rules) own.push_back(checksum_of(rule));
  }
  learnt.net_checksum = checksum_of(net);
}

Distribution::Distribution(CoNet shown, Learnt learnt_parts)
    : net(std::move(shown)),
      learnt(std::move(learnt_parts)),
      is_edited(checksum_of(net) != learnt.net_checksum),
      is_small(count_alternatives_up_to(schema(), few_products).has_value()) {
  for (const AttributeId attribute : schema().ids()) {
    if (schema().is_context(attribute)) contexts.push_back(attribute);
  }
  if (is_edited) {
    // The other parts know nothing of the edit, and would outvote it.
    by_hand = find_hand_written(net, learnt);
    parts.push_back({0, std::make_unique<ShareNet>(schema(), net.tables(), by_hand)});
    return;
  }
  double total = 0;
  const auto add = [&](double weight, std::unique_ptr<const Part> part) {
    parts.push_back({std::log(weight), std::move(part)});
    total += weight;
  };
  add(learnt.shown_weight, std::make_unique<ShareNet>(schema(), net.tables()));
  for (const Learnt::Net& further : learnt.further_nets) {
    add(further.weight, std::make_unique<ShareNet>(schema(), further.trees));
  }
  if (learnt.classes.classes > 0) {
    add(learnt.classes_weight, std::make_unique<SeparableNets>(schema(), learnt.classes));
  }
  if (learnt.best_sellers.size() > 0) {
    auto part = std::make_unique<BestSellers>(schema(), learnt.best_sellers);
    best_sellers = part.get();
    add(learnt.best_sellers_weight, std::move(part));
  }
  for (WeightedPart& part : parts) part.log_weight -= std::log(total);
}

void Distribution::reorder_best_sellers(SoldProducts products) {
  assert(best_sellers == parts.back().part.get());
  learnt.best_sellers = std::move(products);
  auto part = std::make_unique<BestSellers>(schema(), learnt.best_sellers);
  best_sellers = part.get();
  parts.back().part = std::move(part);
}

const std::vector<Period>& periods_of(const Recommender& recommender) {
  return Distribution::of(recommender).learnt.periods;
}

}  // namespace conet::recommend

namespace conet {

const Schema& Recommender::schema() const {
  return distribution_->schema();
}

double Recommender::orders() const {
  return distribution_->learnt.orders;
}

Recommender::Parts Recommender::parts() const {
  if (distribution_->is_edited) return {};
  const recommend::Learnt& learnt = distribution_->learnt;
  return {learnt.further_nets.size(), learnt.classes.classes, learnt.best_sellers.size()};
}

}  // namespace conet
