// Lawler's way to the K best solutions. The products other than one already found fall into
// branches, by the first attribute on which they differ from it and their value there. The
// completer finds a product for the most promising branch, which then splits in the same way.
#include "recommend/top_products.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace conet::recommend {
namespace {

/// A branch's product is seldom more than this many bits likelier than its promise.
constexpr LogWeight promise_slack = 2;
/// How many branches are tried beyond two per wanted product.
constexpr std::size_t spare_branches = 8;

class ProductSearch {
 public:
  ProductSearch(ValueOdds& values, Completer& completer, RowView choices, std::size_t count)
      : values_(values),
        completer_(completer),
        odds_(values.parts(), values.predictor()),
        choices_(choices.begin(), choices.end()),
        count_(count),
        branches_left_(2 * count + spare_branches) {
    odds_.anchor(choices);
  }

  std::vector<LikelyProduct> run(const Row& first) {
    if (odds_.voters_matter()) add_voters();
    split(choices_, first);
    while (!branches_.empty() && !is_settled()) try_best_branch();

    const LogWeight total = total_weight(first);
    const LogWeight first_weight = found_.extract(first).mapped();
    std::vector<std::pair<Row, LogWeight>> others(found_.begin(), found_.end());
    std::stable_sort(others.begin(), others.end(), [](const auto& left, const auto& right) {
      return left.second > right.second;
    });
    others.resize(std::min(others.size(), count_ - 1));
    // The first may have won on its pairs of values, or by the completer's short cuts.
    const auto chance = [&](LogWeight weight) {
      return std::min(1.0, std::exp2(std::min(weight, first_weight) - total));
    };
    std::vector<LikelyProduct> products{{first, chance(first_weight)}};
    for (auto& [row, weight] : others) products.push_back({std::move(row), chance(weight)});
    return products;
  }

 private:
  /// The products that are as `product` before the attribute of `turn`, and as `choices` after it.
  struct Split {
    Row choices;
    Row product;
  };
  struct Branch {
    std::size_t split;
    Choice turn;
  };

  /// Where the customer will order something new, products are built value by value. The chances of
  /// those steps then say more than the mixtures alone.
  LogWeight chain_weight(const Row& product) {
    Row row = choices_;
    LogWeight weight = 0;
    for (const AttributeId attribute : values_.parts().numbering.ids()) {
      if (row[attribute] != open_value) continue;
      weight += binary_log(static_cast<float>(values_.of(row, attribute)[product[attribute]]));
      row[attribute] = product[attribute];
    }
    return weight;
  }

  LogWeight add(const Row& product) {
    const auto [place, is_new] = found_.try_emplace(product);
    if (is_new) {
      place->second = odds_.voters_matter() ? odds_.weight(product) : chain_weight(product);
      weights_.insert(place->second);
      if (weights_.size() > count_) weights_.erase(weights_.begin());
    }
    return place->second;
  }

  /// Exact voters come in order of weight, so the first few are all that can matter.
  void add_voters() {
    const ProductSet voters = odds_.voters().set;
    Row product = choices_;
    for_each_product(voters, [&](std::size_t voter) {
      if (!completer_.copy_voter(voter, choices_, odds_.is_exact(), product)) {
        odds_.dismiss(voter);
      } else if (odds_.is_exact() && found_.size() < count_) {
        add(product);
      }
      return values_.feasibility() != nullptr || (odds_.is_exact() && found_.size() < count_);
    });
  }

  /// Visits each branch that can be built, with how much likelier its turn is than the product's.
  template <typename Visit>
  void for_each_branch(Row row, const Row& product, const Visit& visit) {
    for (const AttributeId attribute : values_.parts().numbering.ids()) {
      if (row[attribute] != open_value) continue;
      const std::span<const double> chances = values_.of(row, attribute);
      for (const ValueId value : values_.schema().value_ids(attribute)) {
        if (value == product[attribute] || chances[value] == 0) continue;
        row[attribute] = value;
        visit(row, Choice{attribute, value}, chances[value] / chances[product[attribute]]);
      }
      row[attribute] = product[attribute];
    }
  }

  void split(const Row& choices, const Row& product) {
    const LogWeight weight = add(product);
    if (count_ == 1) return;
    for_each_branch(choices, product, [&](const Row&, Choice turn, double odds) {
      const LogWeight promise = weight + binary_log(static_cast<float>(odds));
      branches_.emplace(promise, Branch{splits_.size(), turn});
      // Every branch holds a product, so these are enough.
      if (branches_.size() > branches_left_) branches_.erase(std::prev(branches_.end()));
    });
    splits_.push_back({choices, product});
  }

  [[nodiscard]] bool is_settled() const {
    return weights_.size() == count_ &&
           branches_.begin()->first + promise_slack < *weights_.begin();
  }

  void try_best_branch() {
    const Branch branch = branches_.extract(branches_.begin()).mapped();
    --branches_left_;
    Row choices = splits_[branch.split].choices;
    std::copy_n(splits_[branch.split].product.begin(), std::size_t{branch.turn.attribute},
                choices.begin());
    choices[branch.turn.attribute] = branch.turn.value;
    const RowView product = completer_.complete(choices);
    split(choices, Row(product.begin(), product.end()));
  }

  /// With a catalogue, the branches that it rules out have no part in the total.
  LogWeight total_weight(const Row& first) {
    if (!odds_.voters_matter()) return 0;
    if (values_.feasibility() == nullptr) return odds_.weight(choices_);
    LogWeight total = odds_.weight(first);
    for_each_branch(choices_, first, [&](const Row& row, Choice, double) {
      total = add_logs(total, odds_.weight(row));
    });
    return total;
  }

  ValueOdds& values_;
  Completer& completer_;
  ProductOdds odds_;
  Row choices_;
  std::size_t count_;
  std::size_t branches_left_;
  std::map<Row, LogWeight> found_;
  /// The `count_` highest of those found.
  std::multiset<LogWeight> weights_;
  std::vector<Split> splits_;
  std::multimap<LogWeight, Branch, std::greater<>> branches_;
};

/// With one attribute left, products are as likely as its values.
std::vector<LikelyProduct> vary_attribute(ValueOdds& values, Row row, AttributeId attribute,
                                          std::size_t count) {
  const std::span<double> chances = values.of(row, attribute);
  std::vector<LikelyProduct> products;
  while (products.size() < count && (row[attribute] = likeliest_of(chances)) != open_value) {
    products.push_back({row, std::exchange(chances[row[attribute]], 0)});
  }
  return products;
}

}  // namespace

std::vector<LikelyProduct> find_top_products(ValueOdds& values, Completer& completer,
                                             RowView choices, std::size_t count) {
  if (const auto last = only_open_attribute(values.parts().numbering, choices)) {
    return vary_attribute(values, Row(choices.begin(), choices.end()), *last, count);
  }
  const RowView first = completer.complete(choices);
  if (first.empty() || count == 0) return {};
  return ProductSearch(values, completer, choices, count).run(Row(first.begin(), first.end()));
}

}  // namespace conet::recommend
