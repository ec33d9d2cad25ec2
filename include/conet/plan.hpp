// What a planner asks of a learnt model: orders to plan with, the nearest product that can be built
// or is in stock, and forecasts. docs/planning.md has the methods.
//
//   Planner planner(model, {.choices = {{"market", "NO"}}});
//   const Answer<Forecast> answer = planner.forecast({.change = "awning != manual"});
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conet/batch.hpp"
#include "conet/configuration.hpp"

namespace conet {

/// A table that is read anew at each call.
struct TableSource {
  Source* source = nullptr;
  CsvOptions csv;
};

struct SampleOptions {
  std::uint64_t orders = 1;
  std::uint64_t seed = 0;
  Formulas formulas = Formulas::guard;
};

struct Sampled {
  Exactness exactness;
  std::vector<std::string> notes;
};

/// An attribute, or a whole list, that is not as it was wanted.
struct Change {
  std::string name;
  std::string from;
  std::string to;
};

struct NearProduct {
  Product product;
  std::vector<Change> changes;
  /// For a unit of a table: its line, and all of its cells under their columns' names.
  std::uint64_t line = 0;
  std::vector<NamedChoice> cells;
};

struct NearestOptions {
  std::size_t top = 1;
  /// If given, only its rows count.
  TableSource among;
};

struct Nearest {
  /// Nearest first.
  std::vector<NearProduct> products;
  std::vector<std::string> notes;
};

struct ForecastOptions {
  /// How many orders are to come.
  std::uint64_t orders = 1'000;
  std::uint64_t seed = 0;
  /// A rule that is to hold from now on.
  std::string change;
  /// Options tables that are to replace the model's.
  std::vector<TableSource> options;
  /// With the columns part, quantity and when.
  TableSource parts;
  /// 0 uses every core. The result does not depend on it.
  unsigned threads = 0;
};

/// What happens falls between `low` and `high` about 19 times in 20.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Outlook {
  struct Figure {
    std::string name;
    /// Of a price, if the options table names one.
    std::string currency;
    Estimate estimate;
  };

  /// Its visible attributes are those of `take_rates`.
  SchemaPtr schema;
  /// By attribute and value.
  std::vector<std::vector<Estimate>> take_rates;
  /// The mean of a product. Prices in several currencies each have the mean of their own orders.
  std::vector<Figure> totals;
  /// For all the orders.
  std::vector<Figure> parts;
};

struct Forecast {
  std::uint64_t orders = 0;
  Outlook present;
  /// Under the change, or the new options.
  std::optional<Outlook> changed;
  /// The shares of the customers who get another product under the change, and who can get none.
  double moved = 0;
  double unserved = 0;
  Exactness exactness;
  std::vector<std::string> notes;
};

enum class PlanQuery { sample, nearest, forecast };

/// Working memory: one per thread.
class Planner {
 public:
  /// Throws an Error unless the model was learnt with its recommender. With `disclosure`, it knows
  /// only what a service's visitors may.
  Planner(const Model& model, const Question& question, const Monitor& monitor = {},
          const Disclosure* disclosure = nullptr);
  Planner(Planner&&) noexcept;
  Planner& operator=(Planner&&) noexcept;
  ~Planner();

  /// With the question's choices, which the answers' ids refer to.
  [[nodiscard]] const Configuration& configuration() const;

  /// Writes orders as CSV, with their contexts and totals.
  Answer<Sampled> sample(const SampleOptions& options, Sink& output);
  /// The question's choices are what is wanted. Its contexts and locked choices never change.
  Answer<Nearest> nearest(const NearestOptions& options = {});
  /// Writes each row of a table of past orders as its nearest product, and a column of the changes.
  /// The question's choices hold for every row. Returns the number of rows that changed.
  std::uint64_t carry_over(Source& input, Sink& output, const StreamOptions& options);
  Answer<Forecast> forecast(const ForecastOptions& options = {});

  // JSON, in the shapes that docs/planning.md gives.

  [[nodiscard]] std::string to_json(const Answer<Nearest>& answer) const;
  [[nodiscard]] std::string to_json(const Answer<Forecast>& answer) const;
  /// An SVG picture: the largest moves under a change, or else the forecast beside the past.
  [[nodiscard]] std::string plot(const Forecast& forecast) const;

 private:
  std::unique_ptr<struct PlanContext> context_;
};

/// What a service needs to bound the work of ask_planner(), and to keep its secrets.
struct PlanLimits {
  std::size_t max_top = limits::top_products;
  std::uint64_t max_orders = 1'000'000;
  const Disclosure* disclosure = nullptr;
  /// What {"among": true} stands for.
  TableSource stock;
};

/// A question as JSON, in which tables are the texts of CSV files. A bad one throws an Error.
Reply ask_planner(const Model& model, PlanQuery query, std::string_view question,
                  const PlanLimits& limits = {}, const Monitor& monitor = {});

}  // namespace conet
