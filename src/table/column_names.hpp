// Matching the names of columns as people write them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "conet/history.hpp"
#include "conet/schema.hpp"

namespace conet::reading {

/// The `name` of each attribute, column or field.
template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

/// An exact spelling wins. Otherwise letter case does not matter, and then neither do spaces and
/// punctuation, where that leaves one candidate.
class NameIndex {
 public:
  explicit NameIndex(const std::vector<std::string>& names);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

 private:
  /// From the strictest form to the loosest. A form that two names share has no position.
  std::array<std::unordered_map<std::string, std::optional<std::size_t>>, 3> positions_;
};

/// What the columns of a table for this model may be called.
std::vector<std::string> column_names_of(const Schema& schema, const HistorySummary& roles);

/// "color" for "colour", but not "v12" for "v13".
bool is_typo_for(std::string_view name, std::string_view wanted);

/// "--ignore 'a,b'", which a shell takes as it stands.
std::string option_text(std::string_view option, std::vector<std::string> columns);

/// "'a', 'b', 'c' and 4 more"
std::string some_of(const std::vector<std::string>& names);

}  // namespace conet::reading
