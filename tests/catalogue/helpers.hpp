#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <string>
#include <vector>

#include "conet/feasibility.hpp"
#include "support/fixtures.hpp"

namespace conet::test {

inline const CatalogueOptions solver_only{.memory_bytes = 0};

/// The files are named file1, file2, …
inline Catalogue catalogue_of(const SchemaPtr& base, const std::vector<std::string>& texts,
                              const CatalogueOptions& options = {}, const Monitor& monitor = {}) {
  std::deque<MemorySource> sources;
  std::vector<Source*> files;
  files.reserve(texts.size());
  for (const std::string& text : texts) {
    files.push_back(&sources.emplace_back(text, "file" + std::to_string(files.size() + 1)));
  }
  return Catalogue::compile(base, files, options, monitor);
}

/// 3 × 3 × 2 alternatives.
inline SchemaPtr bike_schema() {
  return make_schema({{"line", {"cargo", "city", "race"}},
                      {"frame", {"alloy", "carbon", "steel"}},
                      {"rack", {"(none)", "rear rack"}}});
}

}  // namespace conet::test
