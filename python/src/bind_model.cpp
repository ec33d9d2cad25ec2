// A model, its answers for one product, and CSV streamed through it.
#include "bindings.hpp"
#include "conet/batch.hpp"
#include "conet/configuration.hpp"

namespace conet::python {
namespace {

Model read_model(const Input& input) {
  return watched(nb::none(),
                 [&](const Monitor& /*monitor*/) { return Model::read(*input.open()); });
}

std::string ask(Configuration& configuration, std::string_view query, std::string_view question,
                double time_limit) {
  configuration.set_time_limit(time_limit);
  return configuration.ask(query == "complete" ? Query::complete : Query::recommend, question).json;
}

/// Encodes or decodes one product.
Pairs run_one_row(const Model& model, Task task, const Pairs& cells) {
  Table table(batch_schema(model, task), 1);
  Configuration reader(model.with_catalogue({}));
  reader.set_question({.choices = cells});
  for (const auto [attribute, value] : reader.choices()) {
    // A code must decode to the very order, so no value may stand for another number.
    table.columns[attribute][0] =
        table.schema->require(attribute, reader.schema().text(attribute, value));
  }
  const BatchOptions options{.task = task, .threads = 1};
  if (!run_batch(model, table, options).empty())
    throw Error(explain_failure(model, table.row(0), options));
  return pairs_of(table.row(0), *table.schema);
}

/// The lines of the rows that failed, and the reasons for the first of them.
using FailedLines = std::pair<std::vector<std::uint64_t>, Names>;

FailedLines stream(const Model& model, const BatchOptions& batch, const Input& input,
                   const std::filesystem::path& output, const Audience& audience,
                   const Pairs& defaults, const Names& ignore, bool as_history, bool verbatim,
                   bool all_or_nothing, std::size_t max_reasons, nb::handle progress) {
  FailedLines failed;
  StreamOptions options{.batch = batch,
                        .csv = input.csv,
                        .formulas = verbatim ? Formulas::verbatim : Formulas::guard,
                        .defaults = defaults,
                        .ignore = ignore,
                        .as_history = as_history};
  options.on_failure = [&](const RowFailure& failure) {
    failed.first.push_back(failure.line);
    if (failed.second.size() < max_reasons) failed.second.push_back(failure.message);
  };
  watch(progress, [&](const Monitor& monitor) {
    const auto source = input.open();
    FileSink sink(output);
    sink.restrict_to(readers_from(audience));
    stream_csv(model, *source, sink, options, monitor);
    if (failed.first.empty() || !all_or_nothing) sink.commit();
  });
  return failed;
}

std::string show_model(const Model& model, std::string_view name, bool swaps, const Names& only,
                       bool all) {
  const ShowFormat format = parse_show_format(name);
  if (swaps) return show_swaps(model, format);
  if (format != ShowFormat::text) return show(model, format);
  return show_text(model.any_net(), {schema_of(model.any_net())->require_all(only), all});
}

}  // namespace

void bind_model(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<Task>(module, "Task")
      .value("complete", Task::complete)
      .value("recommend", Task::recommend)
      .value("encode", Task::encode)
      .value("decode", Task::decode);
  nb::class_<BatchOptions>(module, "BatchOptions")
      .def("__init__",
           [](BatchOptions* self, Task task, std::string_view method, unsigned threads,
              const std::string& where, const std::string& on, bool cheapest, double time_limit) {
             new (self)
                 BatchOptions{task, parse_method(method), threads, where, on, cheapest, time_limit};
           })
      .def_rw("quote", &BatchOptions::quote)
      .def_ro("task", &BatchOptions::task);
  nb::class_<Attribute>(module, "Attribute")
      .def_ro("name", &Attribute::name)
      .def_ro("values", &Attribute::values)
      .def_ro("list_name", &Attribute::list)
      .def_ro("type", &Attribute::type);

  nb::class_<Model>(module, "Model")
      .def_static("read", read_model)
      .def("to_json", &Model::to_json, Released())
      .def(
          "save",
          [](const Model& self, const std::filesystem::path& path, const Audience& audience) {
            self.save(path, readers_from(audience));
          },
          Released())
      .def(
          "summary", [](const Model& self) { return self.summary(); }, Released())
      .def("attributes", [](const Model& self) { return self.schema().attributes(); })
      .def_prop_ro("visible", [](const Model& self) { return self.visible_schema()->size(); })
      .def_prop_ro("kind", [](const Model& self) { return kind_of(self.any_net()); })
      .def_prop_ro("has_recommender",
                   [](const Model& self) { return self.recommender() != nullptr; })
      .def_prop_ro("has_catalogue", [](const Model& self) { return self.catalogue() != nullptr; })
      .def_prop_ro("long_form", [](const Model& self) { return self.history().long_form; })
      .def("notes", &Model::notes)
      .def("without_catalogue", [](const Model& self) { return self.with_catalogue({}); })
      .def("name",
           [](const Model& self, std::string_view spelling) {
             const std::optional<AttributeId> found = self.schema().find(spelling);
             return found ? self.schema().name(*found) : "";
           })
      .def("show", show_model, Released())
      .def("run_one_row", run_one_row, Released())
      .def("stream", stream, "options"_a, "source"_a, "output"_a, "readers"_a, "defaults"_a,
           "ignore"_a, "as_history"_a, "verbatim"_a, "all_or_nothing"_a, "max_reasons"_a,
           "progress"_a.none());

  nb::class_<Configuration>(module, "Configuration")
      .def(nb::init<const Model&>())
      .def("ask", ask, Released());
}

}  // namespace conet::python
