// Finds a column by its name, and tells a typing error from another name.
#include "table/column_names.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"

namespace conet::reading {
namespace {

std::string without_punctuation(std::string_view name) {
  std::string key = spelling_key(name);
  std::erase_if(key, [](char byte) {
    return std::string_view(" _-./()[]:?,'\n").find(byte) != std::string_view::npos;
  });
  return key;
}

std::array<std::string, 3> forms_of(std::string_view name) {
  return {tidy(name), spelling_key(name), without_punctuation(name)};
}

}  // namespace

NameIndex::NameIndex(const std::vector<std::string>& names) {
  for (std::size_t position = 0; position < names.size(); ++position) {
    const std::array<std::string, 3> forms = forms_of(names[position]);
    for (std::size_t level = 0; level < forms.size() && !forms[level].empty(); ++level) {
      const auto [entry, is_new] = positions_[level].emplace(forms[level], position);
      if (!is_new) entry->second.reset();
    }
  }
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  const std::array<std::string, 3> forms = forms_of(name);
  for (std::size_t level = 0; level < forms.size(); ++level) {
    const auto found = positions_[level].find(forms[level]);
    if (found != positions_[level].end()) return found->second;
  }
  return std::nullopt;
}

std::vector<std::string> column_names_of(const Schema& schema, const HistorySummary& roles) {
  std::vector<std::string> names = schema.lists();
  for (const Attribute& attribute : schema.attributes()) names.push_back(attribute.name);
  names.insert(names.end(), roles.long_form.begin(), roles.long_form.end());
  names.insert(names.end(), {roles.count, roles.date});
  std::erase(names, "");
  return names;
}

bool is_typo_for(std::string_view name, std::string_view wanted) {
  // Most pairs end here, which matters with thousands of columns.
  if (name.size() > wanted.size() + 3 || wanted.size() > name.size() + 3) return false;
  const std::string left = without_punctuation(name);
  const std::string right = without_punctuation(wanted);
  const std::size_t length = std::max(left.size(), right.size());
  // Short names differ by a letter on purpose, and very long ones are slow to compare.
  if (length < 4 || length > 60 || words_of(left) == words_of(right)) return false;
  // Two edits are allowed in a long name, and for two swapped letters.
  const bool is_swap = std::ranges::is_permutation(left, right);
  return edit_distance(left, right) <= (length >= 9 || is_swap ? 2 : 1);
}

std::string option_text(std::string_view option, std::vector<std::string> columns) {
  // A name is found without its punctuation too.
  for (std::string& name : columns)
    std::erase_if(name, [](char byte) { return byte == ',' || byte == '\'' || byte == '\n'; });
  return "--" + std::string(option) + " '" + printable(join(columns, ",")) + "'";
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t listed = 5;
  std::vector<std::string> quoted;
  for (std::size_t index = 0; index < std::min(names.size(), listed); ++index) {
    quoted.push_back(quote(names[index]));
  }
  if (names.size() > listed) quoted.push_back(with_commas(names.size() - listed) + " more");
  return join_words(quoted, "and");
}

}  // namespace conet::reading
