// Checking, dominance and independence against the oracle.
#include <algorithm>

#include "conet/generate.hpp"
#include "conet/independence.hpp"
#include "net/co/conditions.hpp"
#include "toolkit/nets.hpp"

namespace conet::test {
namespace {

using oracle::full_net;

template <typename Net>
NetClass expect_exact_class(const Net& net) {
  const oracle::FullNet full = full_net(net);
  const NetCheck check = check_net(net);
  EXPECT_EQ(check.net_class, oracle::net_class(full));
  EXPECT_EQ(check.witness.has_value(), check.net_class == NetClass::not_conditionally_acyclic);
  if (check.witness) {
    EXPECT_TRUE(oracle::is_witness(full, *check.witness));
  }
  return check.net_class;
}

TEST(Check, AgreesWithTheOracle) {
  std::set<NetClass> seen;
  for (std::uint64_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    const CpNet net = varied_cp_net(seed);
    seen.insert(expect_exact_class(net));
    EXPECT_EQ(check_net(net).co_net_class, expect_exact_class(to_co_net(net)));
  }
  EXPECT_EQ(seen.size(), 4U);
}

/// One changed rule often spoils a net in a single context. The nets of trees also have switches
/// inside their cycles.
TEST(Check, AgreesWithTheOracleOnNearMisses) {
  std::map<NetClass, int> counts;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const NetShape shape{.attributes = 5, .max_parents = 2, .switches = 2, .seed = seed};
    const CoNet net = seed % 2 == 0 ? generate_co_net(shape) : to_co_net(generate_lp_tree(shape));
    std::vector<RuleTable> tables = net.tables();
    Random random(seed);
    const auto owner = AttributeId(random.below(5));
    When when;
    for (const auto [attribute, value] : choices_of(random_row(random, net.schema(), 0.3))) {
      if (attribute != owner) when.push_back({attribute, {value}});
    }
    tables[owner].rules.insert(tables[owner].rules.begin(), {when, ValueId(random.below(2)), {}});
    ++counts[expect_exact_class(CoNet(net.shared_schema(), tables))];
  }
  EXPECT_GT(counts[NetClass::conditionally_acyclic], 20);
  EXPECT_GT(counts[NetClass::not_conditionally_acyclic], 20);
}

TEST(Check, LooksAtAllReachableLeaves) {
  const AnyNet net =
      net_from_text(R"({"format": "conet", "version": 1, "kind": "co-net", "attributes": [
    {"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
    {"name": "B", "values": ["b", "nb"], "rules": [
      {"when": {"A": "a"}, "best": "b"}, {"when": {"C": "c"}, "best": "b"}, {"best": "nb"}]},
    {"name": "C", "values": ["c", "nc"], "rules": [
      {"when": {"B": "b"}, "best": "c"}, {"when": {"A": "a"}, "best": "nc"}, {"best": "c"}]}]})");
  EXPECT_EQ(check_net(net).net_class, NetClass::conditionally_acyclic);
}

TEST(Check, FindsTheOneBadCaseOfAWideRule) {
  // x0 and x1 copy each other only where all 40 other attributes have their second value.
  const SchemaPtr schema = numbered_schema(std::vector<std::size_t>(42, 2));
  std::vector<RuleTable> tables(42, {{}, {{{}, ValueId{0}, {}}}});
  for (const unsigned owner : {0U, 1U}) {
    When when;
    for (const AttributeId parent : schema->ids()) {
      if (parent != owner) when.push_back({parent, {ValueId{1}}});
    }
    tables[owner].rules.insert(tables[owner].rules.begin(), {when, ValueId{1}, {}});
  }
  const NetCheck check = check_net(CoNet(schema, tables));
  Row expected(42, ValueId{1});
  expected[0] = expected[1] = open_value;
  ASSERT_TRUE(check.witness);
  EXPECT_EQ(check.witness->assignment, expected);
  EXPECT_EQ(check.dependencies, 82U);
}

TEST(Check, StopsWhenAsked) {
  const std::atomic<bool> stop = true;
  EXPECT_THROW(check_net(varied_cp_net(0), {.stop = &stop}), Cancelled);
}

TEST(Independence, ParentsGivenAgreeWithTheOracle) {
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    const CpNet net = varied_cp_net(seed);
    const oracle::FullNet full = full_net(net);
    Random random(seed);
    for (const AttributeId attribute : net.schema().ids()) {
      const Row given = random_row(random, net.schema(), 0.7);
      EXPECT_EQ(parents_given(net, attribute, given), oracle::parents_given(full, attribute, given))
          << seed;
    }
  }
}

TEST(Independence, UndominatedAlternativesAgreeWithTheOracle) {
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    const CpNet net = varied_cp_net(seed);
    const std::vector<Row> expected = oracle::undominated(full_net(net));
    EXPECT_EQ(undominated_alternatives(net, 10'000), expected) << seed;
    EXPECT_EQ(undominated_alternatives(net, 1).size(), std::min<std::size_t>(expected.size(), 1));
  }
}

template <typename Net>
void expect_exact_dominance(const Net& net, Random& random, std::set<Dominance>& seen) {
  const oracle::FullNet full = full_net(net);
  const Row first = random_row(random, net.schema(), 0);
  const std::set<Row> below = oracle::dominated_by(full, first);
  for (const Row& second : oracle::alternatives(net.schema())) {
    const Comparison comparison = compare(net, first, second);
    seen.insert(comparison.result);
    ASSERT_EQ(comparison.result == Dominance::equal, first == second);
    if (first == second) continue;
    ASSERT_EQ(comparison.first_over_second.dominates, below.contains(second));
    const Comparison mirrored = compare(net, second, first);
    ASSERT_EQ(mirrored.second_over_first.dominates, below.contains(second));
    if (below.contains(second)) {
      ASSERT_TRUE(oracle::is_chain(full, first, comparison.first_over_second.swaps, second));
      ASSERT_TRUE(oracle::is_chain(full, first, mirrored.second_over_first.swaps, second));
    }
  }
}

TEST(Dominance, AgreesWithUnprunedSearch) {
  std::set<Dominance> seen;
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_exact_dominance(varied_cp_net(seed), random, seen);
    if (seed % 3 == 0) expect_exact_dominance(to_co_net(varied_cp_net(seed)), random, seen);
    if (seed % 20 == 0) {
      expect_exact_dominance(generate_cp_net({9, 2, 1, 3, seed / 20 % 2, seed}), random, seen);
    }
  }
  EXPECT_EQ(seen.size(), 5U);
}

TEST(Dominance, ASmallBudgetGivesUnknownButNothingWrong) {
  int unknown = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const CpNet net = varied_cp_net(seed);
    Random random(seed);
    const Row first = random_row(random, net.schema(), 0);
    const Row second = random_row(random, net.schema(), 0);
    const Dominance hurried = compare(net, first, second, {.budget = 2}).result;
    unknown += hurried == Dominance::unknown ? 1 : 0;
    EXPECT_TRUE(hurried == Dominance::unknown || hurried == compare(net, first, second).result);
  }
  EXPECT_GT(unknown, 0);
}

TEST(Dominance, NeedsWholeAlternatives) {
  const AnyNet net = paper_net("figure1a.cp-net");
  const Schema& schema = *schema_of(net);
  EXPECT_THAT([&] { compare(net, row_of(schema, "A=a B=b C=c"), row_of(schema, "B=b")); },
              fails_with("lacks 'A' and 'C'"));
}

/// Takes the best value that some feasible alternative has, beside what `row` has so far.
RankedPick pick_feasible(const std::vector<Row>& feasible, const Row& row) {
  return [&](AttributeId attribute, std::span<const ValueId> ranked) {
    return *std::find_if(ranked.begin(), ranked.end(), [&](ValueId value) {
      return std::any_of(feasible.begin(), feasible.end(), [&](const Row& other) {
        return other[attribute] == value && oracle::extends(other, row);
      });
    });
  };
}

TEST(RankedSweep, NoFeasibleAlternativeDominatesTheResult) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const CpNet net = varied_cp_net(seed / 2 * 4 + seed % 2);
    const oracle::FullNet full = full_net(net);
    Random random(seed);
    Row row = random_row(random, net.schema(), 0.75);
    std::vector<Row> feasible = oracle::alternatives(net.schema());
    std::erase_if(feasible, [&](const Row& other) { return !oracle::extends(other, row); });
    random.shuffle(feasible);
    feasible.resize(std::min<std::size_t>(feasible.size(), 4));
    ASSERT_TRUE(ranked_sweep(net, row, pick_feasible(feasible, row)));
    for (const Row& other : feasible)
      EXPECT_FALSE(oracle::dominated_by(full, other).contains(row)) << seed;
  }
}

TEST(RankedSweep, AChoiceCanBreakACycle) {
  const AnyNet net = paper_net("example3.cp-net");
  const auto best = [](AttributeId, std::span<const ValueId> ranked) { return ranked.front(); };
  Row row = schema_of(net)->open_row();
  EXPECT_FALSE(ranked_sweep(net, row, best));
  row = row_of(*schema_of(net), "B=nb");
  EXPECT_TRUE(ranked_sweep(net, row, best));
  EXPECT_EQ(row, row_of(*schema_of(net), "A=na B=nb"));
}

}  // namespace
}  // namespace conet::test
