#include "learn/rankings/rankings.hpp"

#include <cmath>

#include "conet/check.hpp"
#include "conet/convert.hpp"
#include "conet/generate.hpp"
#include "net/co/rows.hpp"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

/// The alternative of rank r sells in proportion to exp(-r / mean_rank).
Table orders_by_rank(const LpTree& tree, double mean_rank, int orders, Random& random) {
  const double alternatives = std::stod(count_alternatives(tree.schema()));
  const std::vector<Row> ranked = tree.best_completions(tree.schema().open_row(), alternatives);
  Table table(tree.shared_schema());
  for (const Row& row : ranked) table.append(row, 0);
  for (int drawn = 0; drawn < orders;) {
    const double rank = -mean_rank * std::log(1 - random.unit());
    if (rank >= alternatives) continue;
    ++table.weights[static_cast<std::size_t>(rank)];
    ++drawn;
  }
  return table;
}

double mean_rank(const LpTree& tree, const Table& orders) {
  double sum = 0;
  for (std::size_t row = 0; row < orders.rows(); ++row) {
    sum += orders.weights[row] * std::stod(tree.rank(orders.row(row)));
  }
  return sum / orders.orders();
}

TEST(LearnLpTree, RecoversPlantedTreesFromNoisyOrders) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const std::size_t values = 2 + seed % 2;
    const LpTree planted = generate_lp_tree({.attributes = 6 - values,
                                             .values = values,
                                             .max_parents = 1,
                                             .switches = 1,
                                             .seed = seed});
    Random random(seed);
    const LpTree learnt =
        learn::learn_lp_tree(orders_by_rank(planted, 2.5 * values, 400'000, random), {}, {});
    const Row nothing = planted.schema().open_row();
    EXPECT_EQ(learnt.best_completions(nothing, 27), planted.best_completions(nothing, 27)) << seed;
  }
}

TEST(LearnLpTree, RanksUnseenOrdersNearlyAsHighAsThePlantedTree) {
  const LpTree planted = generate_lp_tree({.attributes = 10, .max_parents = 2, .switches = 2});
  Random random(1);
  const LpTree learnt = learn::learn_lp_tree(orders_by_rank(planted, 100, 10'000, random), {}, {});
  const Table unseen = orders_by_rank(planted, 100, 3'000, random);
  EXPECT_LT(mean_rank(learnt, unseen), 1.05 * mean_rank(planted, unseen));
}

TEST(LearnLpTree, IndependentAttributesGiveALinearTree) {
  Table table(numbered_schema({2, 2, 2, 2, 2}));
  Random random(1);
  for (int order = 0; order < 5'000; ++order) {
    Row row;
    for (const double share : {0.3, 0.1, 0.45, 0.2, 0.02}) {
      row.push_back(static_cast<ValueId>(random.chance(share)));
    }
    table.append(row);
  }
  const LpTree tree = learn::learn_lp_tree(merge_rows(table), {}, {});
  std::vector<int> importance;
  for (const LpNode& node : tree.nodes()) importance.push_back(node.attribute);
  EXPECT_THAT(importance, ::testing::ElementsAre(4, 1, 3, 0, 2));
}

TEST(LearnLpTree, CompletesAChoiceThatLeadsWhereNoOrderHasBeen) {
  const SchemaPtr schema = numbered_schema({2, 2, 2});
  Table table(schema);
  table.append(row_of(*schema, "x0=v0 x1=v0 x2=v0"), 700);
  table.append(row_of(*schema, "x0=v1 x1=v1 x2=v1"), 300);
  const LpTree tree = learn::learn_lp_tree(table, {}, {});
  EXPECT_EQ(tree.best_completions(row_of(*schema, "x1=v1"), 1).front()[2], ValueId{1});
}

TEST(LearnLpTree, PutsContextsAndTheGivenOrderFirstAndTakesUnrecordedCells) {
  const SchemaPtr schema =
      make_schema({{.name = "a", .values = {"0", "1"}},
                   {.name = "b", .values = {"0", "1"}},
                   {.name = "market", .values = {"0", "1"}, .role = Role::context}});
  Table table(schema);
  table.append(row_of(*schema, "a=1 b=0 market=0"), 30);
  table.append(row_of(*schema, "a=1 b=1 market=1"), 20.5);
  table.append(row_of(*schema, "b=1"), 10);
  const LpTree tree = learn::learn_lp_tree(table, {.order = {AttributeId{1}}}, {});
  std::vector<int> importance;
  const Row best = tree.descend([&](AttributeId attribute, const ValueOrder& order) {
    importance.push_back(attribute);
    return order.best();
  });
  EXPECT_THAT(importance, ::testing::ElementsAre(2, 1, 0));
  EXPECT_EQ(best[0], ValueId{1});
}

TEST(LearnCpNet, DropsAParentThatChangesSharesButNoOrder) {
  const CoNet learnt = co_net_from_text(R"({"format": "conet", "version": 1, "kind": "co-net",
    "attributes": [{"name": "A", "values": ["a", "na"], "rules": [{"best": "a"}]},
      {"name": "B", "values": ["x", "y", "z"], "rules": [
        {"when": {"A": "a"}, "best": "z", "counts": {"x": 1, "y": 9, "z": 90}},
        {"best": "z", "counts": {"x": 20, "y": 30, "z": 50}}]}]})");
  const OrderTable expected{{}, {{{}, ValueOrder::linear({ValueId{2}, ValueId{1}, ValueId{0}})}}};
  EXPECT_EQ(learn::learn_cp_net(learnt).table(AttributeId{1}), expected);
}

}  // namespace
}  // namespace conet::test
