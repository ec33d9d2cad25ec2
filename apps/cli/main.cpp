// The program's one error boundary.
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <new>

#include "cli/json.hpp"
#include "cli/parser.hpp"
#include "cli/signals.hpp"
#include "conet/error.hpp"

namespace conet::cli {
namespace {

ExitStatus run(const std::vector<std::string>& words) {
  std::vector<Command> commands = declare_commands();
  const Invocation invocation = parse_command_line(commands, words);
  if (invocation.command == nullptr) {
    Console(false, false).print(invocation.text);
    return ExitStatus::answer;
  }
  Console console(invocation.command->output->json, invocation.command->output->quiet);
  return invocation.command->action(console);
}

int report_failure(const std::vector<std::string>& words, const char* message, ExitStatus status) {
  Console console(std::count(words.begin(), words.end(), "--json") > 0, false);
  // A message that lists things has an indented line for each.
  std::string_view rest = message;
  for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1))
    console.warn(rest.substr(0, end = rest.find("\n  ")));
  try {
    Json failure{{"error", message}};
    if (status == ExitStatus::unknown) failure["status"] = "unknown";
    if (console.wants_json()) console.print_json(failure);
  } catch (const FileError&) {
    return static_cast<int>(ExitStatus::bad_input);
  }
  return static_cast<int>(status);
}

}  // namespace
}  // namespace conet::cli

int main(int argc, char** argv) {
  using conet::cli::ExitStatus;
  using conet::cli::report_failure;
  conet::cli::install_signal_handlers();
  const std::vector<std::string> words(argv + 1, argv + argc);
  try {
    return static_cast<int>(conet::cli::run(words));
  } catch (const conet::Cancelled& stop) {
    return report_failure(words, stop.what(), ExitStatus::interrupted);
  } catch (const conet::TimedOut& timeout) {
    return report_failure(words, timeout.what(), ExitStatus::unknown);
  } catch (const conet::FileError& error) {
    // The reader left, as `head` does: end as quietly as SIGPIPE would.
    if (error.error_number() == EPIPE) return 128 + SIGPIPE;
    return report_failure(words, error.what(), ExitStatus::bad_input);
  } catch (const std::bad_alloc&) {
    return report_failure(words, "out of memory", ExitStatus::bad_input);
  } catch (const std::exception& error) {
    return report_failure(words, error.what(), ExitStatus::bad_input);
  }
}
