// The parts that all questions in JSON share. A member that is null counts as absent.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.hpp"
#include "conet/configuration.hpp"

namespace conet {

bool read_flag(const Json& question, std::string_view key);
std::string read_words(const Json& question, std::string_view key);
std::vector<std::string> read_names(const Json& question, std::string_view key);
/// From 1 to `most`, and 1 if absent.
std::size_t read_count(const Json& question, std::string_view key, std::size_t most);
/// "choices", "where", "on" and "lock".
Question read_question(const Json& json, const Schema& schema);

}  // namespace conet
