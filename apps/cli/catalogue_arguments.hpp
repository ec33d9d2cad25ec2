// What learn and constrain share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "conet/catalogue.hpp"

namespace conet::cli {

struct CatalogueArguments {
  /// --options, --memory and --time-limit. Each command names the other files in its own way.
  void declare(Command& command);
  /// All the files that were named.
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] CatalogueFiles read(const CsvOptions& csv) const;
  [[nodiscard]] CatalogueOptions options() const;

  std::vector<std::string> paths;
  std::vector<std::string> options_table;
  unsigned memory_mebibytes = CatalogueOptions().memory_bytes >> 20;
  double time_limit = CatalogueOptions().time_limit;
};

}  // namespace conet::cli
