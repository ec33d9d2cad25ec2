// One customer's choices so far, and what follows from them.
//
//   Configuration bike(model);
//   bike.choose("line", "cargo");
//   const Answer<Completion> answer = bike.complete();
//   bike.undo();
//
// Ids and rows are those of model.schema(). A Configuration is working memory, for one thread at a
// time; reuse it through set_choices(). With a catalogue, every product that it gives can be built.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "conet/answers.hpp"

namespace conet {

class Configuration {
 public:
  explicit Configuration(const Model& model);
  Configuration(Configuration&&) noexcept;
  Configuration& operator=(Configuration&&) noexcept;
  ~Configuration();

  [[nodiscard]] const Model& model() const;
  /// Oldest first.
  [[nodiscard]] std::span<const Choice> choices() const;

  /// Replaces the attribute's earlier choice. A conflict is accepted, and shows in the answers.
  void choose(Choice choice);
  /// Throws an Error with the nearest spellings for an unknown name or value.
  void choose(std::string_view name, std::string_view value);
  void retract(AttributeId attribute);
  /// Takes back the last choose() or retract(); false if there is none.
  bool undo();
  /// Starts again from these choices, with nothing to undo.
  void set_choices(std::span<const Choice> choices);

  [[nodiscard]] Answer<Completion> complete(const CompleteOptions& options = {});
  [[nodiscard]] Answer<Recommendations> recommend(const RecommendOptions& options = {});
  [[nodiscard]] std::optional<Conflict> conflict();

  // The same without allocation. `row` may stop after the visible attributes. Both return false,
  // and leave `row` undefined, after a conflict or a stuck sweep.

  /// Writes the product that complete() gives first.
  bool complete_into(RowSpan row, Method method = Method::automatic);
  /// Writes the choices, and for each open attribute the value that recommend() ranks first.
  bool likeliest_into(RowSpan row);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace conet
