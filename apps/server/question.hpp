// One question to /v1/complete or /v1/recommend, read from its JSON.
#pragma once

#include <variant>
#include <vector>

#include "base/json_fwd.hpp"
#include "conet/answers.hpp"
#include "server/routes.hpp"

namespace conet::server {

struct Question {
  /// Asks for no reasons, runners-up or hidden attributes, which cost many times a plain answer.
  [[nodiscard]] bool is_plain() const;

  /// Oldest first.
  std::vector<Choice> choices;
  std::variant<CompleteOptions, RecommendOptions> options;
};

/// Throws an Error that says what is wrong.
Question read_question(Route route, const Json& json, const Schema& schema);

}  // namespace conet::server
