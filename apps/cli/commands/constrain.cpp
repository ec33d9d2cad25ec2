#include "base/fail.hpp"
#include "base/json.hpp"
#include "catalogue/catalogue_json.hpp"
#include "cli/catalogue_arguments.hpp"
#include "cli/shared_options.hpp"
#include "conet/model.hpp"

namespace conet::cli::constrain_command {
namespace {

struct Arguments {
  std::string model;
  CatalogueArguments catalogue;
  std::string output;
  std::string history;
  HistoryOptions reading;
  CsvArguments csv;
  bool remove = false;
};

CatalogueReport make_report(const Arguments& arguments, const Catalogue& catalogue,
                            Console& console) {
  if (arguments.history.empty()) return report_on(catalogue);
  HistoryOptions options = arguments.reading;
  options.csv = arguments.csv.options();
  FileSource source(arguments.history);
  const Table history = read_observations(source, catalogue.visible_schema(), options).table;
  return report_on(catalogue, &history, console.monitor());
}

void check_usage(const Arguments& arguments) {
  if (arguments.remove != arguments.catalogue.paths.empty())
    fail("name either a CATALOGUE or --remove");
  if (arguments.remove && arguments.output.empty()) fail("--remove needs -o MODEL");
  refuse_to_overwrite(arguments.output, arguments.catalogue.paths);
  refuse_to_overwrite(arguments.output, {arguments.history});
}

ExitStatus run(const Arguments& arguments, Console& console) {
  check_usage(arguments);
  const Model model = Model::load(arguments.model);
  if (arguments.remove) {
    model.with_catalogue({}).save(arguments.output);
    if (console.wants_json() && arguments.output != "-")
      console.print_json({{"removed", model.catalogue() != nullptr}});
    return ExitStatus::answer;
  }

  const Catalogue catalogue =
      arguments.catalogue.compile(schema_of(model.any_net()), console.monitor());
  const CatalogueReport report = make_report(arguments, catalogue, console);
  if (!catalogue.is_empty() && !arguments.output.empty()) {
    console.monitor().throw_if_stopped();
    model.with_catalogue(catalogue).save(arguments.output);
  }
  if (arguments.output == "-" && !catalogue.is_empty()) {
    console.note_lines(describe(report, catalogue));
  } else if (console.wants_json()) {
    console.print_json(report_json(report, catalogue));
  } else {
    console.print(describe(report, catalogue));
  }
  if (catalogue.is_empty()) {
    console.warn("the catalogue allows no product, so no model was written");
    return ExitStatus::no_completion;
  }
  if (arguments.output.empty()) console.note("no model was written; name one with -o");
  return ExitStatus::answer;
}

void declare(Command& command) {
  auto& arguments = command.state<Arguments>();
  command.argument("MODEL", &arguments.model,
                   "A model file; any catalogue that it has is replaced");
  command.argument("CATALOGUE", &arguments.catalogue.paths,
                   "Rules as text, a CSV table of allowed combinations, or XCSP 2.1");
  command.option("-o,--output", "MODEL", &arguments.output,
                 "The model file to write; without it, the catalogue is only checked");
  command.option("--history", "CSV", &arguments.history,
                 "Count the past orders that can still be built");
  command.option("--count", "COLUMN", &arguments.reading.count,
                 "The history's column of quantities");
  arguments.csv.declare(command);
  arguments.catalogue.declare(command);
  command.flag("--remove", arguments.remove, "Write the model without its catalogue");
  command.examples = {"conet constrain model.json catalogue.txt -o model.json --history orders.csv",
                      "conet constrain model.json rules.txt motors.csv"};
  command.action = [&](Console& console) { return run(arguments, console); };
}

const Registration registration{"constrain", "Attach a catalogue of what can be built", declare};

}  // namespace
}  // namespace conet::cli::constrain_command
