// The files that say what can be built and what it costs. docs/catalogues.md describes the formats,
// and docs/prices.md the options table.
//
//   CatalogueFiles files;
//   files.add(rules);
//   files.set_options(prices);
//   const Catalogue catalogue = files.compile(history.table.schema);
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conet/catalogue.hpp"
#include "conet/history.hpp"

namespace conet {

class CatalogueFiles {
 public:
  struct File {
    std::string name;
    std::string bytes;
    /// Its `on_note` is not used: notes are in the catalogue's report.
    CsvOptions csv;
  };

  /// Rules, a table, XCSP, UVL, DIMACS or FeatureIDE XML. A product must satisfy all the files.
  void add(Source& source, const CsvOptions& csv = {});
  void set_options(Source& source, const CsvOptions& csv = {});

  enum class Parts { all, rules, options };
  /// A catalogue remembers its files. This takes over those of `parts` that have not been given
  /// anew. Throws an Error if rules are wanted from a model that was written without their files.
  void keep_from(const Catalogue& catalogue, Parts parts = Parts::all);

  [[nodiscard]] bool empty() const { return files_.empty() && !options_; }

  /// The names and values that the files have, for reading a history. Mistakes wait for compile().
  [[nodiscard]] Declarations declarations() const;
  /// All the files' attributes, for a product that has no history.
  [[nodiscard]] SchemaPtr schema() const;
  /// Attributes that `base` lacks are hidden.
  [[nodiscard]] Catalogue compile(const SchemaPtr& base, const CatalogueOptions& options = {},
                                  const Monitor& monitor = {}) const;

 private:
  std::vector<File> files_;
  std::optional<File> options_;
};

/// An order with unrecorded cells counts as buildable if some values for them make it so.
CatalogueReport report_on(const Catalogue& catalogue, const Observations& history,
                          const Monitor& monitor = {});

}  // namespace conet
