// What reads past orders: learning, scoring, evaluating, and catalogues.
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <deque>

#include "bindings.hpp"
#include "conet/catalogue.hpp"
#include "conet/evaluate.hpp"
#include "conet/history.hpp"
#include "conet/model.hpp"
#include "conet/score.hpp"

namespace conet::python {
namespace {

template <typename Number>
using Array = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig>;

/// Files and frames, and how to read them.
class Orders : public HistoryOptions {
 public:
  Orders() = default;
  Orders(const Orders&) = delete;
  Orders& operator=(const Orders&) = delete;

  void add_file(const Input& input) {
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

  History read(const CatalogueFiles& catalogue, nb::handle progress) {
    return watched(progress, [&](const Monitor& monitor) -> History {
      if (inputs_.empty()) return {Table(catalogue.schema())};
      if (!catalogue.empty()) declared = catalogue.declarations();
      return read_history(inputs_, *this, monitor);
    });
  }

  Observations observe(const Model& model, const SchemaPtr& schema) {
    remembered = model.history();
    Observations observations = read_observations(inputs_, schema, *this);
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

/// LearnOptions before there is a schema to look its names up in.
struct Search : LearnOptions {
  [[nodiscard]] LearnOptions for_history(const History& history) const {
    LearnOptions options = *this;
    options.order = history.table.schema->require_all(first);
    return options;
  }

  Names first;
  bool recommender = true;
};

Model learn(const History& history, const Search& search, nb::handle progress) {
  const LearnOptions options = search.for_history(history);
  return watched(progress, [&](const Monitor& monitor) {
    const Model model = search.recommender || options.kind != NetKind::co_net
                            ? Model::learn(history.table, options, monitor)
                            : Model(learn_net(history.table, options, monitor));
    return model.with_history(history.summary);
  });
}

Catalogue compile(const CatalogueFiles& files, std::variant<const History*, const Model*> base,
                  std::size_t memory_bytes, double time_limit, nb::handle progress) {
  const auto* const* model = std::get_if<const Model*>(&base);
  const SchemaPtr& schema =
      model != nullptr ? schema_of((*model)->any_net()) : std::get<0>(base)->table.schema;
  return watched(progress, [&](const Monitor& monitor) {
    return files.compile(schema, {.memory_bytes = memory_bytes, .time_limit = time_limit}, monitor);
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
    return to_json(report_score(net, data, {unusual, orders.threads}, monitor), net.schema());
  });
}

/// As JSON, in words, and as a plot.
auto three_forms(const Evaluation& evaluation) {
  return std::tuple(to_json(evaluation), describe(evaluation), plot_evaluation(evaluation));
}

auto evaluate_on(const Model& model, Orders& test, Orders* history, std::uint64_t seed,
                 std::size_t max_orders, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    EvaluationOptions options{.seed = seed, .threads = test.threads, .max_orders = max_orders};
    std::optional<Table> past;
    if (history != nullptr) {
      options.history = &past.emplace(history->observe(model, model.visible_schema()).table);
    }
    const Observations orders = test.observe(model, model.visible_schema());
    return three_forms(evaluate(model, orders, options, monitor));
  });
}

auto backtest_on(const History& history, const std::string& last_date, const Search& search,
                 std::size_t max_orders, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    return three_forms(backtest(history.table, last_date, search.for_history(history),
                                {search.seed, search.threads, max_orders}, monitor));
  });
}

void bind_catalogues(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<CatalogueFiles>(module, "CatalogueFiles")
      .def(nb::init<>())
      .def_prop_ro("is_empty", &CatalogueFiles::empty)
      .def("add", [](CatalogueFiles& self, const Input& file) { self.add(*file.open(), file.csv); })
      .def("set_options", [](CatalogueFiles& self,
                             const Input& file) { self.set_options(*file.open(), file.csv); })
      .def("keep_from",
           [](CatalogueFiles& self, const Model& model) {
             if (model.catalogue() != nullptr) self.keep_from(*model.catalogue());
           })
      .def("compile", compile, "base"_a, "memory_bytes"_a, "time_limit"_a, "progress"_a.none());
  nb::class_<Catalogue>(module, "Catalogue")
      .def_prop_ro("is_empty", &Catalogue::is_empty)
      .def(
          "report",
          [](const Catalogue& self, nb::handle progress) {
            return watched(progress, [&](const Monitor& monitor) {
              return describe_catalogue(self, report_on(self, nullptr, monitor));
            });
          },
          "progress"_a.none())
      .def("attach_to",
           [](const Catalogue& self, const Model& model) { return model.with_catalogue(self); });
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
      .def(nb::init<>())
      .def_rw("count", &Orders::count)
      .def_rw("count_as", &Orders::count_as)
      .def_rw("ignore", &Orders::ignore)
      .def_rw("keep", &Orders::keep)
      .def_rw("date", &Orders::date)
      .def_prop_rw(
          "date_order", [](const Orders& self) { return self.csv.date_order; },
          [](Orders& self, const std::string& text) { self.csv.date_order = text; })
      .def_prop_rw(
          "decimal", [](const Orders& self) { return self.csv.decimal; },
          [](Orders& self, const std::string& text) { self.csv.decimal = text; })
      .def_rw("blank_rows", &Orders::blank_rows)
      .def_rw("context", &Orders::context)
      .def_rw("customer", &Orders::customer)
      .def_rw("numeric", &Orders::numeric)
      .def_rw("multi", &Orders::multi)
      .def_rw("unknown", &Orders::unknown)
      .def_rw("long", &Orders::long_form)
      .def_rw("threads", &Orders::threads)
      .def_ro("notes", &Orders::notes)
      .def("add_file", &Orders::add_file)
      .def("add_frame", &Orders::add_frame)
      .def("add_column", &Orders::add_column)
      .def("read", &Orders::read, "catalogue"_a, "progress"_a.none());
}

}  // namespace

void bind_histories(nb::module_& module) {
  using namespace nb::literals;
  bind_orders(module);
  nb::enum_<Tables>(module, "Tables")
      .value("shares", Tables::shares)
      .value("rules", Tables::rules)
      .value("full", Tables::full);
  nb::enum_<Effort>(module, "Effort")
      .value("low", Effort::low)
      .value("normal", Effort::normal)
      .value("high", Effort::high);
  nb::class_<Search>(module, "Search")
      .def(nb::init<>())
      .def_rw("kind", &Search::kind)
      .def_rw("tables", &Search::tables)
      .def_rw("min_orders", &Search::min_orders)
      .def_rw("separable", &Search::separable)
      .def_rw("acyclic", &Search::acyclic)
      .def_rw("order", &Search::first)
      .def_rw("effort", &Search::effort)
      .def_rw("recommender", &Search::recommender)
      .def_rw("seed", &Search::seed)
      .def_rw("threads", &Search::threads);
  nb::class_<History>(module, "History")
      .def_ro("notes", &History::notes)
      .def_ro("roles", &History::roles)
      .def_ro("left_out", &History::left_out)
      // The column whose rows belong together.
      .def_prop_ro("unit",
                   [](const History& self) {
                     const Names& long_form = self.summary.long_form;
                     return long_form.empty() ? self.summary.customer : long_form.front();
                   })
      .def("learn", learn, "search"_a, "progress"_a.none())
      .def("backtest", backtest_on, "last_date"_a, "search"_a, "max_orders"_a, "progress"_a.none());

  module.def("score", score_orders);
  module.def("evaluate", evaluate_on, "model"_a, "test"_a, "history"_a.none(), "seed"_a,
             "max_orders"_a, "progress"_a.none());
  bind_catalogues(module);
}

}  // namespace conet::python
