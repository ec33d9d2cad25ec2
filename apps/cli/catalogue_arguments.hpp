// What learn and constrain share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "conet/catalogue.hpp"

namespace conet::cli {

struct CatalogueArguments {
  /// --memory. Each command names the files in its own way.
  void declare(Command& command);
  [[nodiscard]] Catalogue compile(const SchemaPtr& schema, const Monitor& monitor) const;

  std::vector<std::string> paths;
  unsigned memory_mebibytes = CatalogueOptions().memory_bytes >> 20;
};

}  // namespace conet::cli
