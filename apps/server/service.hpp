// From a request to its response, with no sockets in sight.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/access.hpp"
#include "server/lanes.hpp"
#include "server/metrics.hpp"
#include "server/served_model.hpp"

namespace conet::server {

/// Safe to use from any thread.
class Service {
 public:
  /// `models` are those of settings.model_paths.
  Service(std::vector<Model> models, const Settings& settings, bool listens_on_loopback);

  /// Nothing if the answer might take long: then call answer() where that holds nobody up.
  std::optional<Response> answer_at_once(const Request& request);
  /// The work ends when `monitor` says so.
  Response answer(const Request& request, const Monitor& monitor);
  /// For a request that a limit of the server has stopped.
  [[nodiscard]] Response refuse(const Request& request, const Refusal& refusal) const;

  /// Requests that have begun keep the old model. After an exception, so do all others.
  void replace_model(std::size_t index, Model model);

  [[nodiscard]] Route route_of(std::string_view path) const { return resolve(path).route; }
  Lane lane_of(const Request& request);
  Metrics& metrics() { return metrics_; }

 private:
  /// The place of one model, which a reload fills anew.
  struct Family {
    /// Empty if there is only one.
    std::string name;
    Presentation presentation;
    std::shared_ptr<ServedModel> model;
  };
  struct Target {
    Route route = Route::unknown;
    /// Null at the top of a service with several models.
    const Family* family = nullptr;
    /// The path below the family's. Empty if even the slash is missing.
    std::string_view path;
  };

  [[nodiscard]] Target resolve(std::string_view path) const;
  [[nodiscard]] Route route_within(std::string_view path, bool has_model) const;
  // Without a monitor, these give only what is quick.
  std::optional<Response> respond(const Request& request, const Monitor* monitor);
  std::optional<Response> dispatch(const Request& request, const Monitor* monitor);
  std::optional<Response> ask(const Target& target, const Request& request, const Monitor* monitor);
  Response plan(const Target& target, const Request& request, const Monitor& monitor);
  Response file(const Target& target);
  [[nodiscard]] Response list_models() const;
  [[nodiscard]] Response index_page() const;
  std::shared_ptr<ServedModel> model_of(const Family& family);

  Access access_;
  Metrics metrics_;
  std::map<std::string, Response, std::less<>> files_;
  std::vector<Family> families_;
  /// Guards each family's model.
  std::mutex mutex_;
};

/// For work that has passed its deadline.
Refusal out_of_time();

}  // namespace conet::server
