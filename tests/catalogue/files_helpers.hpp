#pragma once

#include <string>
#include <vector>

#include "catalogue/helpers.hpp"
#include "conet/catalogue.hpp"

namespace conet::test {

/// The files are named file1, file2, …, and the options table options.csv.
inline CatalogueFiles files_of(const std::vector<std::string>& texts,
                               const std::string& options = "") {
  CatalogueFiles files;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    MemorySource source(texts[index], "file" + std::to_string(index + 1));
    files.add(source);
  }
  MemorySource source(options, "options.csv");
  if (!options.empty()) files.set_options(source);
  return files;
}

/// The catalogue of a product that has no history.
inline Catalogue catalogue_alone(const std::vector<std::string>& texts,
                                 const std::string& options = "",
                                 const CatalogueOptions& how = {}) {
  const CatalogueFiles files = files_of(texts, options);
  return files.compile(files.schema(), how);
}

/// Every combination of the schema's values.
inline std::vector<Row> every_row(const Schema& schema) {
  std::vector<Row> rows(1);
  for (const AttributeId attribute : schema.ids()) {
    std::vector<Row> longer;
    for (const Row& row : rows) {
      for (const ValueId value : schema.value_ids(attribute))
        longer.emplace_back(row).push_back(value);
    }
    rows = std::move(longer);
  }
  return rows;
}

inline std::string count(const std::string& text) {
  return report_on(catalogue_alone({text})).products.value_or("");
}

inline void expect_refusal(const std::string& text, const std::string& message) {
  EXPECT_THAT([&] { catalogue_alone({text}); }, fails_with(message)) << text;
}

}  // namespace conet::test
