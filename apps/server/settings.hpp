// What `conet serve` is told, and the limits that it is not. docs/service.md lists both.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "conet/answers.hpp"

namespace conet::server {

using Clock = std::chrono::steady_clock;

struct Settings {
  [[nodiscard]] Clock::duration timeout() const {
    return std::chrono::round<Clock::duration>(std::chrono::duration<double>(timeout_seconds));
  }

  std::vector<std::string> model_paths;
  /// None, one for all models, or one for each.
  std::vector<std::string> titles;
  std::string currency;
  /// Tables of the units in stock: none, or one for each model.
  std::vector<std::string> stock_paths;
  /// Visitors see all that the owner does.
  bool show_rules = false;
  /// The default, said aloud.
  bool hide_rules = false;
  /// What visitors see otherwise, besides today's options and prices.
  Disclosure disclosure;
  /// Load a model again when its file changes, as well as on SIGHUP.
  bool watch = false;
  std::string host = "127.0.0.1";
  unsigned port = 8080;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  /// 0 uses every core.
  unsigned threads = 0;
  unsigned max_connections = 2'048;
  std::uint64_t max_body_bytes = 1 << 20;
  /// For each of receiving a request, working on it, and sending the answer.
  double timeout_seconds = 10;
};

/// Room for a shop's cookies, which browsers send along.
inline constexpr std::size_t max_header_bytes = 32 << 10;
// These three bound the time and the memory that one request can take.
inline constexpr std::size_t max_batch_questions = 1'000;
inline constexpr std::size_t max_batch_answer_bytes = 16 << 20;
inline constexpr std::size_t max_top = 20;
/// About as many as fit max_batch_answer_bytes.
inline constexpr std::uint64_t max_sampled_orders = 10'000;
/// Longer than proxies keep an idle connection, so that they are the ones to close it.
inline constexpr std::chrono::seconds idle_timeout{125};

}  // namespace conet::server
