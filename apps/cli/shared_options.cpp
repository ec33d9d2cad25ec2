// Each option's help is written once, so that every command words it alike.
#include "cli/shared_options.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/fail.hpp"
#include "conet/text.hpp"

namespace conet::cli {
namespace {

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

void CsvArguments::declare(Command& command) {
  command.option("--encoding", "NAME", &encoding_,
                 "The encoding of text files (default: detected)");
  command.option("--delimiter", "CHAR", &delimiter_,
                 "The table's separator, or 'tab' (default: detected)");
  command.option("--header-line", "N", &header_line_,
                 "The line of the column names (default: detected)");
  command.option("--sheet", "NAME", &sheet_,
                 "The sheet of a workbook (default: the one with a table)");
}

CsvOptions CsvArguments::options(Console& console) const {
  const std::string delimiter = delimiter_ == "tab" || delimiter_ == "\\t" ? "\t" : delimiter_;
  if (delimiter.size() > 1 || delimiter.find_first_of("\"\r\n") == 0) {
    fail("--delimiter takes one character, or 'tab'");
  }
  return {.encoding = encoding_,
          .delimiter = delimiter.empty() ? '\0' : delimiter.front(),
          .on_note = [&console](const std::string& note) { console.note(note); },
          .header_line = header_line_,
          .sheet = sheet_};
}

void HistoryArguments::declare(Command& command) {
  command.option("--count", "COLUMN", &options_.count, "The column of quantities");
  command.option("--date", "COLUMN", &options_.date, "When each order was placed");
  command
      .option("--date-order", "", &options_.csv.date_order,
              "Whether 01/02/2024 has the day or the month first (default: detected)")
      .one_of({"dmy", "mdy"});
  command.option("--unknown", "TEXT", &options_.unknown,
                 "Cells with this text, which may be empty, were not recorded; may be repeated");
  command
      .option("--long", "ORDER,NAME,VALUE", &options_.long_form,
              "A row for each order and attribute; without VALUE, for each selected feature")
      .comma_separated();
  command
      .option("--blank-rows", "", &options_.blank_rows,
              "Whether rows of empty cells are orders (default: detected)")
      .one_of({"orders", "skip"});
  csv_.declare(command);
}

void HistoryArguments::declare_for_learning(Command& command) {
  const auto columns = [&](const char* name, std::vector<std::string>& target, const char* help) {
    command.option(name, "A,B,...", &target, help).comma_separated();
  };
  columns("--context", options_.context, "Columns that are known and not chosen, as a market is");
  command.option("--customer", "COLUMN", &options_.customer, "Who ordered; none of it is stored");
  columns("--numeric", options_.numeric, "Columns of measurements");
  columns("--multi", options_.multi, "Columns of lists, such as 'tow bar; roof rack'");
  columns("--ignore", options_.ignore, "Columns to leave out");
  columns("--keep", options_.keep, "Columns to learn as plain options, whatever they look like");
  command
      .option("--count-as", "", &options_.count_as,
              "Whether --count counts separate orders, or units of one order (default: detected)")
      .one_of({"orders", "units"});
  command
      .option("--decimal", "", &options_.csv.decimal,
              "The decimal mark of numbers such as 1.200 (default: detected)")
      .one_of({"point", "comma"});
  declare(command);
}

HistoryOptions HistoryArguments::options(Console& console) const {
  HistoryOptions result = options_;
  result.csv = csv_.options(console);
  result.csv.decimal = options_.csv.decimal;
  result.csv.date_order = options_.csv.date_order;
  return result;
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
