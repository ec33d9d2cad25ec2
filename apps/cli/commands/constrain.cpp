// conet constrain: attaches, checks or removes a catalogue.
#include "cli/catalogue_arguments.hpp"
#include "cli/fail.hpp"
#include "cli/json.hpp"
#include "cli/shared_options.hpp"
#include "conet/model.hpp"

namespace conet::cli::constrain_command {
namespace {

struct Arguments {
  std::string model;
  CatalogueArguments catalogue;
  std::string output;
  std::string history;
  HistoryArguments reading;
  bool remove = false;
  bool remove_options = false;
};

void check_usage(const Arguments& arguments) {
  const CatalogueArguments& named = arguments.catalogue;
  const bool removes = arguments.remove || arguments.remove_options;
  if (arguments.remove && !named.paths.empty()) fail("name either a CATALOGUE or --remove");
  if (arguments.remove_options && !named.options_table.empty())
    fail("name either --options or --remove-options");
  if (!removes && named.inputs().empty()) fail("name a CATALOGUE, --options or --remove");
  if (removes && arguments.output.empty()) fail("removing needs -o MODEL");
  refuse_to_overwrite(arguments.output, named.inputs());
  refuse_to_overwrite(arguments.output, {arguments.history});
}

/// The files that were named, and those of the model's that they neither replace nor remove.
CatalogueFiles gather_files(const Arguments& arguments, const Model& model, const CsvOptions& csv) {
  using Parts = CatalogueFiles::Parts;
  CatalogueFiles files = arguments.catalogue.read(csv);
  if (const Catalogue* old = model.catalogue()) {
    if (!arguments.remove) files.keep_from(*old, Parts::rules);
    if (!arguments.remove_options) files.keep_from(*old, Parts::options);
  }
  return files;
}

void save(const Arguments& arguments, const Model& model) {
  std::vector<std::string> inputs = arguments.catalogue.inputs();
  inputs.push_back(arguments.model);
  model.save(arguments.output, readers_of({inputs.begin(), inputs.end()}));
}

/// Why no model may be written, or nothing.
std::string_view objection(const CatalogueReport& report) {
  if (report.products == "0") return "the catalogue allows no product";
  return report.failed_expectations.empty() ? "" : "the catalogue fails an expectation";
}

ExitStatus run(const Arguments& arguments, Console& console) {
  check_usage(arguments);
  const Model model = Model::load(arguments.model);
  HistoryOptions reading = arguments.reading.options(console);
  reading.remembered = model.history();
  if (reading.rows.empty()) reading.rows = model.history().rows;
  reading.csv.is_shared =
      arguments.catalogue.inputs().size() + (arguments.history.empty() ? 0 : 1) > 1;
  const CatalogueFiles files = gather_files(arguments, model, reading.csv);
  if (files.empty()) {
    save(arguments, model.with_catalogue({}));
    if (console.wants_json() && arguments.output != "-")
      console.print_json({{"removed", model.catalogue() != nullptr}});
    return ExitStatus::answer;
  }

  const SchemaPtr& base = schema_of(model.any_net());
  const Catalogue catalogue = files.compile(base, arguments.catalogue.options(), console.monitor());
  const Monitor monitor = console.monitor().within(arguments.catalogue.time_limit);
  CatalogueReport report;
  std::optional<Table> orders;
  if (arguments.history.empty()) {
    report = report_on(catalogue, nullptr, monitor);
  } else {
    reading.declared = files.declarations();
    FileSource source(arguments.history);
    Observations history = read_observations(source, catalogue.visible_schema(), reading);
    for (const std::string& note : history.notes) console.note(note);
    report = report_on(catalogue, history, monitor);
    orders = std::move(history.table);
  }
  const std::string_view refusal = objection(report);
  if (refusal.empty() && !arguments.output.empty()) {
    const Model constrained = model.with_catalogue(catalogue, orders ? &*orders : nullptr);
    for (const std::string& note : constrained.notes()) console.note(note);
    console.monitor().throw_if_stopped();
    save(arguments, constrained);
  }
  if (arguments.output == "-" && refusal.empty()) {
    console.note_lines(describe(report, catalogue));
  } else if (console.wants_json()) {
    console.print_json_text(to_json(report, catalogue));
  } else {
    console.print(describe(report, catalogue));
  }
  if (!refusal.empty()) {
    console.warn(std::string(refusal) + ", so no model was written");
    return ExitStatus::no_completion;
  }
  if (arguments.output.empty()) console.note("no model was written; name one with -o");
  return ExitStatus::answer;
}

void declare(Command& command) {
  auto& arguments = command.state<Arguments>();
  command.argument("MODEL", &arguments.model, "A model file");
  command.argument("CATALOGUE", &arguments.catalogue.paths,
                   "Rules, a table of allowed combinations, UVL, DIMACS, FeatureIDE XML or XCSP "
                   "2.1; they replace the model's");
  command.option("-o,--output", "MODEL", &arguments.output,
                 "The model file to write; without it, the catalogue is only checked");
  arguments.catalogue.declare(command);
  command.flag("--remove", arguments.remove, "Write the model without its catalogue's rules");
  command.flag("--remove-options", arguments.remove_options,
               "Write the model without its options table");
  command.option("--history", "CSV", &arguments.history,
                 "Count the past orders that can still be built, and fit the shares to them");
  arguments.reading.declare(command);
  command.examples = {"conet constrain model.json catalogue.txt -o model.json --history orders.csv",
                      "conet constrain model.json rules.txt motors.csv",
                      "conet constrain model.json --options prices.csv -o model.json"};
  command.action = [&](Console& console) { return run(arguments, console); };
}

const Registration registration{"constrain", "Attach a catalogue of what can be built", declare};

}  // namespace
}  // namespace conet::cli::constrain_command
