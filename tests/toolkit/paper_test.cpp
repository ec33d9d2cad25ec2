// The figures, examples and propositions of Gimenez and Mengin (ECAI 2023), by their numbers.
#include <algorithm>

#include "conet/convert.hpp"
#include "conet/generate.hpp"
#include "conet/independence.hpp"
#include "conet/sweep.hpp"
#include "toolkit/nets.hpp"

namespace conet::test {
namespace {

using oracle::full_net;

constexpr AttributeId a{0};
constexpr AttributeId b{1};
constexpr AttributeId c{2};

LpTree psi0() {
  return std::get<LpTree>(paper_net("figure1c.lp-tree"));
}

CpNet phi0() {
  return std::get<CpNet>(paper_net("figure1a.cp-net"));
}

/// From values alone, such as "na b nc".
Row abc(const std::string& values) {
  Row row(3, open_value);
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] < 'a' || values[index] > 'c') continue;
    row[values[index] - 'a'] = ValueId(index > 0 && values[index - 1] == 'n' ? 1 : 0);
  }
  return row;
}

Ranking paper_ranking(const std::string& name) {
  return ranking_from_text(file_text(source_path("examples/paper/" + name + ".ranking.csv")));
}

/// Whether Algorithm 1 succeeds whichever values are picked.
bool every_sweep_succeeds(const CoNet& net) {
  const CompiledNet compiled(net);
  Sweeper sweeper(compiled);
  const auto rows = oracle::alternatives(net.schema());
  return std::all_of(rows.begin(), rows.end(), [&](const Row& picks) {
    Row row = net.schema().open_row();
    return sweeper.forward_sweep(row,
                                 [&](AttributeId attribute, ValueId) { return picks[attribute]; });
  });
}

/// Propositions 2 and 4, for an order that extends the net.
void expect_opt_and_code(const CoNet& net, const oracle::Order& order) {
  const CompiledNet compiled(net);
  Sweeper sweeper(compiled);
  std::map<Row, std::set<Row>> inverse;
  for (const Row& partial : oracle::partial_instantiations(net.schema())) {
    Row row = partial;
    ASSERT_TRUE(sweeper.optimise(row));
    ASSERT_EQ(row, oracle::opt(order, partial));
    inverse[row].insert(partial);
  }
  for (const auto& [alternative, partials] : inverse) {
    const Row code = encode(net, alternative);
    ASSERT_TRUE(partials.contains(code));
    for (const Row& partial : partials) ASSERT_TRUE(oracle::extends(partial, code));
    const auto listed = inverse_of_opt(net, alternative, 1'000);
    ASSERT_EQ(std::set(listed.begin(), listed.end()), partials);
  }
}

/// Proposition 3, from an acyclic net to a single branch.
void expect_single_branch(const CpNet& net) {
  const LpTree tree = build_lp_tree(net);
  EXPECT_EQ(tree.nodes().size(), net.schema().size());
  EXPECT_EQ(full_net(oracle::order_of(tree)), full_net(net));
  const CoNet co_net = to_co_net(net);
  EXPECT_EQ(oracle::best_values_only(full_net(oracle::order_of(build_lp_tree(co_net)))),
            full_net(co_net));
}

TEST(Paper, Figure1aIsCyclicAndConditionallyAcyclic) {
  const NetCheck check = check_net(phi0());
  EXPECT_EQ(check.net_class, NetClass::conditionally_acyclic);
  EXPECT_EQ(check.cyclic_groups, (std::vector<std::vector<AttributeId>>{{b, c}}));
  EXPECT_EQ(parents_given(phi0(), c, abc("")), (std::vector{a, b}));
  EXPECT_EQ(parents_given(phi0(), c, abc("a")), std::vector{b});
  EXPECT_TRUE(parents_given(phi0(), c, abc("na")).empty());
}

TEST(Paper, Figure1bHasTwelveSwaps) {
  EXPECT_EQ(swap_graph_text(phi0()),
            "Worsening swaps; values of A, B and C\n"
            "  a b c > na b c\n  a b c > a nb c\n  a b c > a b nc\n"
            "  a b nc > na b nc\n  a b nc > a nb nc\n"
            "  a nb c > na nb c\n"
            "  a nb nc > na nb nc\n  a nb nc > a nb c\n"
            "  na b nc > na nb nc\n  na b nc > na b c\n"
            "  na nb c > na b c\n"
            "  na nb nc > na nb c\n");
}

TEST(Paper, Example1Dominance) {
  EXPECT_EQ(compare(phi0(), abc("a b c"), abc("na b c")).result, Dominance::first);
  EXPECT_EQ(compare(phi0(), abc("na nb c"), abc("a b nc")).result, Dominance::second);
  EXPECT_EQ(compare(phi0(), abc("a nb c"), abc("na b nc")).result, Dominance::incomparable);
  EXPECT_EQ(undominated_alternatives(phi0(), 8), std::vector<Row>{abc("a b c")});
}

TEST(Paper, Figure1cOrderAndCodes) {
  const std::vector<std::pair<std::string, std::string>> ranked{
      {"a b c", ""},     {"a b nc", "nc"},      {"a nb nc", "nb"},   {"a nb c", "nb c"},
      {"na b nc", "na"}, {"na nb nc", "na nb"}, {"na nb c", "na c"}, {"na b c", "na b c"}};
  const LpTree tree = psi0();
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    EXPECT_EQ(tree.alternative_at(std::to_string(index + 1)), abc(ranked[index].first));
    EXPECT_EQ(encode(to_co_net(tree), abc(ranked[index].first)), abc(ranked[index].second));
  }
  EXPECT_FALSE(tree.classes().unconditional_preferences);
  EXPECT_FALSE(tree.classes().unconditional_importance);
}

TEST(Paper, Figure1dIsLinear) {
  const LpTree tree = std::get<LpTree>(paper_net("figure1d.lp-tree"));
  EXPECT_TRUE(tree.classes().linear());
  EXPECT_EQ(tree.best_completions(abc(""), 3),
            (std::vector{abc("a b nc"), abc("a b c"), abc("a nb nc")}));
  EXPECT_EQ(check_net(tree).net_class, NetClass::separable);
}

TEST(Paper, Figure1eIsTheCoNetOfBoth) {
  const CoNet expected = std::get<CoNet>(paper_net("figure1e.co-net"));
  EXPECT_EQ(induced_co_net(phi0()).tables(), expected.tables());
  EXPECT_EQ(induced_co_net(psi0()).tables(), expected.tables());
}

TEST(Paper, Example2TheTreeInducesTheNet) {
  EXPECT_EQ(induced_cp_net(psi0()).tables(), phi0().tables());
  EXPECT_EQ(oracle::order_of(build_lp_tree(phi0())), oracle::order_of(psi0()));
  EXPECT_EQ(build_lp_tree(phi0()).nodes().size(), 5U);
}

TEST(Paper, Example3AttributesThatCopyEachOther) {
  const Ranking ranking = paper_ranking("example3");
  const CpNet net = ranking.induced_cp_net();
  const auto row = [&](const char* choices) { return row_of(net.schema(), choices); };
  EXPECT_EQ(full_net(net), full_net(std::get<CpNet>(paper_net("example3.cp-net"))));
  EXPECT_EQ(check_net(net).net_class, NetClass::not_conditionally_acyclic);
  EXPECT_EQ(check_net(ranking.induced_co_net()).net_class, NetClass::not_conditionally_acyclic);
  EXPECT_EQ(undominated_alternatives(net, 4), (std::vector{row("A=a B=b"), row("A=na B=nb")}));
  EXPECT_FALSE(ranking.is_uniquely_encoding());
  EXPECT_EQ(ranking.inverse_of_opt(row("A=na B=nb")),
            (std::vector{row("A=na"), row("B=nb"), row("A=na B=nb")}));
}

TEST(Paper, Example4OnlyTheCoNetIsAcyclic) {
  const Ranking ranking = paper_ranking("example4");
  const CpNet net = ranking.induced_cp_net();
  EXPECT_EQ(full_net(net), full_net(std::get<CpNet>(paper_net("example4.cp-net"))));
  EXPECT_EQ(check_net(net).net_class, NetClass::not_conditionally_acyclic);
  EXPECT_EQ(check_net(net).co_net_class, NetClass::acyclic);
  EXPECT_TRUE(ranking.induced_co_net().table(a).parents.empty());
  EXPECT_FALSE(is_preferentially_independent(net, a, std::vector{b}));
  EXPECT_TRUE(is_independent_for_optimality(net, a, std::vector{b}));
  EXPECT_FALSE(is_independent_for_optimality(net, b, std::vector{a}));
  EXPECT_TRUE(ranking.is_uniquely_encoding());
}

TEST(Paper, Example4ChangedIsInconsistentWithAnAcyclicCoNet) {
  const CpNet net = std::get<CpNet>(paper_net("example4.cp-net"));
  std::vector<OrderTable> tables = net.tables();
  tables[b].rules[0].when[0].values.push_back(net.schema().require(a, "a3"));
  const CpNet changed(net.shared_schema(), tables);
  EXPECT_EQ(check_net(changed).co_net_class, NetClass::acyclic);
  EXPECT_EQ(
      compare(changed, row_of(net.schema(), "A=a2 B=b1"), row_of(net.schema(), "A=a3 B=b2")).result,
      Dominance::both);
}

TEST(Paper, Examples5And6TheInverseOfOptAndTheCode) {
  EXPECT_EQ(inverse_of_opt(to_co_net(psi0()), abc("na b nc"), 100),
            (std::vector{abc("na"), abc("na b"), abc("na nc"), abc("na b nc")}));
  EXPECT_EQ(encode(to_co_net(psi0()), abc("na b nc")), abc("na"));
}

TEST(Paper, PropositionsOnAllNetsOfThreeBinaryAttributes) {
  std::map<NetClass, int> counts;
  for (unsigned number = 0; number < 4'096; ++number) {
    SCOPED_TRACE(number);
    const CpNet net = three_binary_net(number);
    const oracle::FullNet full = full_net(net);
    const NetCheck check = check_net(net);
    ++counts[check.net_class];
    ASSERT_EQ(check.net_class, oracle::net_class(full));
    ASSERT_EQ(every_sweep_succeeds(to_co_net(net)), !check.witness);
    if (check.witness) {
      ASSERT_TRUE(oracle::is_witness(full, *check.witness));
      ASSERT_THROW(build_lp_tree(net), Error);
      continue;
    }
    const oracle::Order order = oracle::order_of(build_lp_tree(net, Branching::always));
    ASSERT_TRUE(oracle::extends_dominance(order, full));
    expect_opt_and_code(to_co_net(net), order);
    if (check.net_class <= NetClass::acyclic) expect_single_branch(net);
  }
  EXPECT_EQ(counts[NetClass::separable], 8);
  EXPECT_EQ(counts[NetClass::acyclic], 488 - 8);
  EXPECT_EQ(counts[NetClass::conditionally_acyclic], 680 - 488);
}

TEST(Paper, Proposition1OnLargerDomains) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const CoNet net =
        seed % 4 == 0 ? to_co_net(varied_cp_net(seed)) : random_co_net(random, 4, 3, false);
    EXPECT_EQ(every_sweep_succeeds(net), !check_net(net).witness) << seed;
  }
}

TEST(Paper, Propositions2And4OnLargerDomains) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const LpTree tree = varied_tree(seed * 5);
    const oracle::Order order = oracle::order_of(tree);
    expect_opt_and_code(to_co_net(tree), order);
    EXPECT_TRUE(ranking_of(tree.shared_schema(), order).is_uniquely_encoding());
  }
}

TEST(Paper, Proposition3OnLargerDomains) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    expect_single_branch(generate_cp_net({.attributes = 4, .values = 3, .seed = seed}));
    const LpTree tree = generate_lp_tree({.attributes = 4, .values = 3, .seed = seed});
    ASSERT_TRUE(tree.classes().unconditional_importance);
    EXPECT_LE(oracle::net_class(full_net(oracle::order_of(tree))), NetClass::acyclic);
    EXPECT_LE(check_net(tree).net_class, NetClass::acyclic);
  }
}

}  // namespace
}  // namespace conet::test
