#include "server/question.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "server/settings.hpp"

namespace conet::server {
namespace {

/// Clients write null for an option that they do not set.
const Json* find_option(const Json& question, std::string_view key) {
  const Json* option = find_member(question, key);
  return option == nullptr || option->is_null() ? nullptr : option;
}

bool read_flag(const Json& question, std::string_view key) {
  const Json* flag = find_option(question, key);
  if (flag != nullptr && !flag->is_boolean()) fail("\"{}\" must be true or false", key);
  return flag != nullptr && flag->get<bool>();
}

void add_choice(std::string_view name, const Json& value, const Schema& schema,
                std::vector<Choice>& choices) {
  const AttributeId attribute = schema.require(name);
  if (value.is_null()) return;
  const std::string text =
      at_place([&] { return quote(name); }, [&] { return as_text(value, "the value"); });
  // An empty field of a form leaves the attribute open, as an empty cell does.
  if (!text.empty()) choices.push_back({attribute, schema.require(attribute, text)});
}

std::vector<Choice> read_choices(const Json& json, const Schema& schema) {
  constexpr const char* shapes = R"("choices" must be {name: value, …} or [[name, value], …])";
  std::vector<Choice> choices;
  if (json.is_object()) {
    choices.reserve(json.size());
    for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
      add_choice(name, value, schema, choices);
    }
    return choices;
  }
  if (!json.is_array()) throw Error(shapes);
  for (const Json& pair : json) {
    if (!pair.is_array() || pair.size() != 2) throw Error(shapes);
    add_choice(as_text(pair[0], "a name"), pair[1], schema, choices);
  }
  return choices;
}

CompleteOptions read_complete_options(const Json& question) {
  allow_only(question, {"choices", "method", "top", "why", "hidden"});
  CompleteOptions options{.why = read_flag(question, "why"),
                          .hidden = read_flag(question, "hidden")};
  if (const Json* method = find_option(question, "method")) {
    options.method = parse_method(as_string(*method, R"("method")"));
  }
  if (const Json* top = find_option(question, "top")) options.top = as_count(*top, R"("top")");
  if (options.top == 0 || options.top > max_top) fail(R"("top" must be from 1 to {})", max_top);
  return options;
}

RecommendOptions read_recommend_options(const Json& question, const Schema& schema) {
  allow_only(question, {"choices", "only", "chosen", "why", "hidden"});
  RecommendOptions options{.chosen = read_flag(question, "chosen"),
                           .hidden = read_flag(question, "hidden"),
                           .why = read_flag(question, "why")};
  if (const Json* only = find_option(question, "only")) {
    std::vector<AttributeId>& asked = options.attributes;
    for (const Json& name : as_array(*only, R"("only")")) {
      const AttributeId attribute = schema.require(as_text(name, "a name"));
      if (std::find(asked.begin(), asked.end(), attribute) == asked.end()) {
        asked.push_back(attribute);
      }
    }
  }
  return options;
}

}  // namespace

bool Question::is_plain() const {
  const auto* complete = std::get_if<CompleteOptions>(&options);
  return (complete == nullptr || complete->top == 1) &&
         std::visit([](const auto& asked) { return !asked.why && !asked.hidden; }, options);
}

Question read_question(Route route, const Json& json, const Schema& schema) {
  if (!json.is_object()) {
    throw Error(R"(send {"choices": {name: value, …}}, or several of these as {"batch": […]})");
  }
  Question question;
  if (route == Route::complete) {
    question.options = read_complete_options(json);
  } else {
    question.options = read_recommend_options(json, schema);
  }
  if (const Json* choices = find_option(json, "choices")) {
    question.choices = read_choices(*choices, schema);
  }
  return question;
}

}  // namespace conet::server
