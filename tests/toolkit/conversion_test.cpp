// LP-trees, rankings, conversions and the generators against the oracle.
#include <algorithm>

#include "conet/convert.hpp"
#include "conet/generate.hpp"
#include "conet/sweep.hpp"
#include "toolkit/nets.hpp"

namespace conet::test {
namespace {

using oracle::full_net;

template <typename Net>
void expect_exactly(const Net& net, const oracle::FullNet& expected) {
  EXPECT_EQ(full_net(net), expected);
  for (const AttributeId attribute : net.schema().ids()) {
    EXPECT_EQ(net.table(attribute).parents,
              oracle::parents_given(expected, attribute, net.schema().open_row()));
  }
}

TEST(LpTree, RanksComparesAndCompletesAsItsOrder) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const LpTree tree = varied_tree(seed);
    const oracle::Order order = oracle::order_of(tree);
    Random random(seed);
    for (std::size_t index = 0; index < order.size(); ++index) {
      ASSERT_EQ(tree.rank(order[index]), std::to_string(index + 1));
      ASSERT_EQ(tree.alternative_at(std::to_string(index + 1)), order[index]);
      const std::size_t other = random.below(order.size());
      ASSERT_EQ(compare(tree, order[index], order[other]).result,
                index == other ? Dominance::equal
                               : (index < other ? Dominance::first : Dominance::second));
    }
    const Row partial = random_row(random, tree.schema(), 0.7);
    oracle::Order extensions = order;
    std::erase_if(extensions, [&](const Row& row) { return !oracle::extends(row, partial); });
    EXPECT_EQ(tree.best_completions(partial, 1'000), extensions);
    EXPECT_EQ(tree.best_completions(partial, 1), std::vector<Row>{extensions.front()});
  }
}

TEST(LpTree, RanksBeyondMachineIntegers) {
  const LpTree tree =
      generate_lp_tree({.attributes = 100, .values = 10, .max_parents = 1, .switches = 1});
  const std::string last = "1" + std::string(100, '0');
  const std::string middle = "31415926535897932384626433832795028841971693993751";
  EXPECT_EQ(count_alternatives(tree.schema()), last);
  EXPECT_EQ(tree.rank(tree.alternative_at(last)), last);
  EXPECT_EQ(tree.rank(tree.alternative_at("0" + middle)), middle);
  for (const std::string& rank : std::vector<std::string>{"0", "", last + "0", "-1", "1e3"}) {
    EXPECT_THAT([&] { return tree.alternative_at(rank); }, fails_with("rank"));
  }
}

TEST(LpTree, TellsUpFromUi) {
  const SchemaPtr schema = numbered_schema({2, 2, 2});
  const auto node = [](unsigned attribute, unsigned best, std::vector<std::uint32_t> children) {
    return LpNode{AttributeId(attribute),
                  {{{}, ValueOrder::with_best(2, ValueId(best))}},
                  std::move(children)};
  };
  const TreeClasses up = LpTree(schema, {node(0, 0, {1, 2}), node(1, 0, {3}), node(2, 1, {4}),
                                         node(2, 1, {}), node(1, 0, {})})
                             .classes();
  EXPECT_TRUE(up.unconditional_preferences && !up.unconditional_importance);
  const TreeClasses ui =
      LpTree(schema, {node(0, 0, {1, 2}), node(1, 0, {3}), node(1, 1, {3}), node(2, 1, {})})
          .classes();
  EXPECT_TRUE(ui.unconditional_importance && !ui.unconditional_preferences);
}

TEST(Convert, TreesInduceTheNetsOfTheirOrders) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const LpTree tree = varied_tree(seed);
    const oracle::FullNet expected = full_net(oracle::order_of(tree));
    expect_exactly(induced_cp_net(tree), expected);
    expect_exactly(induced_co_net(tree), oracle::best_values_only(expected));
  }
}

TEST(Convert, DropsRedundantParentsAndBuildsTrees) {
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    SCOPED_TRACE(seed);
    const CpNet net = varied_cp_net(seed);
    const oracle::FullNet full = full_net(net);
    expect_exactly(induced_cp_net(net), full);
    expect_exactly(induced_co_net(net), oracle::best_values_only(full));
    for (const Branching branching : {Branching::where_needed, Branching::always}) {
      if (oracle::net_class(full) == NetClass::not_conditionally_acyclic) {
        EXPECT_THAT([&] { build_lp_tree(net, branching); },
                    fails_with("not conditionally acyclic"));
      } else {
        EXPECT_TRUE(
            oracle::extends_dominance(oracle::order_of(build_lp_tree(net, branching)), full));
      }
    }
  }
}

TEST(Convert, SharesEqualSubtrees) {
  // Forty copies of Figure 1a, whose tree would have 2^40 branches if nothing were shared.
  const CpNet figure = std::get<CpNet>(paper_net("figure1a.cp-net"));
  std::vector<OrderTable> tables;
  for (std::size_t first = 0; first < 120; first += 3) {
    for (OrderTable table : figure.tables()) {
      table.parents.clear();
      for (Condition& condition : table.rules.front().when) {
        condition.attribute = AttributeId(condition.attribute + first);
      }
      tables.push_back(table);
    }
  }
  const CpNet net(numbered_schema(std::vector<std::size_t>(120, 2)), tables);
  const LpTree tree = build_lp_tree(net);
  EXPECT_EQ(tree.nodes().size(), 200U);
  EXPECT_EQ(induced_cp_net(tree).tables(), net.tables());
}

TEST(Ranking, AgreesWithTheOracle) {
  std::set<bool> seen;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const SchemaPtr schema = random_schema(random, 2 + seed % 2, 3);
    oracle::Order order = oracle::alternatives(*schema);
    if (seed % 3 == 0) random.shuffle(order);
    std::swap(order[random.below(order.size())], order.back());
    const Ranking ranking = ranking_of(schema, order);
    expect_exactly(ranking.induced_cp_net(), full_net(order));
    expect_exactly(ranking.induced_co_net(), oracle::best_values_only(full_net(order)));
    EXPECT_EQ(ranking.is_uniquely_encoding(), oracle::is_uniquely_encoding(order, *schema));
    seen.insert(ranking.is_uniquely_encoding());

    const Row partial = random_row(random, *schema, 0.6);
    const Row best = ranking.optimise(partial);
    EXPECT_EQ(best, oracle::opt(order, partial));
    EXPECT_EQ(order[ranking.rank(best) - 1], best);
    const std::vector<Row> inverse = ranking.inverse_of_opt(best);
    std::set<Row> expected = oracle::inverse_of_opt(order, *schema, best);
    for (const AttributeId attribute : schema->ids()) {
      if (schema->domain_size(attribute) > 1) continue;
      std::erase_if(expected, [&](const Row& row) { return row[attribute] != open_value; });
    }
    EXPECT_EQ(std::set(inverse.begin(), inverse.end()), expected);
  }
  EXPECT_EQ(seen.size(), 2U);
}

TEST(Ranking, BecomesATreeOnlyIfItIsLexicographic) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const LpTree tree = varied_tree(seed);
    oracle::Order order = oracle::order_of(tree);
    EXPECT_EQ(oracle::order_of(ranking_of(tree.shared_schema(), order).lp_tree()), order);
    std::swap(order.front(), order.back());
    EXPECT_THAT([&] { return ranking_of(tree.shared_schema(), order).lp_tree(); },
                fails_with("no LP-tree"));
  }
}

TEST(Ranking, ReadsARankColumn) {
  const Ranking ranking = ranking_from_text("size;Rank\nsmall;10\n LARGE ;2\n");
  EXPECT_EQ(ranking.schema().size(), 1U);
  EXPECT_EQ(ranking.rank(row_of(ranking.schema(), "size=LARGE")), 1U);
}

TEST(Ranking, RefusesWhatIsNoLinearOrder) {
  const auto reading = [](const char* csv) { return [csv] { ranking_from_text(csv); }; };
  EXPECT_THAT(reading("A,B\na,b\nna,nb\na,nb\n"), fails_with("lacks A = na, B = b"));
  EXPECT_THAT(reading("A,B\na,b\na,nb\na,b\n"), fails_with("places 1 and 3"));
  EXPECT_THAT(reading("rank,A\n1,a\n1,na\n"), fails_with("no ties"));
  EXPECT_THAT(reading("rank,A\n1,a\nlast,na\n"), fails_with("line 3"));
}

TEST(Generate, GivesTheClassAskedFor) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    NetShape shape{.attributes = 5 + seed,
                   .values = 2 + seed % 2,
                   .min_parents = 1,
                   .max_parents = 2,
                   .seed = seed};
    const NetCheck acyclic = check_net(generate_co_net(shape));
    EXPECT_EQ(acyclic.net_class, NetClass::acyclic);
    EXPECT_EQ(acyclic.redundant_parents, 0U);
    shape.switches = 1 + seed % 3;
    shape.min_parents = 0;
    EXPECT_EQ(check_net(generate_co_net(shape)).net_class, NetClass::conditionally_acyclic);
    EXPECT_EQ(generate_cp_net(shape).tables(), generate_cp_net(shape).tables());
  }
}

TEST(Generate, RefusesImpossibleShapes) {
  EXPECT_THAT([] { generate_co_net({.attributes = 2, .switches = 1}); },
              fails_with("cyclic net needs"));
  EXPECT_THAT([] { generate_co_net({.values = 1}); }, fails_with("from 2 to"));
  EXPECT_THAT([] { generate_co_net({.attributes = 40, .values = 2'000, .min_parents = 2}); },
              fails_with("limit"));
}

TEST(Generate, HistoriesStrayAsOftenAsAsked) {
  const CoNet net = generate_co_net({.attributes = 10, .values = 3, .switches = 1});
  const HistoryShape shape{.orders = 3'000, .noise = 0.2};
  const Table table = generate_history(net, shape);
  std::size_t strays = 0;
  std::string expected = "x1,x2,x3,x4,x5,x6,x7,x8,x9,x10\n";
  for (std::size_t index = 0; index < table.rows(); ++index) {
    const Row code = encode(net, table.row(index));
    strays += code.size() - std::count(code.begin(), code.end(), open_value);
    for (const ValueId value : table.row(index)) expected += std::to_string(value + 1) + ",";
    expected.back() = '\n';
  }
  EXPECT_NEAR(strays / 30'000.0, 0.2, 0.01);
  StringSink csv;
  write_history(net, shape, csv);
  EXPECT_TRUE(csv.text == expected);
  EXPECT_THAT([] { generate_history(to_co_net(paper_net("example3.cp-net")), {}); },
              fails_with("no history can be drawn"));
}

}  // namespace
}  // namespace conet::test
