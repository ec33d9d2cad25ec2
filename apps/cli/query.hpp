// What complete and recommend share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/stream_arguments.hpp"
#include "conet/configuration.hpp"

namespace conet::cli {

class QueryArguments {
 public:
  void declare(Command& command);
  /// Loads the model, sets the question, and notes how its choices were read.
  Configuration& open(Console& console);
  /// Answers each row of --input instead, under the question.
  ExitStatus run_rows(Console& console, BatchOptions options);

  /// Writes the answer as JSON or through `to_text`.
  template <typename Result, typename ToText>
  ExitStatus deliver(Console& console, const Answer<Result>& answer, const ToText& to_text) const {
    const Schema& schema = configuration_->schema();
    const Result* result = std::get_if<Result>(&answer);
    std::string text;
    if (console.wants_json()) {
      text = configuration_->to_json(answer) + '\n';
    } else if (result != nullptr) {
      for (const std::string& note : result->notes) console.note(note);
      text = to_text(*result, schema);
    } else if (const auto* conflict = std::get_if<Conflict>(&answer)) {
      report(console, *conflict);
    } else {
      console.warn(describe(std::get<Stuck>(answer), schema) +
                   ". Choose a value for one of these attributes.");
    }
    // A failure replaces no older file.
    const std::string output = result != nullptr ? stream.output : "-";
    refuse_to_overwrite(output, {model_});
    console.print(text, output, readers_of({model_}));
    return result != nullptr ? ExitStatus::answer : ExitStatus::no_completion;
  }

  bool hidden = false;
  StreamArguments stream;

 private:
  Configuration& load(const Monitor& monitor);
  /// Says on standard error why there is no answer, and what would help.
  void report(Console& console, const Conflict& conflict) const;

  std::string model_;
  std::vector<std::string> words_;
  std::vector<std::string> wishes_;
  Question question_;
  double time_limit_ = question_time_limit;
  std::optional<Configuration> configuration_;
};

/// A closing paragraph for shares that are not exact, or else nothing.
std::string caveat(const Exactness& exactness);

/// "rules.txt:12: frame = carbon -> rack = no", safe for a terminal.
std::string cite(const Citation& citation);

}  // namespace conet::cli
