// One loaded model and all that is derived from it. A request keeps the one that it began with, so
// a reload never changes the model under an answer.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>

#include "conet/configuration.hpp"
#include "model/answer_json.hpp"
#include "server/metrics.hpp"
#include "server/question.hpp"

namespace conet::server {

/// Safe to use from any thread.
class ServedModel {
 public:
  ServedModel(Model model, std::string_view title);

  /// Appends the answer's JSON. Throws an Error for options that this model cannot follow.
  Outcome answer(const Question& question, std::string& out);

  /// Whether plain questions have lately been too quick to be worth handing to a worker.
  [[nodiscard]] bool is_quick(Route route) const;
  void note_plain_question(Route route, Clock::duration duration);

  [[nodiscard]] const Schema& schema() const { return model_.schema(); }
  /// The body of GET /v1/model.
  [[nodiscard]] const std::shared_ptr<const std::string>& summary() const { return summary_; }
  /// A hash of the summary.
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }
  [[nodiscard]] std::chrono::system_clock::time_point loaded() const { return loaded_; }

 private:
  Configuration& this_threads_configuration();

  Model model_;
  AnswerWriter writer_;
  std::shared_ptr<const std::string> summary_;
  std::string fingerprint_;
  std::chrono::system_clock::time_point loaded_ = std::chrono::system_clock::now();
  /// Moving averages for Route::complete and Route::recommend.
  std::array<std::atomic<Clock::duration>, 2> usual_duration_;
  std::mutex mutex_;
  std::unordered_map<std::thread::id, Configuration> configurations_;
};

}  // namespace conet::server
