// From a request to its response, with no sockets in sight.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/json_fwd.hpp"
#include "conet/model.hpp"
#include "server/access.hpp"
#include "server/metrics.hpp"

namespace conet::server {

class ServedModel;

/// Safe to use from any thread.
class Service {
 public:
  Service(Model model, const Settings& settings, bool listens_on_loopback);

  /// Nothing if the answer might take long: then call answer() where that holds nobody up.
  std::optional<Response> answer_at_once(const Request& request);
  /// A batch stops at the deadline.
  Response answer(const Request& request, Clock::time_point deadline);
  /// For a request that a limit of the server has stopped.
  [[nodiscard]] Response refuse(const Request& request, const Refusal& refusal) const;

  /// Requests that have begun keep the old model. After an exception, so do all others.
  void replace_model(Model model);

  [[nodiscard]] Route route_of(std::string_view path) const;
  Metrics& metrics() { return metrics_; }

 private:
  /// Without a deadline, only what is quick.
  using Deadline = std::optional<Clock::time_point>;

  std::optional<Response> respond(const Request& request, Deadline deadline);
  std::optional<Response> dispatch(const Request& request, Deadline deadline);
  std::optional<Response> answer_body(Route route, std::string_view body, Deadline deadline);
  std::string answer_batch(Route route, const Json& body, ServedModel& model,
                           Clock::time_point deadline);
  std::shared_ptr<ServedModel> current_model();

  std::string title_;
  Access access_;
  Metrics metrics_;
  std::map<std::string, Response, std::less<>> files_;
  std::mutex mutex_;
  std::shared_ptr<ServedModel> model_;
};

/// For work that has passed its deadline.
Refusal out_of_time();

}  // namespace conet::server
