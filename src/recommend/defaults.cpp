// Tells edited rules by their checksums, and cuts out of each what earlier rules take.
#include "recommend/defaults.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <iterator>

#include "net/co/conditions.hpp"

namespace conet::recommend {
namespace {

/// Each piece costs a question a pass.
constexpr std::size_t most_pieces = 256;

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

/// False if no value is left.
bool narrow(When& when, const Condition& condition) {
  const auto own = std::ranges::find(when, condition.attribute, &Condition::attribute);
  if (own == when.end()) return !when.emplace_back(condition).values.empty();
  std::erase_if(own->values, [&](ValueId value) {
    return !std::ranges::binary_search(condition.values, value);
  });
  return !own->values.empty();
}

/// Appends disjoint pieces that hold what `when` has outside `taken`.
void subtract(const When& when, const When& taken, const Schema& schema,
              std::vector<When>& pieces) {
  When both = when;
  if (!std::ranges::all_of(taken, [&](const Condition& each) { return narrow(both, each); }))
    return pieces.push_back(when);
  When inside = when;
  for (const auto& [attribute, values] : taken) {
    When outside = inside;
    if (narrow(outside, {attribute, other_values(values, schema.domain_size(attribute))}))
      pieces.push_back(std::move(outside));
    narrow(inside, {attribute, values});
  }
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

bool is_edited(const CoNet& net, const Learnt& learnt) {
  return checksum_of(net) != learnt.net_checksum;
}

std::vector<Default> find_defaults(const CoNet& net, const Learnt& learnt) {
  std::vector<Default> defaults;
  for (const AttributeId attribute : net.schema().ids()) {
    std::vector<std::uint32_t> known = learnt.rule_checksums[attribute];
    std::ranges::sort(known);
    const std::vector<Rule>& rules = net.table(attribute).rules;
    for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
      if (rule->best == open_value || std::ranges::binary_search(known, checksum_of(*rule)))
        continue;
      std::vector<When> pieces{rule->when};
      for (auto earlier = rules.begin(); earlier != rule; ++earlier) {
        for (const When& piece : std::exchange(pieces, {}))
          subtract(piece, earlier->when, net.schema(), pieces);
        if (pieces.size() > most_pieces) {
          at_attribute(net.schema(), attribute, [&] {
            fail("rule {} was written by hand, and too many rules before it overlap it; move it up",
                 rule - rules.begin() + 1);
          });
        }
      }
      for (When& piece : pieces) defaults.push_back({{attribute, rule->best}, std::move(piece)});
    }
  }
  return defaults;
}

}  // namespace conet::recommend
