// A catalogue's files are read whole here, and compiled by the command.
#include "cli/catalogue_arguments.hpp"

#include <fmt/core.h>

#include "conet/io.hpp"

namespace conet::cli {

void CatalogueArguments::declare(Command& command) {
  command.option("--options", "CSV", &options_table,
                 "A table of the options' labels, prices and sale dates; may be given again");
  command.option("--memory", "MIB", &memory_mebibytes,
                 fmt::format("Use a SAT solver if the catalogue's diagram needs more (default: {})",
                             memory_mebibytes));
  command.option(
      "--time-limit", "SECONDS", &time_limit,
      fmt::format(
          "Give up if the solver needs longer for the catalogue; 0 never does (default: {})",
          time_limit));
}

std::vector<std::string> CatalogueArguments::inputs() const {
  std::vector<std::string> all = paths;
  all.insert(all.end(), options_table.begin(), options_table.end());
  return all;
}

CatalogueFiles CatalogueArguments::read(const CsvOptions& csv) const {
  CatalogueFiles files;
  for (const std::string& path : paths) {
    FileSource source(path);
    files.add(source, csv);
  }
  for (const std::string& path : options_table) {
    FileSource source(path);
    files.add_options(source, csv);
  }
  return files;
}

CatalogueOptions CatalogueArguments::options() const {
  return {.memory_bytes = std::size_t{memory_mebibytes} << 20, .time_limit = time_limit};
}

}  // namespace conet::cli
