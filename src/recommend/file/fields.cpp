// Reads and checks the fields that several versions of the section have.
#include "recommend/file/fields.hpp"

#include "base/graph.hpp"
#include "base/packing.hpp"

namespace conet::recommend {
namespace {

/// Reads what lies below the tree's last node.
void unpack_subtree(Unpacker& numbers, AttributeId owner, const Schema& schema, std::size_t depth,
                    ShareTree& tree) {
  const auto at = static_cast<std::uint32_t>(tree.nodes.size() - 1);
  const std::uint32_t kind = numbers.next(2 * schema.size() + 1);
  std::size_t least = 0;
  if (kind == 0) {
    tree.nodes[at].counts.resize(numbers.length());
    for (auto& [value, count] : tree.nodes[at].counts) {
      value = numbers.value_from(least, schema.domain_size(owner));
      count = numbers.next();
      numbers.require(count > 0);
    }
    return;
  }
  Condition test{static_cast<AttributeId>((kind - 1) / 2), std::vector<ValueId>(numbers.length())};
  numbers.require(test.attribute != owner && depth < ShareTree::most_depth);
  for (ValueId& value : test.values)
    value = numbers.value_from(least, schema.domain_size(test.attribute));
  tree.nodes[at].test = std::move(test);
  for (const bool is_listed : {kind % 2 != 0, kind % 2 == 0}) {
    tree.add_side(at, is_listed);
    unpack_subtree(numbers, owner, schema, depth + 1, tree);
  }
}

}  // namespace

double read_number(const Json& object, std::string_view key, double least, double most) {
  const double number = as_number(member(object, key), fmt::format("\"{}\"", key));
  if (!(number >= least && number <= most)) fail("\"{}\" must be from {} to {}", key, least, most);
  return number;
}

Numbers read_packed(const Json& object, std::string_view key) {
  return unpack_numbers(as_string(member(object, key), fmt::format("\"{}\"", key)), most_packed);
}

std::string pack_trees(const Net& net) {
  Numbers numbers;
  for (const ShareTree& tree : net) {
    for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
      const ShareTree::Node& node = tree.nodes[at];
      auto add = [&, least = std::uint32_t{0}](ValueId value) mutable {
        numbers.push_back(value - std::exchange(least, value + 1));
      };
      numbers.push_back(
          node.is_leaf() ? 0 : 2 * node.test.attribute + (node.sides[0] == at + 1 ? 1 : 2));
      numbers.push_back(node.is_leaf() ? node.counts.size() : node.test.values.size());
      for (const ValueId value : node.test.values) add(value);
      if (!node.is_leaf()) continue;
      for (const auto [value, count] : node.counts) {
        add(value);
        numbers.push_back(std::min<std::uint64_t>(count, UINT32_MAX));
      }
    }
  }
  return pack_numbers(numbers);
}

Net read_trees(const Json& object, const Schema& schema) {
  Net net(schema.size());
  Unpacker numbers(object, "trees");
  for (const AttributeId attribute : schema.ids()) {
    unpack_subtree(numbers, attribute, schema, 0, net[attribute]);
    net[attribute].finish();
  }
  numbers.finish();
  numbers.require(components_in_order(parents_in(net)).size() == schema.size());
  return net;
}

SoldProducts read_best_sellers(const Json& object, const Schema& schema) {
  SoldProducts products{.orders = read_packed(as_object(object, "\"best_sellers\""), "orders")};
  if (products.size() > most_best_sellers(schema) || std::ranges::count(products.orders, 0) > 0)
    fail("\"orders\" is damaged");
  Unpacker numbers(object, "values");
  for (const AttributeId attribute : schema.ids()) {
    for (ValueId& value : products.columns.emplace_back(products.size()))
      value = static_cast<ValueId>(numbers.next(schema.domain_size(attribute)));
  }
  numbers.finish();
  return products;
}

}  // namespace conet::recommend
