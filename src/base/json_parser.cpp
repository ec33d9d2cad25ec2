// Boost.JSON reads the text, several times faster than nlohmann/json's own parser.
#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "conet/limits.hpp"

namespace conet {
namespace {

/// Builds the document from the parser's events, and refuses a key that is repeated.
class DocumentBuilder {
 public:
  using Code = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  Json take_document() { return std::move(values_.front()); }

  static bool on_document_begin(Code& /*error*/) { return true; }
  static bool on_document_end(Code& /*error*/) { return true; }
  static bool on_array_begin(Code& /*error*/) { return true; }
  static bool on_object_begin(Code& /*error*/) { return true; }
  static bool on_comment_part(Text /*text*/, Code& /*error*/) { return true; }
  static bool on_comment(Text /*text*/, Code& /*error*/) { return true; }

  bool on_key_part(Text text, std::size_t /*size*/, Code& /*error*/) { return add_part(text); }
  bool on_string_part(Text text, std::size_t /*size*/, Code& /*error*/) { return add_part(text); }
  bool on_number_part(Text text, Code& /*error*/) { return add_part(text); }

  bool on_null(Code& /*error*/) { return add(nullptr); }
  bool on_bool(bool value, Code& /*error*/) { return add(value); }
  bool on_string(Text text, std::size_t /*size*/, Code& /*error*/) { return add(whole(text)); }
  bool on_uint64(std::uint64_t value, Text /*text*/, Code& /*error*/) { return add(value); }
  bool on_int64(std::int64_t value, Text /*text*/, Code& /*error*/) {
    return value < 0 ? add(value) : add(static_cast<std::uint64_t>(value));
  }

  /// The parser's own value can be wrong in its last bits.
  bool on_double(double value, Text text, Code& error) {
    const std::string digits = whole(text);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (!std::isfinite(value)) error = boost::json::error::exponent_overflow;
    return !error && add(value);
  }

  bool on_key(Text text, std::size_t /*size*/, Code& /*error*/) {
    keys_.push_back(whole(text));
    return true;
  }

  bool on_array_end(std::size_t size, Code& /*error*/) {
    const std::span values = std::span(values_).last(size);
    return close(size, Json::array_t(std::make_move_iterator(values.begin()),
                                     std::make_move_iterator(values.end())));
  }

  bool on_object_end(std::size_t size, Code& /*error*/) {
    const std::span keys = std::span(keys_).last(size);
    const std::span values = std::span(values_).last(size);
    sorted_keys_.assign(keys.begin(), keys.end());
    std::sort(sorted_keys_.begin(), sorted_keys_.end());
    const auto repeated = std::adjacent_find(sorted_keys_.begin(), sorted_keys_.end());
    if (repeated != sorted_keys_.end()) fail("the key {} is repeated", quote(*repeated));
    // Inserting them one by one would take quadratic time.
    Json::object_t members;
    members.reserve(size);
    for (std::size_t index = 0; index < size; ++index) {
      members.emplace_back(std::move(keys[index]), std::move(values[index]));
    }
    keys_.resize(keys_.size() - size);
    return close(size, std::move(members));
  }

 private:
  bool add_part(Text text) {
    parts_.append(text.data(), text.size());
    return true;
  }

  std::string whole(Text last_part) {
    if (parts_.empty()) return {last_part.data(), last_part.size()};
    add_part(last_part);
    return std::exchange(parts_, {});
  }

  template <typename Value>
  bool add(Value&& value) {
    parts_.clear();
    values_.emplace_back(std::forward<Value>(value));
    return true;
  }

  bool close(std::size_t size, Json container) {
    values_.resize(values_.size() - size);
    return add(std::move(container));
  }

  /// The members of all open containers.
  std::vector<Json> values_;
  std::vector<std::string> keys_;
  std::vector<std::string_view> sorted_keys_;
  /// The start of a text that arrives in several parts.
  std::string parts_;
};

[[noreturn]] void refuse_json(std::string_view text, std::size_t offset, const std::string& cause) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view rest = text.substr(before.size());
  const auto line = 1 + std::count(before.begin(), before.end(), '\n');
  if (rest.empty()) fail("not valid JSON: line {}: the text ends too soon", line);
  fail("not valid JSON: line {}: {} at {}", line, cause,
       quote(rest.substr(0, rest.find_first_of("\r\n", 1))));
}

}  // namespace

Json parse_json(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = limits::nesting_depth;
  boost::json::basic_parser<DocumentBuilder> parser(options);
  DocumentBuilder::Code error;
  const std::size_t taken = parser.write_some(false, text.data(), text.size(), error);
  if (error == boost::json::error::too_deep) {
    fail("the JSON is nested deeper than the limit of {}", limits::nesting_depth);
  }
  if (error || taken < text.size()) {
    refuse_json(text, taken, error ? error.message() : "more text follows");
  }
  return parser.handler().take_document();
}

}  // namespace conet
