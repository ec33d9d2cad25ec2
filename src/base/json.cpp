#include "base/json.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/limits.hpp"

namespace conet {
namespace {

/// Builds the document from the parser's events. The library's own builder takes any depth, keeps
/// the last of two equal keys, and needs quadratic time for a large object.
class CheckedBuilder final : public Json::json_sax_t {
 public:
  Json take_document() { return std::move(values_.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }

  bool key(string_t& name) override {
    keys_.push_back(std::move(name));
    return true;
  }

  bool end_array() override {
    Json::array_t items(
        std::make_move_iterator(values_.begin() + static_cast<std::ptrdiff_t>(starts_.back())),
        std::make_move_iterator(values_.end()));
    return close(std::move(items));
  }

  bool end_object() override {
    const std::size_t size = values_.size() - starts_.back();
    const std::span keys = std::span(keys_).last(size);
    sorted_keys_.assign(keys.begin(), keys.end());
    std::sort(sorted_keys_.begin(), sorted_keys_.end());
    const auto repeated = std::adjacent_find(sorted_keys_.begin(), sorted_keys_.end());
    if (repeated != sorted_keys_.end()) fail("the key {} is repeated", quote(*repeated));
    Json::object_t members;
    members.reserve(size);
    for (std::size_t index = 0; index < size; ++index) {
      members.emplace_back(std::move(keys[index]), std::move(values_[starts_.back() + index]));
    }
    keys_.resize(keys_.size() - size);
    return close(std::move(members));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    fail("not valid JSON: {}", printable(message.substr(0, 200)));
  }

 private:
  bool add(Json value) {
    values_.push_back(std::move(value));
    return true;
  }

  bool close(Json container) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return add(std::move(container));
  }

  bool open() {
    if (starts_.size() == limits::nesting_depth) {
      fail("the JSON is nested deeper than the limit of {}", limits::nesting_depth);
    }
    starts_.push_back(values_.size());
    return true;
  }

  /// The members of all open containers, and where those of each begin.
  std::vector<Json> values_;
  std::vector<std::string> keys_;
  std::vector<std::size_t> starts_;
  std::vector<std::string_view> sorted_keys_;
};

void expect(bool holds, std::string_view what, std::string_view kind) {
  if (!holds) fail("{} must be {}", what, kind);
}

}  // namespace

Json parse_json(std::string_view text) {
  CheckedBuilder builder;
  Json::sax_parse(text, &builder);
  return builder.take_document();
}

std::string dump_json(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

const Json* find_member(const Json& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Json& member(const Json& object, std::string_view key) {
  const Json* found = find_member(object, key);
  if (found == nullptr) fail("\"{}\" is missing", key);
  return *found;
}

void allow_only(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& [name, value] : as_object(object, "it").get_ref<const Json::object_t&>()) {
    if (std::find(keys.begin(), keys.end(), name) == keys.end()) {
      const std::vector<std::string> known(keys.begin(), keys.end());
      fail("unknown key {}; {}", quote(name), suggest(name, known));
    }
  }
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): callers pass parts of a document.
const Json& as_object(const Json& json, std::string_view what) {
  expect(json.is_object(), what, "an object");
  return json;
}

const Json& as_array(const Json& json, std::string_view what) {
  expect(json.is_array(), what, "a list");
  return json;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

const std::string& as_string(const Json& json, std::string_view what) {
  expect(json.is_string(), what, "a string");
  return json.get_ref<const std::string&>();
}

std::uint64_t as_count(const Json& json, std::string_view what) {
  expect(json.is_number_unsigned() || (json.is_number_integer() && json.get<std::int64_t>() >= 0),
         what, "a whole number, 0 or more");
  return json.get<std::uint64_t>();
}

double as_number(const Json& json, std::string_view what) {
  expect(json.is_number(), what, "a number");
  return json.get<double>();
}

std::string as_text(const Json& json, std::string_view what) {
  return json.is_number() || json.is_boolean() ? json.dump() : as_string(json, what);
}

}  // namespace conet
