// Random price lists in every form, whose answers are checked against all the products, priced here
// by hand in cents.
#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "model/shop_helpers.hpp"
#include "support/sweep_oracle.hpp"

namespace conet::test {
namespace {

using Texts = std::map<std::string, std::string>;
using Cents = std::int64_t;

const std::vector<std::string> days{"2030-02-28", "2030-03-01", "2030-03-31", "2030-04-01",
                                    "2030-05-01"};

Cents cents_of(const Json& amount) {
  return std::llround(100 * amount.get<double>());
}

std::string money(Cents cents) {
  return Decimal{cents * (Decimal::one / 100)}.text();
}

class Shop {
 public:
  explicit Shop(std::uint64_t seed) : random_(seed) {
    configuration_.emplace(shop_of(shop_files(make_files())));
  }

  void ask_one() {
    day_ = days[random_.below(days.size())];
    choices_ = {{"market", random_.chance(0.5) ? "DE" : "NO"}};
    const Schema& schema = blinds().schema();
    for (const Attribute& attribute : std::span(schema.attributes()).subspan(1)) {
      if (random_.chance(0.25))
        choices_[attribute.name] = attribute.values[random_.below(attribute.values.size())];
    }
    products_.clear();
    for (const Row& row : oracle::extensions(schema, schema.open_row())) {
      Texts product;
      for (const auto [attribute, value] : choices_of(row))
        product[schema.name(attribute)] = schema.text(attribute, value);
      if (is_offered(product)) products_.push_back(product);
    }
    // A limit that some product meets to the cent is where rounding shows.
    budget_ = price_of(products_[random_.below(products_.size())]) - (random_.chance(0.5) ? 1 : 0);
    Json question{{"choices", choices_}, {"on", day_}, {"where", "price <= " + money(budget_)}};
    SCOPED_TRACE(dump_json(question));
    check_values(ask(*configuration_, dump_json(question), Query::recommend));
    question["cheapest"] = random_.chance(0.5);
    check_product(ask(*configuration_, dump_json(question)), question["cheapest"]);
  }

  int answered = 0;

 private:
  /// A row for all markets, and perhaps one for NO.
  std::string rows(const std::string& key, const std::string& cells, Cents most, bool has_own) {
    prices_[key + "DE"] = prices_[key + "NO"] = 1 + static_cast<Cents>(random_.below(most));
    std::string text =
        fmt::format("{},,{},{}\n", cells, money(prices_[key + "DE"]), has_currencies_ ? "EUR" : "");
    if (!has_own) return text;
    prices_[key + "NO"] = 1 + static_cast<Cents>(random_.below(10 * most));
    return text + fmt::format("{},NO,{},{}\n", cells, money(prices_[key + "NO"]),
                              has_currencies_ ? "NOK" : "");
  }

  Texts make_files() {
    const auto has_own = [&] { return has_currencies_ || random_.chance(0.5); };
    const std::string header = "attribute,value,per,from,until,market,price,currency\n";
    const bool own_linen = has_own();
    const bool own_wide = has_own();
    Texts files;
    files["variants.csv"] = "size,market,price,currency\n" + rows("S", "S", 9000, has_own()) +
                            rows("L", "L", 9000, has_own());
    files["options.csv"] = header + rows("cotton", "fabric,cotton,,,", 3000, has_own()) +
                           rows("linen", "fabric,linen,,,", 3000, own_linen) +
                           rows("silk", "fabric,silk,width,,", 90, has_own()) +
                           rows("narrow", "width,60..70,,,", 2000, has_own()) +
                           rows("wide", "width,80..90,,,", 2000, own_wide) +
                           rows("widest", "width,90,,,", 2000, own_wide) +
                           rows("early", "motor,yes,,,2030-03-31", 5000, has_own()) +
                           rows("late", "motor,yes,,2030-05-01,", 5000, has_own());
    files["promotion.csv"] =
        header + rows("march", "fabric,linen,,2030-03-01,2030-03-31", 1000, own_linen);
    files["weights.csv"] = "attribute,value,weight\n,,50\nmotor,yes,12\nsize,S,0\nsize,L,9\n";
    files["rules.txt"] = fmt::format(
        "width: 60..90 step 10\n"
        "price +0.25 * width when motor = yes and market = NO\n"
        "price -7.5% when size = L until 2030-03-31\n"
        "price -3% when price >= {}\n"
        "price -4.99 from 2030-04-01\n"
        "fabric = silk -> size = S from 2030-03-01 until 2030-04-01\n"
        "weight <= width\n",
        money(threshold_));
    return files;
  }

  [[nodiscard]] bool is_offered(const Texts& product) const {
    const bool has_motor = product.at("motor") == "yes";
    const bool is_large = product.at("size") == "L";
    if (has_motor && day_ == "2030-04-01") return false;
    if (product.at("fabric") == "silk" && is_large && day_ >= "2030-03-01" && day_ <= "2030-04-01")
      return false;
    return 50 + (has_motor ? 12 : 0) + (is_large ? 9 : 0) <= std::stoi(product.at("width"));
  }

  /// By attribute, with the base product under "size".
  [[nodiscard]] std::map<std::string, Cents> parts_of(const Texts& product) const {
    const auto listed = [&](const std::string& key) {
      return prices_.at(key + product.at("market"));
    };
    const int width = std::stoi(product.at("width"));
    const std::string& fabric = product.at("fabric");
    std::map<std::string, Cents> parts{{"size", listed(product.at("size"))},
                                       {"fabric", listed(fabric)},
                                       {"width", listed(width <= 70 ? "narrow" : "wide")}};
    if (width == 90) parts["width"] = listed("widest");
    if (fabric == "silk") parts["fabric"] *= width;
    if (fabric == "linen" && day_.starts_with("2030-03")) parts["fabric"] = listed("march");
    if (product.at("motor") == "yes") parts["motor"] = listed(day_ < "2030-04" ? "early" : "late");
    return parts;
  }

  [[nodiscard]] Cents price_of(const Texts& product) const {
    Cents sum = 0;
    for (const auto& [name, amount] : parts_of(product)) sum += amount;
    const Cents per_mille = 1000 - (sum >= threshold_ ? 30 : 0) -
                            (product.at("size") == "L" && day_ < "2030-04" ? 75 : 0);
    if (product.at("motor") == "yes" && product.at("market") == "NO")
      sum += 25 * std::stol(product.at("width"));
    if (day_ >= "2030-04") sum -= 499;
    return std::llround(std::floor(static_cast<double>(sum * per_mille + 500) / 1000));
  }

  [[nodiscard]] std::optional<Cents> lowest(const Texts& choices) const {
    std::optional<Cents> found;
    for (const Texts& product : products_) {
      if (std::ranges::includes(product, choices))
        found = std::min(price_of(product), found.value_or(INT64_MAX));
    }
    return found;
  }

  [[nodiscard]] bool fits(const Texts& choices) const {
    return lowest(choices).value_or(INT64_MAX) <= budget_;
  }

  void check_values(const Json& answer) const {
    ASSERT_EQ(answer.contains("recommendations"), fits(choices_));
    if (!fits(choices_)) return;
    for (const auto& [name, values] : answer["recommendations"].items()) {
      for (const Json& value : values) {
        Texts choices = choices_;
        choices[name] = value["value"];
        EXPECT_EQ(value["allowed"], fits(choices)) << name << value;
        EXPECT_EQ(value.contains("lowest_price") ? std::optional(cents_of(value["lowest_price"]))
                                                 : std::nullopt,
                  lowest(choices))
            << name << value;
      }
    }
  }

  void check_conflict(const Json& answer) const {
    const Texts clash = answer["conflict"];
    const auto is_possible = [&](const Texts& some) {
      return answer.contains("wishes") ? fits(some) : lowest(some).has_value();
    };
    Texts in_market = clash;
    in_market["market"] = choices_.at("market");
    EXPECT_FALSE(is_possible(in_market)) << answer;
    for (const auto& [name, value] : clash) {
      Texts fewer = clash;
      fewer.erase(name);
      EXPECT_TRUE(name == "market" || is_possible(fewer)) << answer;
    }
    // The cheapest product of another market would be in another currency.
    if (answer.contains("lowest_price")) {
      EXPECT_GT(cents_of(answer["lowest_price"]), budget_) << answer;
      EXPECT_GE(cents_of(answer["lowest_price"]), lowest(in_market)) << answer;
    }
  }

  void check_product(const Json& answer, bool is_cheapest) {
    ASSERT_EQ(answer.contains("completion"), fits(choices_));
    if (!fits(choices_)) return check_conflict(answer);
    ++answered;
    const Texts product = answer["completion"];
    ASSERT_TRUE(is_offered(product) && std::ranges::includes(product, choices_));
    const Cents price = cents_of(answer["price"]);
    EXPECT_EQ(price, price_of(product));
    EXPECT_LE(price, is_cheapest ? lowest(choices_) : budget_);
    EXPECT_EQ(answer["currency"],
              has_currencies_ ? Json(product.at("market") == "NO" ? "NOK" : "EUR") : Json());
    std::map<std::string, Cents> parts;
    Cents sum = 0;
    for (const Json& line : answer["lines"]) {
      sum += cents_of(line["amount"]);
      if (line.contains("base") || line.contains("attribute"))
        parts[line.value("attribute", "size")] = cents_of(line["amount"]);
    }
    EXPECT_EQ(sum, price);
    EXPECT_EQ(parts, parts_of(product));
  }

  Random random_;
  bool has_currencies_ = random_.chance(0.5);
  Cents threshold_ = 5000 + static_cast<Cents>(random_.below(10'000));
  std::map<std::string, Cents> prices_;
  std::optional<Configuration> configuration_;
  std::string day_;
  Texts choices_;
  Cents budget_ = 0;
  std::vector<Texts> products_;
};

TEST(PriceLists, AgreeWithEnumeration) {
  int answered = 0;
  for (std::uint64_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Shop shop(seed);
    for (int question = 0; question < 20 && !HasFailure(); ++question) shop.ask_one();
    answered += shop.answered;
  }
  EXPECT_GT(answered, 150);
}

}  // namespace
}  // namespace conet::test
