// What complete and recommend share.
#pragma once

#include <string>
#include <vector>

#include "cli/stream_arguments.hpp"
#include "conet/configuration.hpp"
#include "model/answer_json.hpp"

namespace conet::cli {

struct QueryArguments {
  void declare(Command& command);
  const Model& load();

  std::string model;
  std::vector<std::string> choices;
  bool hidden = false;
  StreamArguments stream;
  /// Here, it outlives the command.
  std::optional<Model> loaded;
};

/// Says on standard error why there is no answer, and what would help.
void report(Console& console, const Conflict& conflict, const Schema& schema);
void report(Console& console, const Stuck& stuck, const Schema& schema);

/// Writes the answer as JSON or through `to_text`.
template <typename Result, typename ToText>
ExitStatus deliver(Console& console, const QueryArguments& arguments, const Model& model,
                   const Answer<Result>& answer, const ToText& to_text) {
  const Result* result = std::get_if<Result>(&answer);
  std::string text;
  if (console.wants_json()) {
    AnswerWriter(model.shared_schema()).write(answer, text);
    text += '\n';
  } else if (result != nullptr) {
    text = to_text(*result, model.schema());
  } else if (const auto* conflict = std::get_if<Conflict>(&answer)) {
    report(console, *conflict, model.schema());
  } else {
    report(console, std::get<Stuck>(answer), model.schema());
  }
  // A failure replaces no older file.
  const std::string output = result != nullptr ? arguments.stream.output : "-";
  refuse_to_overwrite(output, {arguments.model});
  console.print(text, output);
  return result != nullptr ? ExitStatus::answer : ExitStatus::no_completion;
}

}  // namespace conet::cli
