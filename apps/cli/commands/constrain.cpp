#include <deque>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "catalogue/catalogue_json.hpp"
#include "cli/shared_options.hpp"
#include "conet/model.hpp"

namespace conet::cli::constrain_command {
namespace {

struct Arguments {
  std::string model;
  std::vector<std::string> catalogues;
  std::string output;
  std::string history;
  HistoryOptions reading;
  CsvArguments csv;
  unsigned memory_mebibytes = CatalogueOptions().memory_bytes >> 20;
  bool remove = false;
};

Catalogue compile(const Arguments& arguments, const Model& model, Console& console) {
  std::deque<FileSource> files;
  std::vector<Source*> sources;
  sources.reserve(arguments.catalogues.size());
  for (const std::string& path : arguments.catalogues) {
    sources.push_back(&files.emplace_back(path));
  }
  const CatalogueOptions options{.memory_bytes = std::size_t{arguments.memory_mebibytes} << 20};
  return Catalogue::compile(schema_of(model.any_net()), sources, options, console.monitor());
}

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
  if (arguments.remove != arguments.catalogues.empty()) fail("name either a CATALOGUE or --remove");
  if (arguments.remove && arguments.output.empty()) fail("--remove needs -o MODEL");
  refuse_to_overwrite(arguments.output, arguments.catalogues);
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

  const Catalogue catalogue = compile(arguments, model, console);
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
  command.argument("CATALOGUE", &arguments.catalogues,
                   "Rules as text, a CSV table of allowed combinations, or XCSP 2.1");
  command.option("-o,--output", "MODEL", &arguments.output,
                 "The model file to write; without it, the catalogue is only checked");
  command.option("--history", "CSV", &arguments.history,
                 "Count the past orders that can still be built");
  command.option("--count", "COLUMN", &arguments.reading.count,
                 "The history's column of quantities");
  arguments.csv.declare(command);
  command.option("--memory", "MIB", &arguments.memory_mebibytes,
                 fmt::format("Use a SAT solver if the decision diagram needs more (default: {})",
                             arguments.memory_mebibytes));
  command.flag("--remove", arguments.remove, "Write the model without its catalogue");
  command.examples = {"conet constrain model.json catalogue.txt -o model.json --history orders.csv",
                      "conet constrain model.json rules.txt motors.csv"};
  command.action = [&](Console& console) { return run(arguments, console); };
}

const Registration registration{"constrain", "Attach a catalogue of what can be built", declare};

}  // namespace
}  // namespace conet::cli::constrain_command
