// Finds the separator of a column of lists, and splits its cells.
#include "table/cells/lists.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "conet/schema.hpp"

namespace conet::reading {

char list_separator(std::span<const std::string> cells) {
  const auto cells_with = [&](char separator) {
    return std::ranges::count_if(
        cells, [&](const std::string& cell) { return cell.find(separator) != std::string::npos; });
  };
  const auto most = cells_with(std::ranges::max(list_separators, {}, cells_with));
  for (const char separator : list_separators) {
    if (3 * cells_with(separator) >= most) return separator;
  }
  return ';';
}

std::vector<std::string> split_list(std::string_view cell, char separator,
                                    const std::function<bool(const std::string&)>& is_item) {
  const bool is_array = cell == "[]" || (cell.starts_with("['") && cell.ends_with("']")) ||
                        (cell.starts_with("[\"") && cell.ends_with("\"]"));
  if (is_array) cell = cell.substr(1, cell.size() - 2);
  std::vector<std::string> items;
  while (!cell.empty()) {
    std::size_t end = cell.find(separator);
    while (end > 0 && end < cell.size() && cell.substr(end - 1, 2) == "\\;")
      end = cell.find(separator, end + 1);
    std::string item = tidy(cell.substr(0, end));
    cell.remove_prefix(std::min(end, cell.size() - 1) + 1);
    if (is_array && item.size() >= 2) item = tidy(item.substr(1, item.size() - 2));
    const std::size_t other = is_item ? item.find_first_of(list_separators) : std::string::npos;
    std::vector<std::string> parts;
    if (other != std::string::npos) parts = split_list(item, item[other]);
    boost::replace_all(item, "\\;", ";");
    if (parts.empty() || is_item(item) || !std::ranges::all_of(parts, is_item)) parts = {item};
    std::ranges::copy_if(parts, std::back_inserter(items), [](const std::string& part) {
      return !part.empty() && part != none_text;
    });
  }
  return items;
}

std::string join_list(std::vector<std::string> items) {
  for (std::string& item : items) boost::replace_all(item, ";", "\\;");
  return join(items, "; ");
}

}  // namespace conet::reading
