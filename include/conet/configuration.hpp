// The one way in for a question, as typed values or as JSON. The program, the service, Python and
// the C API all ask through a Configuration.
//
//   Configuration bike(model);
//   bike.choose("line", "cargo");
//   const Answer<Completion> answer = bike.complete();
//   bike.undo();
//
//   const std::string json = bike.ask(Query::complete, R"({"choices": {"line": "cargo"}})").json;
//
// Ids and rows are those of model.schema(). A Configuration is working memory, for one thread at a
// time; reuse it for the next customer. With a catalogue, every product that it gives can be built.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conet/answers.hpp"

namespace conet {

/// All that a customer has said, in words.
struct Question {
  /// Oldest first.
  std::vector<NamedChoice> choices;
  /// A rule for this question alone, such as "colour != black and price <= 45000".
  std::string where;
  /// The day whose options are on sale, as "2025-03-01". Empty for today.
  std::string on;
  /// Attributes and lists whose choices no repair gives up.
  std::vector<std::string> lock;
};

enum class Query { complete, recommend };
enum class Outcome { answered, conflict, stuck, invalid };

/// What a service needs to bound the work of ask(). An exception from a callback passes through.
struct AskOptions {
  std::size_t max_top = limits::top_products;
  /// Called once, before any answer, with the number of questions. A plain one stands alone and
  /// asks for no wishes, reasons, runners-up or hidden attributes, which cost many times as much.
  /// If it returns false, the reply is empty.
  std::function<bool(std::size_t questions, bool is_plain)> admit;
  /// Called after each answer with the size of the reply so far.
  std::function<void(Outcome outcome, std::size_t bytes)> on_answer;
};

struct Reply {
  /// One object, in ASCII, on one line without a line end.
  std::string json;
  /// For a batch, always Outcome::answered.
  Outcome outcome = Outcome::answered;
};

class Configuration {
 public:
  explicit Configuration(const Model& model);
  Configuration(Configuration&&) noexcept;
  Configuration& operator=(Configuration&&) noexcept;
  ~Configuration();

  [[nodiscard]] const Model& model() const;
  /// The model's schema, in which a chosen number that the model has not seen is the text of the
  /// value that stands for it. Read answers with this one. It lasts until the choices change.
  [[nodiscard]] const Schema& schema() const;
  /// Oldest first.
  [[nodiscard]] std::span<const Choice> choices() const;
  /// As Schema::require_all(), among the attributes that are disclosed.
  [[nodiscard]] std::vector<AttributeId> attributes_named(std::span<const std::string> names) const;
  /// What the user should know of how the choices were read.
  [[nodiscard]] std::span<const std::string> notes() const;

  /// Replaces the attribute's earlier choice. A conflict is accepted, and shows in the answers.
  void choose(Choice choice);
  /// The same in words: also for a whole list, as "tow bar; roof rack", or any number in range.
  void choose(std::string_view name, std::string_view value);
  void retract(AttributeId attribute);
  /// Takes back the last choose() or retract(); false if there is none.
  bool undo();
  /// Starts again from these choices, with nothing to undo. Wishes, the day and locks stay.
  void set_choices(std::span<const Choice> choices);
  /// Starts again altogether.
  void set_question(const Question& question);

  /// Each answer stops when `monitor` says so, or after `seconds`; 0 sets no limit.
  void set_time_limit(double seconds, const Monitor& monitor = {});
  /// From now on, answers quote no rule of the net or of the catalogue, and no count of orders.
  void hide_rules();
  /// From now on, answers, wishes and errors know no more of the options table than this. Throws an
  /// Error for a total that the model lacks.
  void disclose_only(const Disclosure& disclosure);

  [[nodiscard]] Answer<Completion> complete(const CompleteOptions& options = {});
  [[nodiscard]] Answer<Recommendations> recommend(const RecommendOptions& options = {});
  [[nodiscard]] std::optional<Conflict> conflict();

  // The same into your own row, which may stop after the visible attributes. Both return false,
  // and leave `row` undefined, after a conflict or a stuck sweep.

  /// Writes the product that complete() gives first.
  bool complete_into(RowSpan row, Method method = Method::automatic);
  /// Writes the choices, and for each open attribute the value that recommend() ranks first.
  bool likeliest_into(RowSpan row);

  // JSON, in the shapes that docs/commands.md gives.

  /// Starts again from a question, or from each of {"batch": […]}, and answers it. A bad question
  /// throws an Error; within a batch, its answer is {"error": …}.
  [[nodiscard]] Reply ask(Query query, std::string_view question, const AskOptions& options = {});
  /// An answer to the present choices.
  [[nodiscard]] std::string to_json(const Answer<Completion>& answer) const;
  [[nodiscard]] std::string to_json(const Answer<Recommendations>& answer) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace conet
