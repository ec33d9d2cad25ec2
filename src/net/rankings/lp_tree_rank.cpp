// All subtrees of a node hold equally many alternatives. So a rank is a number in mixed radix,
// whose digits are the positions of the values along the branch.
#include <boost/multiprecision/cpp_int.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/lp_tree.hpp"
#include "net/co/rows.hpp"

namespace conet {
namespace {

using BigNumber = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                boost::multiprecision::et_off>;

BigNumber alternatives(const Schema& schema) {
  BigNumber count = 1;
  for (const AttributeId attribute : schema.ids()) count *= schema.domain_size(attribute);
  return count;
}

BigNumber parse_rank(std::string_view text, const BigNumber& count) {
  BigNumber rank = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') fail("a rank is a whole number, not {}", quote(text));
    if (rank <= count) rank = rank * 10 + (digit - '0');
  }
  if (rank < 1 || rank > count) {
    fail("no alternative has the rank {}: ranks go from 1 to {}", quote(text), count.str());
  }
  return rank;
}

}  // namespace

std::string count_alternatives(const Schema& schema) {
  return alternatives(schema).str();
}

std::string LpTree::rank(RowView alternative) const {
  check_alternative(alternative, *schema_);
  BigNumber better = 0;
  descend([&](AttributeId attribute, const ValueOrder& order) {
    better = better * order.size() + order.position(alternative[attribute]);
    return alternative[attribute];
  });
  return (better + 1).str();
}

Row LpTree::alternative_at(std::string_view rank) const {
  BigNumber in_subtree = alternatives(*schema_);
  BigNumber better = parse_rank(rank, in_subtree) - 1;
  return descend([&](AttributeId, const ValueOrder& order) {
    in_subtree /= order.size();
    const auto position = (better / in_subtree).convert_to<std::size_t>();
    better -= in_subtree * position;
    return order.ranking()[position];
  });
}

}  // namespace conet
