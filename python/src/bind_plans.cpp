// The planner: drawn orders, nearest products and forecasts.
#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "conet/plan.hpp"

namespace conet::python {
namespace {

/// A question, and the tables that were opened for it.
class Plan {
 public:
  Plan(Model model, Pairs choices, std::string where, std::string on, Names lock)
      : model_(std::move(model)) {
    question_.choices = std::move(choices);
    question_.where = std::move(where);
    question_.on = std::move(on);
    question_.lock = std::move(lock);
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// The orders as CSV, the notes, and a conflict as JSON if there is one.
  auto sample(std::uint64_t orders, std::uint64_t seed, nb::handle progress) const {
    return watched(progress, [&](const Monitor& monitor) {
      Planner planner(model_, question_, monitor);
      StringSink csv;
      const Answer<Sampled> answer = planner.sample({orders, seed, Formulas::verbatim}, csv);
      if (const auto* conflict = std::get_if<Conflict>(&answer))
        return std::tuple(csv.text, Names(),
                          planner.configuration().to_json(Answer<Completion>(*conflict)));
      return std::tuple(std::move(csv.text), std::get<Sampled>(answer).notes, std::string("{}"));
    });
  }

  std::string nearest(std::size_t top, const std::optional<Input>& among, nb::handle progress) {
    return watched(progress, [&](const Monitor& monitor) {
      Planner planner(model_, question_, monitor);
      return planner.to_json(planner.nearest({top, among ? open(*among) : TableSource()}));
    });
  }

  /// The orders as CSV, and the line and the reason of each that found no product.
  auto carry_over(const Input& orders, const Names& ignore, nb::handle progress) {
    return watched(progress, [&](const Monitor& monitor) {
      std::vector<std::pair<std::uint64_t, std::string>> failures;
      StreamOptions options{.csv = orders.csv, .formulas = Formulas::verbatim, .ignore = ignore};
      options.on_failure = [&](const RowFailure& row) {
        failures.emplace_back(row.line, row.message);
      };
      StringSink csv;
      Planner(model_, question_, monitor).carry_over(*open(orders).source, csv, options);
      return std::pair(std::move(csv.text), std::move(failures));
    });
  }

  /// As JSON, and as a plot.
  auto forecast(std::uint64_t orders, std::uint64_t seed, const std::string& change,
                const std::vector<Input>& tables, const std::optional<Input>& parts,
                unsigned threads, nb::handle progress) {
    return watched(progress, [&](const Monitor& monitor) {
      ForecastOptions options{.orders = orders, .seed = seed, .change = change, .threads = threads};
      for (const Input& table : tables) options.options.push_back(open(table));
      if (parts) options.parts = open(*parts);
      Planner planner(model_, question_, monitor);
      const Answer<Forecast> answer = planner.forecast(options);
      const auto* result = std::get_if<Forecast>(&answer);
      return std::pair(planner.to_json(answer), result != nullptr ? planner.plot(*result) : "");
    });
  }

 private:
  TableSource open(const Input& input) {
    return {sources_.emplace_back(input.open()).get(), input.csv};
  }

  Model model_;
  Question question_;
  std::vector<std::unique_ptr<Source>> sources_;
};

}  // namespace

void bind_plans(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Plan>(module, "Plan")
      .def(nb::init<Model, Pairs, std::string, std::string, Names>())
      .def("sample", &Plan::sample, "orders"_a, "seed"_a, "progress"_a.none())
      .def("nearest", &Plan::nearest, "top"_a, "among"_a.none(), "progress"_a.none())
      .def("carry_over", &Plan::carry_over, "orders"_a, "ignore"_a, "progress"_a.none())
      .def("forecast", &Plan::forecast, "orders"_a, "seed"_a, "change"_a, "options"_a,
           "parts"_a.none(), "threads"_a, "progress"_a.none());
}

}  // namespace conet::python
