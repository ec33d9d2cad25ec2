// Each file of commands/ registers its command before main() starts.
#include "cli/command.hpp"

#include <algorithm>
#include <array>

namespace conet::cli {
namespace {

struct Entry {
  const char* name;
  const char* summary;
  void (*declare)(Command&);
};

std::vector<Entry>& registry() {
  static std::vector<Entry> entries;
  return entries;
}

/// The main job comes first. Commands that are not listed follow.
auto position_in_help(std::string_view name) {
  constexpr std::array<std::string_view, 19> order{
      "init",    "learn",    "complete", "recommend", "show",      "diff",  "constrain",
      "serve",   "evaluate", "score",    "encode",    "decode",    "check", "compare",
      "convert", "rank",     "generate", "compress",  "decompress"};
  return std::pair(std::find(order.begin(), order.end(), name) - order.begin(), name);
}

}  // namespace

Parameter& Command::argument(std::string names, Parameter::Target target, std::string help) {
  return option(std::move(names), "", target, std::move(help))
      .required(!std::holds_alternative<std::vector<std::string>*>(target));
}

Parameter& Command::option(std::string names, std::string placeholder, Parameter::Target target,
                           std::string help) {
  return parameters.emplace_back(
      Parameter{std::move(names), std::move(placeholder), std::move(help), target});
}

Parameter& Command::flag(std::string names, bool& target, std::string help) {
  return option(std::move(names), "", &target, std::move(help));
}

Registration::Registration(const char* name, const char* summary, void (*declare)(Command&)) {
  registry().push_back({name, summary, declare});
}

std::vector<Command> declare_commands() {
  std::sort(registry().begin(), registry().end(), [](const Entry& left, const Entry& right) {
    return position_in_help(left.name) < position_in_help(right.name);
  });
  std::vector<Command> commands;
  for (const Entry& entry : registry()) {
    Command& command = commands.emplace_back();
    command.name = entry.name;
    command.summary = entry.summary;
    entry.declare(command);
    command.output = &command.state<Command::Output>();
    command.flag("--json", command.output->json,
                 "Print the result, or the failure, as one JSON object");
    command.flag("-q,--quiet", command.output->quiet, "Print no notes and no progress");
  }
  return commands;
}

}  // namespace conet::cli
