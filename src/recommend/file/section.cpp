// Writes the model file's "recommender" section, and reads it without trusting any number in it.
#include "recommend/file/section.hpp"

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>

#include "base/limits.hpp"
#include "base/packing.hpp"
#include "catalogue/catalogue_data.hpp"
#include "recommend/file/fields.hpp"
#include "recommend/recommender_data.hpp"

namespace conet {
namespace recommend {
namespace {

constexpr std::uint64_t section_version = 3;

/// Changes with any name or value.
std::string fingerprint(const Schema& schema) {
  boost::crc_32_type crc;
  for (const Attribute& attribute : schema.attributes()) {
    crc.process_bytes(attribute.name.c_str(), attribute.name.size() + 1);
    for (const std::string& value : attribute.values) {
      crc.process_bytes(value.c_str(), value.size() + 1);
    }
    crc.process_byte(0);
  }
  return fmt::format("{:08x}", crc.checksum());
}

/// Changes with the values that can be built, and with most changes of the rules.
std::string fingerprint(const Catalogue& catalogue) {
  const std::size_t links =
      catalogue.is_empty() ? 0 : CatalogueData::of(catalogue).relaxed_circuit().links();
  return fmt::format("{}-{}", fingerprint(*catalogue.visible_schema()), links);
}

std::string pack_floats(std::span<const float> floats) {
  Numbers numbers;
  for (const float number : floats) numbers.push_back(std::bit_cast<std::uint32_t>(number));
  return pack_numbers(numbers);
}

/// None, or `size` of them. No sum of such logarithms can be mistaken for that of zero.
std::vector<float> read_logs(const Json& object, std::string_view key, std::size_t size,
                             float most) {
  std::vector<float> logs;
  for (const std::uint32_t number : read_packed(object, key)) {
    logs.push_back(std::bit_cast<float>(number));
    if (!(std::abs(logs.back()) <= most)) fail("\"{}\" is damaged", key);
  }
  if (!logs.empty() && size > 0 && logs.size() != size) fail("\"{}\" is damaged", key);
  return logs;
}

Json balance_json(const Balance& balance) {
  Numbers kept;
  for (const std::vector<bool>& own : balance.kept) kept.insert(kept.end(), own.begin(), own.end());
  return {{"tests", pack_numbers(kept)},
          {"values", pack_floats(balance.values)},
          {"kinds", pack_floats(balance.kinds)},
          {"best_sellers", pack_floats(balance.best_sellers)}};
}

Balance read_balance(const Json& json, const Learnt& learnt, const Schema& schema) {
  constexpr float most_for_a_value = 1e4;
  constexpr float most_for_a_product = 1e9;
  Balance balance{keep_tests(learnt.net, false)};
  Unpacker numbers(as_object(json, "a balance"), "tests");
  for (std::vector<bool>& own : balance.kept)
    std::generate(own.begin(), own.end(), [&] { return numbers.next(2) == 1; });
  numbers.finish();
  balance.values =
      read_logs(json, "values", ValueTable<char>(schema).all().size(), most_for_a_value);
  balance.kinds =
      read_logs(json, "kinds", std::max<std::size_t>(learnt.kinds.count, 1), most_for_a_product);
  balance.best_sellers = read_logs(json, "best_sellers", 0, most_for_a_product);
  return balance;
}

Kinds read_kinds(const Json& json, const Cells& cells) {
  constexpr std::uint32_t largest_root = std::uint32_t{1} << 27;
  const auto smoothing = [&](std::string_view key) {
    return static_cast<float>(read_number(json, key, 1e-2, 1e4));
  };
  Kinds kinds{as_count(member(as_object(json, "\"kinds\""), "count"), "\"count\""),
              read_packed(json, "roots"),
              {smoothing("factor_smoothing"), smoothing("rule_smoothing")}};
  if (kinds.count == 0 || kinds.count > most_packed ||
      kinds.roots.size() != kinds.count * cells.size() ||
      std::ranges::max(kinds.roots) > largest_root) {
    fail("\"roots\" must have a number for each value of each rule in each kind");
  }
  return kinds;
}

Json shown_net_json(const Learnt& learnt) {
  Numbers numbers;
  for (const Numbers& own : learnt.rule_checksums) {
    numbers.push_back(own.size());
    numbers.insert(numbers.end(), own.begin(), own.end());
  }
  return {{"checksum", learnt.net_checksum}, {"rules", pack_numbers(numbers)}};
}

void read_shown_net(const Json& json, const Schema& schema, Learnt& learnt) {
  as_object(json, "\"shown_net\"");
  learnt.net_checksum = static_cast<std::uint32_t>(read_number(json, "checksum", 0, UINT32_MAX));
  Unpacker numbers(json, "rules");
  learnt.rule_checksums.resize(schema.size());
  for (Numbers& own : learnt.rule_checksums) {
    own.resize(numbers.length());
    for (std::uint32_t& checksum : own) checksum = numbers.next();
  }
  numbers.finish();
}

Json best_sellers_json(const SoldProducts& products) {
  Numbers values;
  for (const auto& column : products.columns)
    values.insert(values.end(), column.begin(), column.end());
  return {{"orders", pack_numbers(products.orders)}, {"values", pack_numbers(values)}};
}

Json period_json(const Period& period) {
  Numbers numbers;
  for (const std::vector<double>& counts : period.counts) {
    for (const double count : counts)
      numbers.push_back(static_cast<std::uint32_t>(std::min<double>(count, UINT32_MAX)));
  }
  return {{"first_day", period.first_day},
          {"last_day", period.last_day},
          {"orders", period.orders},
          {"counts", pack_numbers(numbers)}};
}

Period read_period(const Json& json, const Schema& schema) {
  const auto day = [&](std::string_view key) {
    return static_cast<std::int32_t>(read_number(as_object(json, "a period"), key, -1e7, 1e7));
  };
  Period period{day("first_day"), day("last_day"), read_number(json, "orders", 0, limits::orders)};
  Unpacker numbers(json, "counts");
  for (const AttributeId attribute : schema.ids()) {
    for (double& count : period.counts.emplace_back(schema.domain_size(attribute)))
      count = numbers.next();
  }
  numbers.finish();
  return period;
}

/// What versions 2 and 3 have alike.
void read_record(const Json& section, const Schema& schema, Learnt& learnt) {
  learnt.orders = read_number(section, "orders", 0, limits::orders);
  read_shown_net(member(section, "shown_net"), schema, learnt);
  if (const Json* periods = find_member(section, "periods")) {
    for (const Json& period : as_array(*periods, "\"periods\""))
      learnt.periods.push_back(read_period(period, schema));
  }
}

void read_version_3(const Json& section, const Schema& schema, Learnt& learnt) {
  allow_only(section, {"version", "schema", "orders", "shown_net", "periods", "net_orders", "trees",
                       "kinds", "best_sellers", "half_lives", "balance", "catalogue_balance"});
  learnt.net_orders = read_number(section, "net_orders", 0, limits::orders);
  learnt.net = read_trees(section, schema);
  const Cells cells(learnt.net, schema);
  if (const Json* kinds = find_member(section, "kinds")) learnt.kinds = read_kinds(*kinds, cells);
  if (const Json* products = find_member(section, "best_sellers"))
    learnt.best_sellers = read_best_sellers(*products, schema);
  if (section.contains("half_lives")) {
    for (const float days : read_logs(section, "half_lives", schema.size() + 1, HUGE_VALF)) {
      if (days <= 0) fail("\"half_lives\" is damaged");
      learnt.half_lives.push_back(days);
    }
  }
  learnt.balance = read_balance(member(section, "balance"), learnt, schema);
}

}  // namespace
}  // namespace recommend

Json recommender_json(const Recommender& recommender) {
  using namespace recommend;
  const RecommenderData& data = RecommenderData::of(recommender);
  const Learnt& learnt = data.learnt();
  Json section{{"version", section_version},
               {"schema", fingerprint(recommender.schema())},
               {"orders", learnt.orders},
               {"shown_net", shown_net_json(learnt)},
               {"net_orders", learnt.net_orders},
               {"trees", pack_trees(learnt.net)},
               {"balance", balance_json(learnt.balance)}};
  if (const Kinds& kinds = learnt.kinds; kinds.count > 0) {
    section["kinds"] = {{"count", kinds.count},
                        {"factor_smoothing", kinds.smoothing.factors},
                        {"rule_smoothing", kinds.smoothing.rules},
                        {"roots", pack_numbers(kinds.roots)}};
  }
  if (learnt.best_sellers.size() > 0)
    section["best_sellers"] = best_sellers_json(learnt.best_sellers);
  if (!learnt.half_lives.empty())
    section["half_lives"] =
        pack_floats(std::vector<float>(learnt.half_lives.begin(), learnt.half_lives.end()));
  for (const Period& period : learnt.periods) section["periods"].push_back(period_json(period));
  if (data.catalogue() != nullptr && learnt.net_orders > 0) {
    section["catalogue_balance"] = balance_json(data.balance());
    section["catalogue_balance"]["catalogue"] = fingerprint(*data.catalogue());
  }
  return section;
}

Recommender read_recommender(const Json& section, const CoNet& net, const Catalogue* catalogue) {
  using namespace recommend;
  const Schema& schema = net.schema();
  const std::uint64_t version =
      as_count(member(as_object(section, "it"), "version"), "\"version\"");
  if (version == 0 || version > section_version)
    fail("its version is unknown to this release of conet");
  if (as_string(member(section, "schema"), "\"schema\"") != fingerprint(schema)) {
    fail("it was learnt for other attributes or values; learn the model again, or remove it");
  }
  Learnt learnt;
  if (version == 1) migrate_version_1(section, net, learnt);
  if (version > 1) read_record(section, schema, learnt);
  if (version == 2) migrate_version_2(section, net, learnt);
  if (version == 3) read_version_3(section, schema, learnt);
  // It is fitted again if someone has put another catalogue into the file.
  std::optional<Balance> stored;
  const Json* balance = find_member(section, "catalogue_balance");
  if (version == 3 && catalogue != nullptr && balance != nullptr &&
      member(as_object(*balance, "a balance"), "catalogue") == fingerprint(*catalogue)) {
    stored = read_balance(*balance, learnt, schema);
  }
  return RecommenderData::under(RecommenderData::make(net, std::move(learnt)), catalogue, nullptr,
                                std::move(stored));
}

}  // namespace conet
