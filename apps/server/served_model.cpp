#include "server/served_model.hpp"

#include <fmt/core.h>

#include "base/json.hpp"
#include "model/model_summary.hpp"

namespace conet::server {
namespace {

constexpr Clock::duration quick_duration = std::chrono::milliseconds(1);

std::string summarise(const Model& model, std::string_view title) {
  Json summary = model_summary(model);
  summary["title"] = title;
  return dump_json(summary) + "\n";
}

template <typename Result>
Outcome write_answer(const AnswerWriter& writer, const Answer<Result>& answer, std::string& out) {
  writer.write(answer, out);
  return static_cast<Outcome>(answer.index());
}

}  // namespace

ServedModel::ServedModel(Model model, std::string_view title)
    : model_(std::move(model)),
      writer_(model_.shared_schema()),
      summary_(std::make_shared<const std::string>(summarise(model_, title))),
      fingerprint_(fmt::format("{:016x}", std::hash<std::string>()(*summary_))),
      // A model counts as slow until it has shown otherwise.
      usual_duration_{2 * quick_duration, 2 * quick_duration} {}

Configuration& ServedModel::this_threads_configuration() {
  const std::scoped_lock lock(mutex_);
  return configurations_.try_emplace(std::this_thread::get_id(), model_).first->second;
}

Outcome ServedModel::answer(const Question& question, std::string& out) {
  Configuration& configuration = this_threads_configuration();
  configuration.set_choices(question.choices);
  if (const auto* options = std::get_if<CompleteOptions>(&question.options)) {
    return write_answer(writer_, configuration.complete(*options), out);
  }
  return write_answer(writer_,
                      configuration.recommend(std::get<RecommendOptions>(question.options)), out);
}

bool ServedModel::is_quick(Route route) const {
  // A SAT solver's past says nothing of its next question.
  if (model_.catalogue() != nullptr && !model_.catalogue()->has_diagram()) return false;
  return usual_duration_[static_cast<std::size_t>(route)].load() < quick_duration;
}

void ServedModel::note_plain_question(Route route, Clock::duration duration) {
  constexpr int memory = 32;
  // Two threads may overwrite each other's update, which an estimate can afford.
  std::atomic<Clock::duration>& usual = usual_duration_[static_cast<std::size_t>(route)];
  const Clock::duration before = usual.load(std::memory_order_relaxed);
  usual.store(before + (duration - before) / memory, std::memory_order_relaxed);
}

}  // namespace conet::server
