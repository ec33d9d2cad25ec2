// The three methods that are compared: the default one, the sweep, and the commonest values.
#include "evaluate/methods.hpp"

#include <algorithm>
#include <numeric>

#include "conet/configuration.hpp"
#include "net/co/conditions.hpp"
#include "net/rankings/rule_counts.hpp"
#include "recommend/answer/influences.hpp"

namespace conet::evaluation {
namespace {

class Best final : public Guesser {
 public:
  Best(const Recommender& recommender, const Catalogue* catalogue)
      : advisor_(recommender, catalogue) {}

  Guess guess(RowView known, AttributeId attribute) override {
    advisor_.set_choices(known);
    chances_.resize(advisor_.schema().domain_size(attribute));
    if (!advisor_.probabilities(attribute, chances_)) return {open_value, 0};
    const ValueId value = recommend::likeliest_of(chances_);
    return {value, chances_[value]};
  }

  bool complete(RowSpan row) override {
    advisor_.set_choices(row);
    return advisor_.complete(row);
  }

 private:
  Advisor advisor_;
  std::vector<double> chances_;
};

class Sweep final : public Guesser {
 public:
  explicit Sweep(const Model& model) : net_(model.net()), configuration_(model) {}

  Guess guess(RowView known, AttributeId attribute) override {
    product_.assign(known.begin(), known.end());
    if (!complete(product_)) return {open_value, 0};
    const ValueId value = product_[attribute];
    // The net's rules know nothing of the values that only a catalogue has.
    for (const AttributeId parent : net_.table(attribute).parents) {
      if (product_[parent] >= net_.schema().domain_size(parent)) product_[parent] = ValueId{0};
    }
    double orders = 0;
    double agreeing = 0;
    const Rule& rule = net_.table(attribute).rules[net_.matching_rule(attribute, product_)];
    for (const ValueCount& entry : rule.counts) {
      orders += static_cast<double>(entry.count);
      if (entry.value == value) agreeing = static_cast<double>(entry.count);
    }
    return {value, orders > 0 ? agreeing / orders : 0};
  }

  bool complete(RowSpan row) override {
    configuration_.set_choices(choices_of(row));
    return configuration_.complete_into(row, Method::sweep);
  }

 private:
  CoNet net_;
  Configuration configuration_;
  Row product_;
};

class Commonest final : public Guesser {
 public:
  explicit Commonest(const std::vector<Guess>& guesses) : guesses_(guesses) {}

  Guess guess(RowView /*known*/, AttributeId attribute) override { return guesses_[attribute]; }

  bool complete(RowSpan row) override {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i] == open_value) row[i] = guesses_[i].value;
    }
    return true;
  }

 private:
  const std::vector<Guess>& guesses_;
};

/// By value of `schema`. The table may have others, which only a catalogue knows.
std::vector<double> count_orders(const Table& table, AttributeId attribute, const Schema& schema) {
  std::vector<double> orders(schema.domain_size(attribute));
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const ValueId value = table.columns[attribute][row];
    if (value < orders.size()) orders[value] += table.weights[row];
  }
  return orders;
}

}  // namespace

std::vector<std::unique_ptr<Guesser>> make_guessers(const Model& model,
                                                    const std::vector<Guess>& commonest) {
  std::vector<std::unique_ptr<Guesser>> all;
  if (model.recommender() != nullptr)
    all.push_back(std::make_unique<Best>(*model.recommender(), model.catalogue()));
  all.push_back(std::make_unique<Sweep>(model));
  all.push_back(std::make_unique<Commonest>(commonest));
  return all;
}

bool has_counts(const CoNet& net) {
  return std::ranges::none_of(net.tables(), [](const RuleTable& table) {
    return std::ranges::all_of(table.rules, [](const Rule& rule) { return rule.counts.empty(); });
  });
}

std::vector<Guess> commonest_values(const CoNet& net, const Table& test) {
  const bool is_learnt = has_counts(net);
  std::vector<Guess> guesses;
  for (const AttributeId attribute : net.schema().ids()) {
    const std::vector<double> orders =
        is_learnt ? overall_counts(net, attribute) : count_orders(test, attribute, net.schema());
    const ValueId value = recommend::likeliest_of(orders);
    const double total = std::accumulate(orders.begin(), orders.end(), 0.0);
    guesses.push_back({value, value == open_value ? 0 : orders[value] / total});
  }
  return guesses;
}

}  // namespace conet::evaluation
