// The roles that a model remembers, and the columns that a project knows.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/history/rows.hpp"

namespace conet::reading {

std::vector<std::string> columns_with_roles(const HistoryOptions& options) {
  std::vector<std::string> names{options.count, options.date, options.customer};
  for (const auto* more : {&options.keep, &options.context, &options.numeric, &options.multi,
                           &options.ignore, &options.long_form}) {
    names.insert(names.end(), more->begin(), more->end());
  }
  std::erase(names, "");
  return names;
}

bool has_columns(const std::vector<std::string>& header, const std::vector<std::string>& names) {
  const NameIndex index(header);
  return std::ranges::all_of(names, [&](const std::string& name) {
    const std::size_t plus = name.find('+');
    return index.find(name) ||
           (index.find(name.substr(0, plus)) && index.find(name.substr(plus + 1)));
  });
}

std::vector<std::string> recall_roles(HistoryOptions& options,
                                      const std::vector<std::string>& header) {
  const HistorySummary& learnt = options.remembered;
  const NameIndex columns(header);
  const std::vector<std::string> given = columns_with_roles(options);
  std::vector<bool> is_given(header.size());
  for (const std::string& name : given) {
    if (const std::optional<std::size_t> column = columns.find(name)) is_given[*column] = true;
  }
  std::vector<std::string> recalled;
  const auto holds = [&](std::string_view option, const std::string& name) {
    const std::optional<std::size_t> column = columns.find(name);
    if (column && !is_given[*column]) recalled.push_back(option_text(option, {name}));
    return column && !is_given[*column];
  };
  if (options.count.empty() && holds("count", learnt.count)) options.count = learnt.count;
  if (options.count_as.empty() && NameIndex({options.count}).find(learnt.count))
    options.count_as = learnt.count_as;
  if (options.date.empty() && holds("date", learnt.date)) options.date = learnt.date;
  if (options.customer.empty() && holds("customer", learnt.customer))
    options.customer = learnt.customer;
  const auto add = [&](std::string_view option, const auto& names, auto& target) {
    for (const std::string& name : names) {
      if (holds(option, name)) target.push_back(name);
    }
  };
  add("context", learnt.context, options.context);
  add("numeric", learnt.numeric, options.numeric);
  add("multi", learnt.multi, options.multi);
  add("keep", learnt.keep, options.keep);
  add("ignore", learnt.ignore, options.ignore);
  return recalled;
}

void refuse_unknown_columns(const RawTable& table, const HistoryOptions& options) {
  if (options.columns.empty()) return;
  const NameIndex index(table.header());
  std::vector<std::string> unknown = table.header();
  std::vector<std::string> known = columns_with_roles(options);
  known.insert(known.end(), options.columns.begin(), options.columns.end());
  for (const auto& [feature, parent] : options.declared.features) known.push_back(feature);
  for (const std::string& name : known) {
    if (const std::optional<std::size_t> column = index.find(name)) unknown[*column].clear();
  }
  std::erase(unknown, "");
  if (unknown.empty()) return;
  fail(
      "the project does not know {}: {}; list each under 'columns' to learn from it, or under "
      "'ignore'",
      count_of(unknown.size(), "column"), some_of(unknown));
}

void rename_values(RawTable& table, std::span<const Renaming> renamed) {
  const NameIndex index(table.header());
  for (const auto& [attribute, was, name] : renamed) {
    if (const std::optional<std::size_t> column = index.find(attribute))
      table.columns[*column].new_names.emplace(spelling_key(was), name);
  }
  for (RawColumn& column : table.columns) {
    if (column.new_names.empty()) continue;
    for (const Code code : column.used_codes()) {
      std::string name = column.name_now(column.texts[code]);
      if (name == column.texts[code]) continue;
      table.notes.push_back(fmt::format("column {}: read {} by its new name {}", quote(column.name),
                                        quote(column.texts[code]), quote(name)));
      column.texts[code] = std::move(name);
    }
  }
}

}  // namespace conet::reading
