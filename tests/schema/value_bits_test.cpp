#include "schema/value_bits.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "base/random.hpp"

namespace conet {
namespace {

TEST(ValueBits, FindsTheRowsOfEachValueLikeAPlainLoop) {
  Random random(1);
  for (const std::size_t domain : {1, 2, 3, 16, 17, 300, 65'535}) {
    std::vector<ValueId> values(1 + random.below(64));
    std::vector<std::uint64_t> expected(domain);
    const std::uint64_t among = random.next() >> (64 - values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] = static_cast<ValueId>(row == 0 ? domain - 1 : random.below(domain));
      expected[values[row]] |= among & (std::uint64_t{1} << row);
    }
    std::vector<std::uint64_t> planes(std::bit_width(domain - 1));
    std::vector<std::uint64_t> rows(domain, 1);
    split_into_planes(values, planes);
    rows_by_value(planes, among, rows);
    EXPECT_EQ(rows, expected);
  }
}

}  // namespace
}  // namespace conet
