// JSON in and out, with errors that say what was expected.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/json_fwd.hpp"

namespace conet {

/// Refuses repeated keys and nesting beyond the limit. A syntax error names its line.
Json parse_json(std::string_view text);

/// On one line, in ASCII, so that it is safe on a terminal. Invalid UTF-8 is replaced.
std::string dump_json(const Json& json);

/// Null if `object` lacks the key.
const Json* find_member(const Json& object, std::string_view key);
const Json& member(const Json& object, std::string_view key);
/// Refuses any other key, since it is probably a misspelling.
void allow_only(const Json& object, std::initializer_list<std::string_view> keys);

// Each throws "`what` must be …" for another type.
const Json& as_object(const Json& json, std::string_view what);
const Json& as_array(const Json& json, std::string_view what);
const std::string& as_string(const Json& json, std::string_view what);
std::uint64_t as_count(const Json& json, std::string_view what);
double as_number(const Json& json, std::string_view what);
/// A name or a value: people write numbers and booleans without quotes.
std::string as_text(const Json& json, std::string_view what);

}  // namespace conet
