// One loaded model and all that is derived from it. A request keeps the one that it began with, so
// a reload never changes the model under an answer.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>

#include "conet/plan.hpp"
#include "server/settings.hpp"

namespace conet::server {

/// How a model is shown.
struct Presentation {
  std::string title;
  std::string currency;
  /// Empty without a table of the units in stock.
  std::string stock_path;
  /// Absent where visitors see everything, the rules too.
  std::optional<Disclosure> disclosure;
};

/// What the service says of a model on one day.
struct Description {
  /// Model::digest() on that day.
  std::string digest;
  /// The header Conet-Model: a hash of all that an answer depends on, besides the question.
  std::string fingerprint;
  /// The body of GET /v1/model.
  std::shared_ptr<const std::string> summary;
  /// The addresses in the options table's column `image`.
  std::set<std::string> images;
};

/// Safe to use from any thread.
class ServedModel {
 public:
  ServedModel(Model model, Presentation presentation);

  [[nodiscard]] const Model& model() const { return model_; }
  /// The calling thread's own working memory.
  Configuration& configuration();

  /// A planner's question and its answer, as JSON.
  [[nodiscard]] Reply plan(PlanQuery query, std::string_view question,
                           const Monitor& monitor) const;

  /// Whether plain questions have lately been too quick to be worth handing to a worker.
  [[nodiscard]] bool is_quick(Query query) const;
  void note_plain_question(Query query, Clock::duration duration);

  /// Made anew on a day when options go on or off sale.
  std::shared_ptr<const Description> description();
  [[nodiscard]] std::chrono::system_clock::time_point loaded() const { return loaded_; }

 private:
  Model model_;
  Presentation presentation_;
  std::shared_ptr<const Description> description_;
  std::chrono::system_clock::time_point loaded_ = std::chrono::system_clock::now();
  /// Moving averages, by Query.
  std::array<std::atomic<Clock::duration>, 2> usual_duration_;
  std::mutex mutex_;
  std::unordered_map<std::thread::id, std::optional<Configuration>> configurations_;
};

}  // namespace conet::server
