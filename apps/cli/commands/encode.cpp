// encode, and its inverse decode.
#include "cli/stream_arguments.hpp"

namespace conet::cli::encode_command {
namespace {

void declare(Command& command, Task task, const char* input_name, const char* input_help) {
  auto& model = command.state<std::string>();
  auto& stream = command.state<StreamArguments>();
  command.argument("MODEL", &model, "A model file, or a CP-net in XML");
  command.argument(input_name, &stream.input, input_help);
  stream.declare(command);
  command.action = [&model, &stream, task](Console& console) {
    return stream.run(console, Model::load(model), model, {.batch = {.task = task}});
  };
}

const Registration encode_registration{
    "encode", "Empty the cells that the net predicts", [](Command& command) {
      declare(command, Task::encode, "DATA", "A table of whole products");
      command.examples = {"conet encode model.json orders.csv -o codes.csv"};
    }};

const Registration decode_registration{
    "decode", "Restore the cells that encode emptied", [](Command& command) {
      declare(command, Task::decode, "CODES", "A table that encode wrote");
      command.examples = {"conet decode model.json codes.csv"};
    }};

}  // namespace
}  // namespace conet::cli::encode_command
