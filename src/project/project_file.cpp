// Reads and writes conet.toml. toml++ parses it, and glob(3) expands its patterns.
#include <glob.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <memory>
#include <sstream>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "project/settings.hpp"
#include "project/toml.hpp"
#include "table/column_names.hpp"

namespace conet {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

const Texts input_keys{"history", "constraints", "options"};
/// In the order in which a new file has them. A column has one of these.
const Texts role_keys{"date",  "customer", "count", "context", "numeric",
                      "multi", "ignore",   "keep",  "columns"};

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  fail("a value must be a text in quotes, a number, true or false, or a list of texts");
}

Texts values_of(const Setting& setting, const toml::node& node) {
  Texts values;
  if (const toml::array* items = node.as_array()) {
    for (const toml::node& item : *items) values.push_back(text_of(item));
  } else if (setting.form == Setting::Form::names) {
    boost::split(values, text_of(node), [](char byte) { return byte == ','; });
  } else {
    values.push_back(text_of(node));
  }
  return values;
}

/// The files that the patterns match within `folder`, those of each pattern in order.
Texts expand(const Texts& patterns, const fs::path& folder) {
  std::string escaped;
  for (const char byte : folder.string()) escaped += byte == '/' ? "/" : std::string{'\\', byte};
  Texts paths;
  for (const std::string& pattern : patterns) {
    std::error_code absent;
    if (pattern.find_first_of("*?[") == std::string::npos || fs::exists(folder / pattern, absent)) {
      paths.push_back(pattern == "-" ? fs::path(pattern) : folder / pattern);
      continue;
    }
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
    if (glob((fs::path(escaped) / pattern).c_str(), GLOB_NOSORT, nullptr, &found) != 0)
      fail("no file matches {}", quote(pattern));
    const auto first = paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    std::sort(first, paths.end());
  }
  return paths;
}

Settings read_settings(const fs::path& file) {
  FileSource source(file);
  toml::table table;
  try {
    table = toml::parse(read_text(source));
  } catch (const toml::parse_error& error) {
    fail("{}, line {}: {}", source.name(), error.source().begin.line,
         printable(error.description()));
  }
  Settings settings;
  for (const auto& entry : table) {
    const auto place = [&] {
      return fmt::format("{}, line {}", source.name(), entry.first.source().begin.line);
    };
    at_place(place, [&] {
      const Setting& setting = require_setting(std::string(entry.first.str()));
      Texts values = values_of(setting, entry.second);
      Project::from({{setting.name, values}});
      if (!settings.emplace(setting.name, std::move(values)).second)
        fail("{} is given twice", quote(setting.name));
    });
  }
  return settings;
}

/// A role wins for the columns that it names, and the file's other columns keep theirs.
void override_settings(Settings& settings, const Settings& overrides) {
  Texts named;
  for (const auto& [name, values] : overrides) {
    if (std::ranges::count(role_keys, name) > 0)
      named.insert(named.end(), values.begin(), values.end());
  }
  const reading::NameIndex is_named(named);
  for (const std::string& key : role_keys) {
    if (!settings.contains(key)) continue;
    std::erase_if(settings[key],
                  [&](const std::string& name) { return is_named.find(name).has_value(); });
    if (settings[key].empty() && key != "columns") settings.erase(key);
  }
  for (const auto& [name, values] : overrides) {
    const Setting& setting = require_setting(name);
    Texts& own = settings[setting.name];
    const bool is_role = std::ranges::count(role_keys, name) > 0;
    // The column that loses its role was no option before, and does not become one.
    if (is_role && setting.form == Setting::Form::text)
      settings["ignore"].insert(settings["ignore"].end(), own.begin(), own.end());
    if (!is_role || setting.form == Setting::Form::text) own.clear();
    own.insert(own.end(), values.begin(), values.end());
  }
}

std::string toml_text(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string setting_line(const Setting& setting, Texts values) {
  if (setting.form != Setting::Form::flag && setting.form != Setting::Form::number)
    std::ranges::transform(values, values.begin(), toml_text);
  const bool is_list = setting.form == Setting::Form::texts || setting.form == Setting::Form::names;
  return setting.name + " = " + (is_list ? "[" + join(values, ", ") + "]" : values.at(0));
}

std::string comment_on(const ColumnSummary& column) {
  Texts parts;
  if (!column.remark.empty())
    parts.push_back((column.is_in_doubt ? "DOUBT: " : "") + column.remark);
  if (!column.values.empty()) parts.push_back("such as " + reading::some_of(column.values));
  return parts.empty() ? "" : "  # " + printable(join(parts, "; "));
}

/// The key with its columns. A role that no column has is there to be filled in.
std::string role_lines(const Setting& role, const std::vector<ColumnSummary>& columns,
                       const Texts& given) {
  const reading::NameIndex is_given(given);
  std::string lines = "\n# " + role.help + "\n";
  std::string entries;
  for (const ColumnSummary& column : columns) {
    const bool has_role =
        column.option.empty() && role.name == "columns"
            ? is_given.find(column.name) == std::nullopt
            : column.option == role.name || (role.name != "columns" && is_given.find(column.name));
    if (column.name.empty() || !has_role) continue;
    if (role.form == Setting::Form::text)
      return lines + setting_line(role, {column.name}) + comment_on(column) + "\n";
    entries += "  " + toml_text(column.name) + "," + comment_on(column) + "\n";
  }
  if (role.form == Setting::Form::text) return lines + "# " + setting_line(role, {""}) + "\n";
  if (entries.empty() && role.name != "columns")
    return lines + "# " + setting_line(role, {}) + "\n";
  return lines + role.name + " = [\n" + entries + "]\n";
}

}  // namespace

Project Project::load(const fs::path& file, const Settings& overrides) {
  Settings settings = read_settings(file);
  for (const std::string& key : input_keys) {
    if (overrides.contains(key)) continue;
    settings[key] = at_place([&] { return printable(file.string()); },
                             [&] { return expand(settings[key], file.parent_path()); });
  }
  if (settings.contains("output") && settings["output"][0] != "-")
    settings["output"][0] = file.parent_path() / settings["output"][0];
  override_settings(settings, overrides);
  Project project = from(settings);
  project.file = file;
  return project;
}

History write_project(const fs::path& file, Settings settings, Overwrite overwrite,
                      const Monitor& monitor) {
  settings.try_emplace("output", Texts{file.parent_path() / "model.json"});
  Project project = Project::from(settings);
  if (project.history.empty()) fail("name a history");
  for (Texts* paths : {&project.history, &project.constraints, &project.options})
    *paths = expand(*paths, {});
  const Texts inputs = project.inputs();
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (input == "-") fail("a project names files, so it cannot read standard input");
    if (fs::equivalent(input, file, absent))
      fail("{} is an input, and will not be overwritten", printable(input));
  }
  FileSink sink(file, overwrite);
  // It shows values of the history.
  sink.restrict_to(readers_of({inputs.begin(), inputs.end()}));
  HistoryOptions reading = history_options(project, read_catalogue_files(project));
  reading.settles_doubts = true;
  History history = read_history(
      std::vector<fs::path>(project.history.begin(), project.history.end()), reading, monitor);

  if (!history.summary.count_as.empty()) settings["count-as"] = {history.summary.count_as};
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  std::string text =
      "# `conet learn` repeats this run. The keys are its long options, and paths start from this "
      "folder.\n";
  for (const Setting& setting : all_settings()) {
    if (!settings.contains(setting.name) || std::ranges::count(role_keys, setting.name) > 0)
      continue;
    Texts values = settings[setting.name];
    const bool has_paths =
        setting.name == "output" || std::ranges::count(input_keys, setting.name) > 0;
    for (std::string& path : values) {
      if (has_paths && fs::path(path).is_relative())
        path = fs::absolute(path).lexically_normal().lexically_proximate(folder);
    }
    text += setting_line(setting, values) + "\n";
  }
  for (const auto& [key, example] : {std::pair("constraints", "rules.txt"),
                                     {"options", "options.csv"},
                                     {"rows", "status != cancelled"}}) {
    if (!settings.contains(key))
      text += "# " + setting_line(require_setting(key), {example}) + "\n";
  }
  // A context or a kept column is not listed again among the plain ones.
  settings["columns"] = project.reading.context;
  settings["columns"].insert(settings["columns"].end(), project.reading.keep.begin(),
                             project.reading.keep.end());
  for (const std::string& key : role_keys)
    text += role_lines(require_setting(key), history.columns, settings[key]);
  sink.write(text);
  monitor.throw_if_stopped();
  sink.commit();
  return history;
}

}  // namespace conet
