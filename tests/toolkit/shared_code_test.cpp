#include "toolkit/shared_code.hpp"

#include <set>

#include "conet/score.hpp"
#include "conet/sweep.hpp"
#include "net/co/rows.hpp"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

TEST(SharedCode, IsFoundExactlyWhereEncodingAllAlternativesFindsOne) {
  int with_shared_code = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const CoNet net = random_co_net(random, 4, 3, false);
    const std::size_t count = *count_alternatives_up_to(net.schema(), 81);
    std::set<Row> codes;
    for (std::size_t index = 0; index < count; ++index) {
      codes.insert(encode(net, alternative_by_index(index, net.schema())));
    }
    const auto rows = find_shared_code(net, {});
    ASSERT_EQ(rows.has_value(), codes.size() < count) << seed;
    if (!rows) continue;
    ++with_shared_code;
    EXPECT_NE(rows->first, rows->second);
    EXPECT_EQ(encode(net, rows->first), encode(net, rows->second));
  }
  EXPECT_GT(with_shared_code, 5);
}

TEST(Score, NeverScoresAContextAndSkipsARowOnlyIfItNeedsIt) {
  const SchemaPtr schema =
      make_schema({{.name = "market", .values = {"NO", "ES"}, .role = Role::context},
                   {.name = "roof", .values = {"hard", "soft"}},
                   {.name = "heater", .values = {"no", "yes"}}});
  const auto [first, second] = std::pair(ValueId{0}, ValueId{1});
  const When cold_and_soft{{AttributeId{0}, {first}}, {AttributeId{1}, {second}}};
  const CoNet net(schema, {{.rules = {{.best = first}}},
                           {.rules = {{.best = first}}},
                           {.rules = {{cold_and_soft, second, {}}, {.best = first}}}});
  Table orders(schema);
  orders.append(row_of(*schema, "market=ES roof=hard heater=no"), 2.5);
  orders.append(row_of(*schema, "roof=hard heater=no"), 0.5);
  orders.append(row_of(*schema, "roof=soft heater=no"));
  orders.append(row_of(*schema, "market=NO roof=soft"));
  const Score found = score(net, orders);
  EXPECT_EQ(found.rows, 3);
  EXPECT_EQ(found.skipped_rows, 2);
  EXPECT_EQ(found.mean_code_length, 0);
}

}  // namespace
}  // namespace conet::test
