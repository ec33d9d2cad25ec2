#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace conet::cli {

struct Invocation {
  /// Null if the user asked for help or the version.
  Command* command;
  std::string text;
};

/// Fills in the parameters of the command that the words name. Throws an Error for bad usage.
Invocation parse_command_line(std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace conet::cli
