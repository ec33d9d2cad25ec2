#include "cli/catalogue_arguments.hpp"

#include <fmt/core.h>

#include <deque>

#include "conet/io.hpp"

namespace conet::cli {

void CatalogueArguments::declare(Command& command) {
  command.option("--memory", "MIB", &memory_mebibytes,
                 fmt::format("Use a SAT solver if the catalogue's diagram needs more (default: {})",
                             memory_mebibytes));
}

Catalogue CatalogueArguments::compile(const SchemaPtr& schema, const Monitor& monitor) const {
  std::deque<FileSource> files;
  std::vector<Source*> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) sources.push_back(&files.emplace_back(path));
  return Catalogue::compile(schema, sources, {.memory_bytes = std::size_t{memory_mebibytes} << 20},
                            monitor);
}

}  // namespace conet::cli
