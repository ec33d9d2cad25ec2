// Wishes, budgets and prices against enumeration, on random small models.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <random>

#include "catalogue/files_helpers.hpp"
#include "catalogue/wishes/cases.hpp"
#include "catalogue/wishes/wishlist.hpp"
#include "circuit/thresholds.hpp"
#include "conet/text.hpp"

namespace conet::test {
namespace {

constexpr std::size_t attribute_count = 5;
constexpr int value_count = 3;

/// A rule's text, and its meaning as the test itself works it out.
struct Predicate {
  std::string text;
  std::function<bool(RowView)> holds;
  bool is_price_limit = false;
};

class Shop {
 public:
  Shop(unsigned seed, const CatalogueOptions& how) : random_(seed) {
    std::vector<Attribute> attributes;
    std::string rules;
    // Then all prices are round but those of one attribute.
    const bool is_round = seed % 3 == 1;
    std::string options = "attribute,value,price,weight,until\n,,100.5,7,\n";
    for (std::size_t id = 0; id < attribute_count; ++id) {
      attributes.push_back({fmt::format("a{}", id), {"v0", "v1", "v2"}});
      rules += fmt::format("a{}: v0, v1, v2\n", id);
      for (int value = 0; value < value_count; ++value) {
        // In every third model, a hidden attribute costs nothing.
        const bool is_free = id + 1 == attribute_count && seed % 3 == 0;
        cents_[id][value] = is_free ? 0 : below(60) * (is_round && id > 0 ? 250 : 25) - 200;
        weights_[id][value] = is_free ? 0 : below(9);
        is_retired_[id][value] = below(25) == 0;
        options += fmt::format("a{},v{},{:.2f},{},{}\n", id, value, cents_[id][value] / 100.0,
                               weights_[id][value], is_retired_[id][value] ? "2030-06-30" : "");
      }
    }
    rules += add_price_rules(is_round, seed % 5 < 2);
    std::vector<Predicate> constraints{joined("or"), joined("or")};
    if (seed % 4 == 0)
      constraints.push_back({"weight <= 30", [this](RowView row) { return weight(row) <= 30; }});
    if (seed % 7 == 0) constraints.push_back(either(test(), weight_limit()));
    for (const Predicate& constraint : constraints) rules += constraint.text + "\n";
    if (seed % 2 == 0) attributes.pop_back();
    catalogue.emplace(files_of({rules}, options).compile(make_schema(attributes), how));
    for (const Row& row : every_row(catalogue->schema())) {
      const auto holds = [&](const Predicate& constraint) { return constraint.holds(row); };
      if (std::ranges::all_of(constraints, holds)) products.push_back(row);
      if (holds(constraints[0]) && holds(constraints[1])) compiled.push_back(row);
    }
  }

  std::string add_price_rules(bool is_round, bool has_percentages) {
    std::string rules;
    for (int count = below(7); count > 0; --count) {
      const auto& [condition, cents] =
          surcharges_.emplace_back(tie(), (below(30) - 20) * (is_round ? 250 : 50));
      rules += fmt::format("price {:+.2f} when {}\n", cents / 100.0, condition.text);
    }
    for (int count = has_percentages ? 1 + below(3) : 0; count > 0; --count) {
      const auto& [condition, permille] =
          percentages_.emplace_back(below(2) == 0 ? test() : tie(), (below(12) - 8) * 25 + 5);
      rules += fmt::format("price {:+.1f}% when {}\n", permille / 10.0, condition.text);
    }
    return rules;
  }

  int below(std::size_t end) { return static_cast<int>(random_() % end); }

  [[nodiscard]] int cents(RowView row) const {
    int total = 10050;
    for (std::size_t id = 0; id < attribute_count; ++id) total += cents_[id][row[id]];
    for (const auto& [condition, amount] : surcharges_) total += condition.holds(row) ? amount : 0;
    int factor = 1000;
    for (const auto& [condition, permille] : percentages_)
      factor += condition.holds(row) ? permille : 0;
    return floor_quotient(total * factor + 500, 1000);
  }
  [[nodiscard]] int weight(RowView row) const {
    int total = 7;
    for (std::size_t id = 0; id < attribute_count; ++id) total += weights_[id][row[id]];
    return total;
  }
  [[nodiscard]] bool is_on_sale(RowView row) const {
    for (std::size_t id = 0; id < attribute_count; ++id) {
      if (is_retired_[id][row[id]]) return false;
    }
    return true;
  }

  Predicate wish() {
    switch (below(10)) {
      case 0:
        return test();
      case 1:
      case 2:
        return tie();
      case 3:
        return weight_limit();
      case 4:
        return either(on_totals(), below(2) == 0 ? test() : weight_limit());
      case 5: {
        const Predicate premise = test();
        const Predicate conclusion = on_totals();
        return {fmt::format("({} -> {})", premise.text, conclusion.text),
                [=](RowView row) { return !premise.holds(row) || conclusion.holds(row); }};
      }
      default:
        return on_totals();
    }
  }

  std::optional<Catalogue> catalogue;
  std::vector<Row> products;
  /// Before the rules on totals.
  std::vector<Row> compiled;

 private:
  Predicate on_totals() {
    // The least of several prices makes a budget that few products meet.
    RowView product = products[below(products.size())];
    for (int draws = below(2) * 20; draws > 0; --draws) {
      const RowView other = products[below(products.size())];
      if (cents(other) < cents(product)) product = other;
    }
    const int limit = cents(product);
    const std::string amount = fmt::format("{:.2f}", limit / 100.0);
    const int margin = limit - 50 * weight(product);
    switch (below(9)) {
      case 0:
        return {"price > " + amount, [=, this](RowView row) { return cents(row) > limit; }};
      case 1:
        return {"price != " + amount, [=, this](RowView row) { return cents(row) != limit; }};
      case 2:
        return {"not (price != " + amount + " or weight > 99)",
                [=, this](RowView row) { return cents(row) == limit; }};
      case 3:
        return {fmt::format("2 * price >= weight + {:.2f}", margin / 50.0),
                [=, this](RowView row) { return cents(row) - 50 * weight(row) >= margin; }};
      case 4:
        return {"price < " + amount, [=, this](RowView row) { return cents(row) < limit; }, true};
      case 5:
        return {"not (price > " + amount + ")",
                [=, this](RowView row) { return cents(row) <= limit; }, true};
      default:
        return {"price <= " + amount, [=, this](RowView row) { return cents(row) <= limit; }, true};
    }
  }
  Predicate weight_limit() {
    const int heaviest = 18 + below(15);
    return {fmt::format("weight <= {}", heaviest),
            [=, this](RowView row) { return weight(row) <= heaviest; }};
  }
  static Predicate either(const Predicate& left, const Predicate& right) {
    return {fmt::format("({} or {})", left.text, right.text),
            [=](RowView row) { return left.holds(row) || right.holds(row); }};
  }
  Predicate tie() {
    if (below(2) == 0) return joined("or");
    const Predicate both = joined("and");
    // Negated twice, so that it stays one wish.
    if (below(3) > 0) return {"not not " + both.text, both.holds};
    return either(both, joined("and"));
  }
  Predicate test() {
    const int id = below(attribute_count);
    const int value = below(value_count);
    const bool is_equal = below(2) == 0;
    return {fmt::format("a{} {} v{}", id, is_equal ? "=" : "!=", value),
            [=](RowView row) { return (row[id] == value) == is_equal; }};
  }
  Predicate joined(const std::string& word) {
    const Predicate left = test();
    const Predicate right = test();
    return {fmt::format("({} {} {})", left.text, word, right.text), [=](RowView row) {
              return word == "or" ? left.holds(row) || right.holds(row)
                                  : left.holds(row) && right.holds(row);
            }};
  }

  std::mt19937 random_;
  std::array<std::array<int, value_count>, attribute_count> cents_{};
  std::array<std::array<int, value_count>, attribute_count> weights_{};
  std::array<std::array<bool, value_count>, attribute_count> is_retired_{};
  std::vector<std::pair<Predicate, int>> surcharges_;
  std::vector<std::pair<Predicate, int>> percentages_;
};

/// One question, and the answers by enumeration.
struct Asked {
  explicit Asked(Shop& in)
      : shop(in), is_late(in.below(2) == 0), row(in.catalogue->schema().open_row()) {
    for (int count = shop.below(4); count > 0; --count) wishes.push_back(shop.wish());
    for (const AttributeId id : shop.catalogue->schema().ids()) {
      if (shop.below(3) > 0) continue;
      row[id] = static_cast<ValueId>(shop.below(value_count));
      choices.push_back({id, row[id]});
    }
  }

  [[nodiscard]] std::string where() const {
    std::vector<std::string> texts;
    texts.reserve(wishes.size());
    for (const Predicate& wish : wishes) texts.push_back(wish.text);
    return join(texts, " and ");
  }

  [[nodiscard]] bool admits(const Row& product) const {
    return (!is_late || shop.is_on_sale(product)) &&
           std::ranges::all_of(
               choices, [&](Choice choice) { return product[choice.attribute] == choice.value; }) &&
           std::ranges::all_of(wishes, [&](const Predicate& wish) { return wish.holds(product); });
  }

  /// `wanted` has a bit for each wish.
  [[nodiscard]] std::optional<Decimal> lowest(const std::vector<Choice>& chosen, unsigned wanted,
                                              bool with_dates = true) const {
    std::optional<Decimal> least;
    for (const Row& product : shop.products) {
      bool fits = std::ranges::all_of(
          chosen, [&](Choice choice) { return product[choice.attribute] == choice.value; });
      for (std::size_t index = 0; fits && index < wishes.size(); ++index) {
        fits = ((wanted >> index) & 1) == 0 || wishes[index].holds(product);
      }
      if (!fits || (with_dates && is_late && !shop.is_on_sale(product))) continue;
      const Decimal price{std::int64_t{shop.cents(product)} * 10'000};
      least = std::min(least.value_or(price), price);
    }
    return least;
  }

  [[nodiscard]] unsigned all_but_price_limits() const {
    unsigned wanted = 0;
    for (std::size_t index = 0; index < wishes.size(); ++index)
      wanted |= wishes[index].is_price_limit ? 0 : 1U << index;
    return wanted;
  }

  [[nodiscard]] std::vector<Choice> with(Choice choice) const {
    std::vector<Choice> changed = choices;
    std::erase_if(changed, [&](Choice old) { return old.attribute == choice.attribute; });
    changed.push_back(choice);
    return changed;
  }

  static constexpr unsigned all = ~0U;
  Shop& shop;
  bool is_late;
  std::vector<Predicate> wishes;
  std::vector<Choice> choices;
  Row row;
};

void check_values(const Asked& asked, Feasibility& feasibility, Wishlist& wishlist) {
  const Schema& schema = asked.shop.catalogue->schema();
  const ValueSet valid = feasibility.valid_values(asked.row, Hidden::include);
  const auto prices = wishlist.lowest_prices(asked.row, Hidden::include);
  for (const AttributeId id : schema.ids()) {
    const ValueSet valid_of = feasibility.valid_values_of(id, asked.row);
    for (const ValueId value : schema.value_ids(id)) {
      const bool is_valid = asked.lowest(asked.with({id, value}), Asked::all).has_value();
      EXPECT_EQ(valid_of.contains(id, value), is_valid);
      EXPECT_EQ(valid.contains(id, value),
                is_valid && (asked.row[id] == open_value || asked.row[id] == value));
      EXPECT_EQ(prices[id][value],
                asked.lowest(asked.with({id, value}), asked.all_but_price_limits()));
    }
  }
}

void check_cheapest(const Asked& asked, Feasibility& feasibility, Wishlist& wishlist) {
  const std::optional<Decimal> lowest = asked.lowest(asked.choices, Asked::all);
  EXPECT_EQ(wishlist.lowest_price(asked.row), lowest);
  wishlist.keep_cheapest(asked.row);
  Row product = asked.row;
  ASSERT_EQ(feasibility.fill(product), lowest.has_value());
  if (lowest) {
    EXPECT_THAT(asked.shop.products, testing::Contains(product));
    EXPECT_EQ(Decimal{std::int64_t{asked.shop.cents(product)} * 10'000}, lowest);
    Row priced = wishlist.priced_product(asked.row);
    priced.resize(attribute_count);
    // Only an attribute without amounts stays open.
    std::ranges::replace(priced, open_value, ValueId{});
    EXPECT_EQ(asked.shop.cents(priced), asked.shop.cents(product));
  }
  wishlist.restore();
}

bool belongs(const Case& each, RowView product) {
  for (const AttributeId id : IdRange<AttributeId>(product.size())) {
    if (!each.allowed.contains(id, product[id])) return false;
  }
  for (const Limit& limit : each.limits) {
    Amount sum = 0;
    for (const AttributeId id : IdRange<AttributeId>(product.size()))
      sum += limit.costs[id][product[id]];
    if (sum > limit.most) return false;
  }
  return !each.check || each.check(product);
}

void check_cases(const Asked& asked, Feasibility& feasibility) {
  const std::size_t visible = asked.shop.catalogue->visible_attributes();
  std::map<Row, int> expected;
  for (const Row& product : asked.shop.compiled)
    expected.try_emplace(Row(product.begin(), product.begin() + visible));
  for (const Row& product : asked.shop.products) {
    if (asked.admits(product)) expected[Row(product.begin(), product.begin() + visible)] = 1;
  }
  const std::vector<Case> cases = cases_of(feasibility, asked.row);
  EXPECT_LE(cases.size(), thresholds().most_cases);
  for (const auto& entry : expected) {
    const auto has_it = [&](const Case& each) { return belongs(each, entry.first); };
    ASSERT_EQ(std::ranges::count_if(cases, has_it), entry.second);
  }
}

void check_least_cost(const Asked& asked, Wishlist& wishlist) {
  ValueTable<Amount> costs(asked.shop.catalogue->schema());
  for (Amount& cost : costs.all()) cost = asked.shop.below(7) - 2;
  const auto cost_of = [&](const Row& product) {
    Amount sum = 0;
    for (const AttributeId id : asked.shop.catalogue->schema().ids()) sum += costs[id][product[id]];
    return sum;
  };
  std::optional<Amount> least;
  for (const Row& product : asked.shop.products) {
    if (asked.admits(product)) least = std::min(least.value_or(cost_of(product)), cost_of(product));
  }
  Row product = asked.row;
  ASSERT_EQ(wishlist.least_cost(costs, asked.row, product), least);
  if (!least) return;
  EXPECT_THAT(asked.shop.products, testing::Contains(product));
  EXPECT_TRUE(asked.admits(product));
  EXPECT_EQ(cost_of(product), least);
}

unsigned bits_of(const std::vector<std::size_t>& positions) {
  unsigned bits = 0;
  for (const std::size_t position : positions) bits |= 1U << position;
  return bits;
}

void check_conflict(const Asked& asked, Wishlist& wishlist) {
  const std::optional<Clash> clash = wishlist.conflict(asked.choices);
  ASSERT_EQ(clash.has_value(), !asked.lowest(asked.choices, Asked::all));
  if (!clash) return;
  const unsigned wanted = bits_of(clash->wishes);
  EXPECT_FALSE(asked.lowest(clash->choices, wanted, !clash->off_sale.empty()));
  if ((wanted & ~asked.all_but_price_limits()) != 0) {
    EXPECT_EQ(clash->lowest_price,
              asked.lowest(clash->choices, wanted & asked.all_but_price_limits()));
  }
  if (!clash->off_sale.empty()) {
    EXPECT_TRUE(asked.lowest(clash->choices, wanted, false));
    return;
  }
  for (const std::size_t wish : clash->wishes)
    EXPECT_TRUE(asked.lowest(clash->choices, wanted & ~(1U << wish), false));
  for (const Choice choice : clash->choices) {
    std::vector<Choice> fewer = clash->choices;
    std::erase(fewer, choice);
    EXPECT_TRUE(asked.lowest(fewer, wanted, false));
  }
}

/// The first choice is locked.
void check_repairs(const Asked& asked, Wishlist& wishlist) {
  const std::size_t locked = std::min<std::size_t>(asked.choices.size(), 1);
  const auto droppable = std::span(asked.choices).subspan(locked);
  std::vector<unsigned> smallest;
  for (unsigned dropped = 0; dropped < 1U << (asked.wishes.size() + droppable.size()); ++dropped) {
    if (!smallest.empty() && std::popcount(dropped) > std::popcount(smallest[0])) continue;
    std::vector<Choice> kept = asked.choices;
    for (std::size_t index = 0; index < droppable.size(); ++index) {
      if (((dropped >> (asked.wishes.size() + index)) & 1) != 0) std::erase(kept, droppable[index]);
    }
    if (!asked.lowest(kept, ~dropped)) continue;
    if (!smallest.empty() && std::popcount(dropped) < std::popcount(smallest[0])) smallest.clear();
    smallest.push_back(dropped);
  }
  std::vector<unsigned> found;
  for (const Concession& repair :
       wishlist.repairs(droppable, std::span(asked.choices).first(locked), 100)) {
    unsigned& dropped = found.emplace_back(bits_of(repair.wishes));
    for (const Choice choice : repair.choices) {
      dropped |=
          1U << (asked.wishes.size() + (std::ranges::find(droppable, choice) - droppable.begin()));
    }
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(smallest));
}

void check_models(unsigned first, unsigned count, const CatalogueOptions& how = {}) {
  for (unsigned seed = first; seed < first + count; ++seed) {
    Shop shop(seed, how);
    if (shop.products.empty()) continue;
    Feasibility feasibility(*shop.catalogue);
    Wishlist wishlist(*shop.catalogue, feasibility);
    for (int question = 0; question < 8; ++question) {
      const Asked asked(shop);
      SCOPED_TRACE(fmt::format("seed {}, question {}: {}", seed, question, asked.where()));
      wishlist.set(asked.where(), asked.is_late ? "2030-07-01" : "2030-06-30");
      ASSERT_EQ(wishlist.texts().size(), asked.wishes.size());
      check_cheapest(asked, feasibility, wishlist);
      check_values(asked, feasibility, wishlist);
      check_cases(asked, feasibility);
      check_least_cost(asked, wishlist);
      check_conflict(asked, wishlist);
      check_repairs(asked, wishlist);
      if (testing::Test::HasFailure()) return;
    }
  }
}

TEST(Wishes, AgreeWithEnumeration) {
  check_models(0, 30);
}

TEST(Wishes, AgreeWithEnumerationWhereNothingIsMarked) {
  const ThresholdScope scope;
  thresholds().marking_work = 0;
  thresholds().split_ties = 0;
  thresholds().most_cases = 2;
  check_models(100, 20);
}

TEST(Wishes, AgreeWithEnumerationWhereSomeGatesAreMarked) {
  const ThresholdScope scope;
  thresholds().marking_work = 150;
  thresholds().split_ties = 0;
  check_models(200, 20);
}

TEST(Wishes, AgreeWithEnumerationWhereWalksBlendTheirLimits) {
  const ThresholdScope scope;
  thresholds().walk_steps = 0;
  thresholds().walk_batch = 2;
  check_models(300, 15);
}

TEST(Wishes, AgreeWithEnumerationWithoutACircuit) {
  check_models(400, 12, solver_only);
}

TEST(StandingRules, ServeASumOfMeasurementsAndAreCited) {
  const Catalogue catalogue =
      catalogue_alone({"w: 1200..4100\nl: 300..2000\nr: 300..2000\nl + r = w\nl != 301"});
  ASSERT_TRUE(has_standing_rules(catalogue));
  const Schema& schema = catalogue.schema();
  Feasibility feasibility(catalogue);
  // No two sides add up to more than 4000.
  EXPECT_EQ(feasibility.valid_values(schema.open_row()).count(schema.require("w")), 2801U);
  EXPECT_EQ(feasibility.valid_values(row_of(schema, "w=3900")).count(schema.require("l")), 101U);
  Row row = row_of(schema, "w=2500 l=1234");
  ASSERT_TRUE(feasibility.fill(row));
  EXPECT_EQ(row, row_of(schema, "w=2500 l=1234 r=1266"));
  EXPECT_THAT(feasibility.rules_against(choices_of(row_of(schema, "w=3900 l=1000"))),
              testing::ElementsAre(Citation{"file1", 4, "l + r = w"}));
}

}  // namespace
}  // namespace conet::test
