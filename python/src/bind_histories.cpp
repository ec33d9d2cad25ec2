// What reads past orders: learning, scoring, evaluating, and catalogues.
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/tuple.h>

#include <deque>

#include "bindings.hpp"
#include "conet/evaluate.hpp"
#include "conet/project.hpp"
#include "conet/score.hpp"

namespace conet::python {
namespace {

template <typename Number>
using Array = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig>;

/// Files and frames, and how to read and learn from them.
class Orders : public Project {
 public:
  Orders(const Settings& settings, const std::optional<std::filesystem::path>& project)
      : Project(project ? load(*project, settings) : from(settings)) {}
  Orders(const Orders&) = delete;
  Orders& operator=(const Orders&) = delete;

  void add_file(const Input& input) {
    CsvOptions& csv = reading.csv;
    if (!input.csv.decimal.empty()) csv.decimal = input.csv.decimal;
    if (!input.csv.date_order.empty()) csv.date_order = input.csv.date_order;
    if (!input.csv.encoding.empty()) csv.encoding = input.csv.encoding;
    if (input.csv.delimiter != 0) csv.delimiter = input.csv.delimiter;
    if (input.csv.header_line != 0) csv.header_line = input.csv.header_line;
    if (!input.csv.sheet.empty()) csv.sheet = input.csv.sheet;
    if (input.bytes) {
      inputs_.emplace_back(sources_.emplace_back(files_.emplace_back(input).open()).get());
    } else {
      inputs_.emplace_back(input.path);
    }
  }

  void add_frame(const std::string& name, const Array<std::uint64_t>& repeats) {
    frames_.push_back({{}, {repeats.data(), repeats.data() + repeats.size()}, name});
    inputs_.emplace_back(&frames_.back());
  }

  /// To the latest frame.
  void add_column(std::string name, Names spellings, const Array<std::int32_t>& codes,
                  ColumnKind kind, std::string type) {
    frames_.back().columns.push_back({std::move(name),
                                      std::move(spellings),
                                      {codes.data(), codes.data() + codes.size()},
                                      kind,
                                      std::move(type)});
  }

  Learning prepare(const CatalogueFiles& files, nb::handle progress) const {
    return watched(
        progress, [&](const Monitor& monitor) { return Learning(*this, inputs_, files, monitor); });
  }

  Observations observe(const Model& model, const SchemaPtr& schema) {
    reading.remembered = model.history();
    Observations observations = read_observations(inputs_, schema, reading);
    notes = observations.notes;
    return observations;
  }

  /// Those of the latest observations.
  Names notes;

 private:
  std::vector<HistoryInput> inputs_;
  std::deque<Input> files_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::deque<Frame> frames_;
};

Catalogue compile(const CatalogueFiles& files, const Model& base, std::size_t memory_bytes,
                  double time_limit, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    return files.compile(schema_of(base.any_net()),
                         {.memory_bytes = memory_bytes, .time_limit = time_limit}, monitor);
  });
}

Model attach(const Catalogue& catalogue, const Model& model, Orders* history, nb::handle progress) {
  return watched(progress, [&](const Monitor& /*monitor*/) {
    if (history == nullptr) return model.with_catalogue(catalogue);
    const Table orders = history->observe(model, catalogue.visible_schema()).table;
    return model.with_catalogue(catalogue, &orders);
  });
}

Described describe_catalogue(const Catalogue& catalogue, const CatalogueReport& report) {
  return {to_json(report, catalogue), describe(report, catalogue)};
}

Described report_on_model(const Model& model, Orders* history, nb::handle progress) {
  if (model.catalogue() == nullptr) throw Error("the model has no catalogue");
  return watched(progress, [&](const Monitor& monitor) {
    const Catalogue& catalogue = *model.catalogue();
    return describe_catalogue(
        catalogue,
        history == nullptr
            ? report_on(catalogue, nullptr, monitor)
            : report_on(catalogue, history->observe(model, model.visible_schema()), monitor));
  });
}

std::string score_orders(const Model& model, Orders& orders, std::size_t unusual) {
  return watched(nb::none(), [&](const Monitor& monitor) {
    const CoNet& net = model.net();
    const Observations data = orders.observe(model, net.shared_schema());
    return to_json(report_score(net, data, {unusual, orders.reading.threads}, monitor),
                   net.schema());
  });
}

/// As JSON, in words, and as a plot.
auto three_forms(const Evaluation& evaluation) {
  return std::tuple(to_json(evaluation), describe(evaluation), plot_evaluation(evaluation));
}

auto evaluate_on(const Model& model, Orders& test, Orders* history, std::uint64_t seed,
                 std::size_t max_orders, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    EvaluationOptions options{
        .seed = seed, .threads = test.reading.threads, .max_orders = max_orders};
    std::optional<Table> past;
    if (history != nullptr) {
      options.history = &past.emplace(history->observe(model, model.visible_schema()).table);
    }
    const Observations orders = test.observe(model, model.visible_schema());
    return three_forms(evaluate(model, orders, options, monitor));
  });
}

auto backtest_on(const Learning& learning, const std::string& last_date, const Orders& orders,
                 std::size_t max_orders, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    const Table& table = learning.history().table;
    const LearnOptions options = orders.learning_for(*table.schema);
    return three_forms(
        backtest(table, last_date, options, {options.seed, options.threads, max_orders}, monitor));
  });
}

void bind_catalogues(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<CatalogueFiles>(module, "CatalogueFiles")
      .def(nb::init<>())
      .def_prop_ro("is_empty", &CatalogueFiles::empty)
      .def("add", [](CatalogueFiles& self, const Input& file) { self.add(*file.open(), file.csv); })
      .def("add_options", [](CatalogueFiles& self,
                             const Input& file) { self.add_options(*file.open(), file.csv); })
      .def("keep_from",
           [](CatalogueFiles& self, const Model& model) {
             if (model.catalogue() != nullptr) self.keep_from(*model.catalogue());
           })
      .def("compile", compile, "base"_a, "memory_bytes"_a, "time_limit"_a, "progress"_a.none());
  nb::class_<Catalogue>(module, "Catalogue")
      .def(
          "report",
          [](const Catalogue& self, nb::handle progress) {
            return watched(progress, [&](const Monitor& monitor) {
              return describe_catalogue(self, report_on(self, nullptr, monitor));
            });
          },
          "progress"_a.none())
      .def("attach_to", attach, "model"_a, "history"_a.none(), "progress"_a.none());
  module.def("catalogue_report", report_on_model, "model"_a, "history"_a.none(),
             "progress"_a.none());
}

void bind_orders(nb::module_& module) {
  using namespace nb::literals;
  module.def("require_column", require_column);
  nb::enum_<ColumnKind>(module, "ColumnKind")
      .value("text", ColumnKind::text)
      .value("numbers", ColumnKind::numbers)
      .value("dates", ColumnKind::dates)
      .value("lists", ColumnKind::lists);
  nb::class_<Orders>(module, "Orders")
      .def(nb::init<const Settings&, const std::optional<std::filesystem::path>&>(), "settings"_a,
           "project"_a.none())
      .def_prop_ro("ignored", [](const Orders& self) { return self.reading.ignore; })
      .def_prop_ro(
          "kept",
          [](const Orders& self) { return std::pair(self.reading.keep, self.reading.context); })
      .def_prop_ro("files", [](const Orders& self) { return self.inputs(); })
      .def_ro("notes", &Orders::notes)
      .def("add_file", &Orders::add_file)
      .def("add_frame", &Orders::add_frame)
      .def("add_column", &Orders::add_column)
      .def("prepare", &Orders::prepare, "catalogue"_a, "progress"_a.none());
}

}  // namespace

void bind_histories(nb::module_& module) {
  using namespace nb::literals;
  bind_orders(module);
  nb::class_<Learning>(module, "Learning")
      .def_prop_ro("notes", [](const Learning& self) { return self.history().notes; })
      .def_prop_ro("roles", [](const Learning& self) { return self.history().roles; })
      .def_prop_ro("left_out", [](const Learning& self) { return self.history().left_out; })
      // The column whose rows belong together.
      .def_prop_ro("unit",
                   [](const Learning& self) {
                     const HistorySummary& summary = self.history().summary;
                     return summary.long_form.empty() ? summary.customer
                                                      : summary.long_form.front();
                   })
      .def_prop_ro("report",
                   [](const Learning& self) -> std::optional<Described> {
                     if (self.catalogue() == nullptr) return {};
                     return describe_catalogue(*self.catalogue(), self.report());
                   })
      .def(
          "learn",
          [](const Learning& self, nb::handle progress) {
            return watched(progress, [&](const Monitor& monitor) { return self.learn(monitor); });
          },
          "progress"_a.none())
      .def("backtest", backtest_on, "last_date"_a, "orders"_a, "max_orders"_a, "progress"_a.none());

  module.def(
      "write_project", [](const std::filesystem::path& file, const Settings& settings, bool force) {
        Pairs doubts;
        watch(nb::none(), [&](const Monitor& monitor) {
          for (const ColumnSummary& column :
               write_project(file, settings, force ? Overwrite::allow : Overwrite::refuse, monitor)
                   .columns) {
            if (column.is_in_doubt) doubts.emplace_back(column.name, column.remark);
          }
        });
        return doubts;
      });
  module.def("score", score_orders);
  module.def("evaluate", evaluate_on, "model"_a, "test"_a, "history"_a.none(), "seed"_a,
             "max_orders"_a, "progress"_a.none());
  bind_catalogues(module);
}

}  // namespace conet::python
