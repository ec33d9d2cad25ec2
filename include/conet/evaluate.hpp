// How well a model predicts orders that it has not seen, beside its own sweep and the commonest
// values. docs/recommending.md defines the measures.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conet/recommender.hpp"

namespace conet {

struct EvaluationOptions {
  std::uint64_t seed = 0;
  /// 0 uses every core. The result does not depend on it.
  unsigned threads = 0;
  /// A larger test is sampled. 0 allows as many orders as take a few seconds.
  std::uint64_t max_orders = 0;
};

struct Rate {
  void add(bool is_counted) {
    count += is_counted ? 1 : 0;
    ++total;
  }
  void operator+=(const Rate& other) {
    count += other.count;
    total += other.total;
  }
  [[nodiscard]] double share() const {
    return total == 0 ? 0 : static_cast<double>(count) / static_cast<double>(total);
  }
  bool operator==(const Rate&) const = default;

  std::uint64_t count = 0;
  std::uint64_t total = 0;
};

/// The predictions, grouped by the probability that they were given, in tenths.
struct Calibration {
  struct Bin {
    [[nodiscard]] double mean_probability() const;
    bool operator==(const Bin&) const = default;

    Rate right;
    /// Whole numbers add up to the same in any order.
    std::uint64_t probability_millionths = 0;
  };

  void add(double probability, bool is_right);
  /// The mean gap between a bin's probability and how often it was right.
  [[nodiscard]] double expected_error() const;
  bool operator==(const Calibration&) const = default;

  std::array<Bin, 10> bins;
};

struct MethodEvaluation {
  bool operator==(const MethodEvaluation&) const = default;

  /// "best", "sweep" or "commonest".
  std::string method;
  /// Wrong predictions, when attributes are revealed one by one in a random order.
  Rate step_errors;
  std::vector<Rate> errors_by_attribute;
  std::vector<Rate> errors_by_choices;
  /// Absent for the sweep of a net without counts.
  std::optional<Calibration> calibration;
  /// Of the completions of a random half of the attributes.
  Rate exactly_right;
  /// Those with a pair of values that no order of the history or the test has. Absent unless the
  /// model holds all of the history's products.
  std::optional<Rate> never_sold_pairs;
};

struct Evaluation {
  SchemaPtr schema;
  std::uint64_t test_orders = 0;
  /// Fewer, if the test was sampled. The counts below are of these.
  std::uint64_t orders = 0;
  std::uint64_t orders_with_unseen_values = 0;
  /// Orders that break the catalogue, and are predicted without it. Absent if there is none.
  std::optional<std::uint64_t> unbuildable_orders;
  /// A net without counts does not know the history's commonest values.
  bool commonest_is_from_test = false;
  std::vector<MethodEvaluation> methods;
};

/// `recommender` and `catalogue` may be null. `test` is over the net's schema or the catalogue's
/// visible one, and open_value stands for a value that the model lacks: it counts as an error.
Evaluation evaluate(const CoNet& net, const Recommender* recommender, const Catalogue* catalogue,
                    const Table& test, const EvaluationOptions& options = {},
                    const Monitor& monitor = {});

/// The order in which evaluate() reveals the attributes of its `number`th order. The first half,
/// rounded down, is what it completes.
std::vector<AttributeId> reveal_order(std::size_t attributes, std::uint64_t seed,
                                      std::uint64_t number);

/// Tables for a terminal.
std::string describe(const Evaluation& evaluation);
/// An SVG picture of the errors by number of choices, and of the calibration.
std::string plot_evaluation(const Evaluation& evaluation);

}  // namespace conet
