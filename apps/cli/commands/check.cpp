#include "conet/check.hpp"

#include "base/json.hpp"
#include "cli/command.hpp"
#include "conet/model.hpp"
#include "reason/reason_json.hpp"

namespace conet::cli::check_command {
namespace {

ExitStatus run(const std::string& path, Console& console) {
  const AnyNet net = Model::load(path).any_net();
  const NetCheck check = check_net(net, console.monitor());
  if (console.wants_json()) {
    console.print_json(check_json(check, net));
  } else {
    console.print(describe(check, net));
  }
  return ExitStatus::answer;
}

const Registration registration{
    "check", "Decide whether a net is separable, acyclic or conditionally acyclic",
    [](Command& command) {
      auto& path = command.state<std::string>();
      command.argument("NET", &path, "A model file, or a CP-net in XML");
      command.examples = {"conet check examples/paper/figure1a.cp-net.json"};
      command.action = [&](Console& console) { return run(path, console); };
    }};

}  // namespace
}  // namespace conet::cli::check_command
