// Each option's help is written once, so that every command words it alike.
#include "cli/shared_options.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>

#include "cli/fail.hpp"
#include "conet/text.hpp"

namespace conet::cli {
namespace {

/// No word of a command line can hold this, and an option's value may be empty.
constexpr std::string_view not_given("\0", 1);

std::size_t characters_in(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

void add_output_option(Command& command, std::string& output) {
  command.option("-o,--output", "FILE", &output, "Write here (default: standard output)");
}

void add_threads_option(Command& command, unsigned& threads) {
  command.option("--threads", "N", &threads, "Use at most N threads (default: every core)");
}

void SettingArguments::declare(Command& command, std::initializer_list<Setting::Group> groups) {
  for (const auto& [name, placeholder, help, group, form] : all_settings()) {
    if (std::ranges::count(groups, group) == 0) continue;
    const std::string names = (name == "output" ? "-o,--" : "--") + name;
    if (name == "history") {
      command.argument(placeholder, &lists_[name], help);
    } else if (form == Setting::Form::flag) {
      command.flag(names, flags_[name], help);
    } else if (form == Setting::Form::texts || form == Setting::Form::names) {
      command.option(names, placeholder, &lists_[name], help).splits_at_commas =
          form == Setting::Form::names;
    } else {
      Parameter& option = command.option(names, placeholder, &(texts_[name] = not_given), help);
      if (placeholder.find('|') != std::string::npos)
        boost::split(option.choices, placeholder, [](char byte) { return byte == '|'; });
    }
  }
}

void SettingArguments::declare_all(Command& command) {
  using enum Setting::Group;
  declare(command, {table, orders, columns, search, run});
}

Settings SettingArguments::given() const {
  Settings settings = lists_;
  std::erase_if(settings, [](const auto& entry) { return entry.second.empty(); });
  for (const auto& [name, text] : texts_) {
    if (text != not_given) settings[name] = {text};
  }
  for (const auto& [name, is_set] : flags_) {
    if (is_set) settings[name] = {"true"};
  }
  return settings;
}

Project SettingArguments::project(Console& console) const {
  Project project = Project::from(given());
  project.reading.csv.on_note = [&console](const std::string& note) { console.note(note); };
  return project;
}

void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code absent;
    const std::string path = input == "-" ? "/dev/stdin" : input;
    if (output != "-" && std::filesystem::is_regular_file(output, absent) &&
        std::filesystem::equivalent(path, output, absent)) {
      fail("{} is an input, and will not be overwritten; name another output", printable(output));
    }
  }
}

NamedChoice split_choice(std::string_view word, const Schema& schema) {
  const std::size_t first_sign = word.find('=');
  if (first_sign == std::string_view::npos) fail("{} is not of the form NAME=VALUE", quote(word));
  const auto is_name = [&](std::string_view name) {
    return schema.find(name) || !schema.items_of(name).empty();
  };
  std::size_t sign = first_sign;
  while (sign != std::string_view::npos && !is_name(word.substr(0, sign))) {
    sign = word.find('=', sign + 1);
  }
  if (sign == std::string_view::npos) sign = first_sign;
  return {std::string(word.substr(0, sign)), std::string(word.substr(sign + 1))};
}

std::vector<Choice> parse_choices(const std::vector<std::string>& words, const Schema& schema) {
  std::vector<Choice> choices;
  Row row = schema.open_row();
  for (const std::string& word : words) {
    const auto [name, text] = split_choice(word, schema);
    const AttributeId attribute = schema.require(name);
    const Choice choice{attribute, schema.require(attribute, text)};
    ValueId& earlier = row[choice.attribute];
    if (earlier != open_value && earlier != choice.value) {
      fail("{} is given two values", quote(schema.name(choice.attribute)));
    }
    if (earlier == open_value) choices.push_back(choice);
    earlier = choice.value;
  }
  return choices;
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], characters_in(row[column]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line.append(row[column]).append(widths[column] - characters_in(row[column]) + 2, ' ');
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

}  // namespace conet::cli
