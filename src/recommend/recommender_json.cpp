#include "recommend/recommender_json.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/packing.hpp"
#include "recommend/parts.hpp"
#include "recommend/product_packing.hpp"

namespace conet {
namespace recommend {
namespace {

constexpr std::uint64_t section_version = 1;
/// Far beyond any fitted number, and small enough that no sum of them overflows.
constexpr double largest_coefficient = 1e4;

float read_number(const Json& json, std::string_view what, double least, double most) {
  const double number = as_number(json, what);
  if (!(number >= least && number <= most)) fail("{} must be from {} to {}", what, least, most);
  return static_cast<float>(number);
}

float read_member(const Json& object, std::string_view key, double least, double most) {
  return read_number(member(object, key), fmt::format("\"{}\"", key), least, most);
}

const Json& read_list(const Json& json, std::string_view what, std::size_t size) {
  const Json& list = as_array(json, what);
  if (list.size() != size) fail("{} must have {} entries", what, size);
  return list;
}

/// The double with the float's shortest spelling, which keeps the file short.
double shortest(float number) {
  const std::string text = fmt::format("{}", number);
  double spelt = 0;
  std::from_chars(text.data(), text.data() + text.size(), spelt);
  return static_cast<float>(spelt) == number ? spelt : number;
}

Json gate_json(const Gate& gate) {
  Json rows = Json::array();
  const auto add = [&](const PerExpert& numbers) {
    Json row = Json::array();
    for (const float number : numbers) row.push_back(shortest(number));
    rows.push_back(std::move(row));
  };
  add(gate.biases);
  for (const PerExpert& slopes : gate.slopes) add(slopes);
  return rows;
}

Gate read_gate(const Json& json) {
  const Json& rows = read_list(json, "a gate", 1 + clue_count);
  Gate gate;
  for (std::size_t row = 0; row <= clue_count; ++row) {
    const Json& numbers = read_list(rows[row], "a row of a gate", expert_count);
    for (std::size_t i = 0; i < expert_count; ++i) {
      (row == 0 ? gate.biases : gate.slopes[row - 1])[i] =
          read_number(numbers[i], "a gate's number", -largest_coefficient, largest_coefficient);
    }
  }
  return gate;
}

/// Each attribute's list, after its length.
std::string pack_related(const Related& related) {
  std::vector<std::uint32_t> numbers;
  for (const std::vector<AttributeId>& list : related) {
    numbers.push_back(static_cast<std::uint32_t>(list.size()));
    numbers.insert(numbers.end(), list.begin(), list.end());
  }
  return pack_numbers(numbers);
}

Related read_related(const Json& json, std::size_t attributes) {
  const std::vector<std::uint32_t> numbers =
      unpack_numbers(as_string(json, "\"related\""), attributes * (1 + max_related));
  std::size_t position = 0;
  const auto next = [&](std::size_t bound) {
    if (position == numbers.size() || numbers[position] >= bound) fail("\"related\" is damaged");
    return numbers[position++];
  };
  Related related(attributes);
  for (std::vector<AttributeId>& list : related) {
    list.resize(next(max_related + 1));
    for (AttributeId& other : list) other = static_cast<AttributeId>(next(attributes));
  }
  if (position != numbers.size()) fail("\"related\" is damaged");
  return related;
}

Json mixtures_json(const MixtureCounts& counts) {
  return {{"count", counts.mixtures},
          {"components", counts.components},
          {"smoothing", shortest(counts.smoothing)},
          {"sharpness", shortest(counts.sharpness)},
          {"roots", pack_numbers(counts.roots)}};
}

MixtureCounts read_mixtures(const Json& json, const ValueNumbering& numbering) {
  allow_only(as_object(json, "\"mixtures\""),
             {"count", "components", "smoothing", "sharpness", "roots"});
  MixtureCounts counts{.mixtures = as_count(member(json, "count"), "\"count\""),
                       .components = as_count(member(json, "components"), "\"components\""),
                       .smoothing = read_member(json, "smoothing", 1e-3, 1e3),
                       .sharpness = read_member(json, "sharpness", 0, 1)};
  if (counts.components == 0 || counts.components % component_block != 0) {
    fail("\"components\" must be a positive multiple of {}", component_block);
  }
  const std::size_t limit = component_limit(numbering);
  if (counts.mixtures == 0 || counts.mixtures > limit / counts.components) {
    fail("the mixtures must have from {} to {} components in all", component_block, limit);
  }
  const std::size_t cells = numbering.values() * counts.width();
  counts.roots = unpack_numbers(as_string(member(json, "roots"), "\"roots\""), cells);
  if (counts.roots.size() != cells) fail("\"roots\" is too short");
  return counts;
}

Json products_json(const RecommenderParts& parts) {
  const Products& products = parts.index.products();
  return {{"sample", parts.is_sample},
          {"orders", pack_numbers(products.orders)},
          {"values", pack_numbers(pack_columns(products.columns, parts.numbering))}};
}

Products read_products(const Json& json, const ValueNumbering& numbering) {
  Products products;
  products.orders =
      unpack_numbers(as_string(member(json, "orders"), "\"orders\""), product_limit(numbering));
  const auto total = std::accumulate(products.orders.begin(), products.orders.end(), 0ULL);
  if (total == 0 || total > max_orders ||
      std::count(products.orders.begin(), products.orders.end(), 0) > 0) {
    fail("\"orders\" is damaged");
  }
  products.columns = unpack_columns(unpack_numbers(as_string(member(json, "values"), "\"values\""),
                                                   packed_size(products.size(), numbering)),
                                    products.size(), numbering);
  return products;
}

RecommenderParts read_parts(const Json& section, const SchemaPtr& schema) {
  if (as_count(member(as_object(section, "it"), "version"), "\"version\"") != section_version) {
    fail("its version is unknown to this release of conet");
  }
  allow_only(section, {"version", "schema", "discount", "new_orders", "copy_odds", "gates",
                       "related", "products", "mixtures"});
  if (as_string(member(section, "schema"), "\"schema\"") != fingerprint(*schema)) {
    fail("it was learnt for other attributes or values; learn the model again, or remove it");
  }
  const ValueNumbering numbering(*schema);
  const Json& products = as_object(member(section, "products"), "\"products\"");
  allow_only(products, {"sample", "orders", "values"});
  if (!member(products, "sample").is_boolean()) fail("\"sample\" must be true or false");
  const Json& gates = read_list(member(section, "gates"), "\"gates\"", 2);
  return {.schema = schema,
          .numbering = numbering,
          .index = ProductIndex(numbering, read_products(products, numbering)),
          .is_sample = member(products, "sample").get<bool>(),
          .related = read_related(member(section, "related"), numbering.attributes()),
          .mixture = Mixture(numbering, read_mixtures(member(section, "mixtures"), numbering)),
          .blend = {{read_gate(gates[0]), read_gate(gates[1])}},
          .novelty = {.discount = read_member(section, "discount", 0, 0.999),
                      .new_orders = read_member(section, "new_orders", 1e-6, 1e12),
                      .copy_odds = read_member(section, "copy_odds", 1e-6, 1e6)}};
}

}  // namespace
}  // namespace recommend

Json recommender_json(const Recommender& recommender) {
  using namespace recommend;
  const RecommenderParts& parts = recommender.parts();
  return {
      {"version", section_version},
      {"schema", fingerprint(*parts.schema)},
      {"discount", shortest(parts.novelty.discount)},
      {"new_orders", shortest(parts.novelty.new_orders)},
      {"copy_odds", shortest(parts.novelty.copy_odds)},
      {"gates", Json::array({gate_json(parts.blend.gates[0]), gate_json(parts.blend.gates[1])})},
      {"related", pack_related(parts.related)},
      {"products", products_json(parts)},
      {"mixtures", mixtures_json(parts.mixture.counts())}};
}

Recommender read_recommender(const Json& section, const CoNet& net) {
  return at_place([] { return "the recommender"; },
                  [&] {
                    return Recommender(std::make_shared<const RecommenderParts>(
                        recommend::read_parts(section, net.shared_schema())));
                  });
}

}  // namespace conet
