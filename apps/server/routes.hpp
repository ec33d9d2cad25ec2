#pragma once

#include <array>
#include <string_view>

namespace conet::server {

enum class Route {
  complete,
  recommend,
  nearest,
  sample,
  forecast,
  model,
  models,
  health,
  metrics,
  file,
  unknown
};

inline constexpr std::array<std::string_view, 11> route_names{
    "complete", "recommend", "nearest", "sample", "forecast", "model",
    "models",   "health",    "metrics", "file",   "unknown"};

/// Whether a request's body is a question to a model.
constexpr bool takes_question(Route route) {
  return route <= Route::forecast;
}

}  // namespace conet::server
