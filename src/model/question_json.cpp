// Questions as JSON; docs/service.md has the shapes.
#include "model/question_json.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/cells/lists.hpp"

namespace conet {
namespace {

/// Clients write null for an option that they do not set.
const Json* find_option(const Json& question, std::string_view key) {
  const Json* option = find_member(question, key);
  return option == nullptr || option->is_null() ? nullptr : option;
}

/// Null leaves the attribute open, as the empty field of a form does.
NamedChoice read_choice(std::string name, const Json& value, const Schema& schema) {
  const auto read = [&]() -> std::string {
    if (value.is_null()) return "";
    if (!value.is_array() || schema.items_of(name).empty()) return as_text(value, "the value");
    std::vector<std::string> items{std::string(none_text)};
    for (const Json& item : value) items.push_back(as_text(item, "an item"));
    return reading::join_list(std::move(items));
  };
  std::string text = at_place([&] { return quote(name); }, read);
  return {std::move(name), std::move(text)};
}

CompleteOptions read_complete_options(const Json& question, const AskOptions& bounds) {
  allow_only(question, {"choices", "where", "on", "lock", "method", "top", "distinct", "cheapest",
                        "why", "hidden"});
  return {.method = parse_method(read_words(question, "method")),
          .top = read_count(question, "top", bounds.max_top),
          .why = read_flag(question, "why"),
          .hidden = read_flag(question, "hidden"),
          .cheapest = read_flag(question, "cheapest"),
          .distinct = read_count(question, "distinct", limits::attributes)};
}

RecommendOptions read_recommend_options(const Json& question, const Configuration& configuration) {
  allow_only(question,
             {"choices", "where", "on", "lock", "only", "chosen", "why", "hidden", "forces"});
  return {.attributes = configuration.attributes_named(read_names(question, "only")),
          .chosen = read_flag(question, "chosen"),
          .hidden = read_flag(question, "hidden"),
          .why = read_flag(question, "why"),
          .forces = read_flag(question, "forces")};
}

bool is_plain(const Json& question) {
  for (const char* key : {"why", "hidden", "cheapest", "where", "on", "top", "forces"}) {
    const Json* option = find_option(question, key);
    if (option != nullptr && *option != false && *option != Json("") && *option != 1) return false;
  }
  return true;
}

Reply answer(Configuration& configuration, Query query, const Json& json,
             const AskOptions& limits) {
  if (!json.is_object()) {
    throw Error(R"(send {"choices": {name: value, …}}, or several of these as {"batch": […]})");
  }
  const Schema& schema = configuration.model().schema();
  const auto reply = [&](const auto& result) -> Reply {
    return {configuration.to_json(result), static_cast<Outcome>(result.index())};
  };
  if (query == Query::complete) {
    const CompleteOptions options = read_complete_options(json, limits);
    configuration.set_question(read_question(json, schema));
    return reply(configuration.complete(options));
  }
  const RecommendOptions options = read_recommend_options(json, configuration);
  configuration.set_question(read_question(json, schema));
  return reply(configuration.recommend(options));
}

}  // namespace

bool read_flag(const Json& question, std::string_view key) {
  const Json* flag = find_option(question, key);
  if (flag != nullptr && !flag->is_boolean()) fail("\"{}\" must be true or false", key);
  return flag != nullptr && flag->get<bool>();
}

std::string read_words(const Json& question, std::string_view key) {
  const Json* words = find_option(question, key);
  return words == nullptr ? "" : as_string(*words, fmt::format("\"{}\"", key));
}

std::vector<std::string> read_names(const Json& question, std::string_view key) {
  std::vector<std::string> names;
  if (const Json* list = find_option(question, key)) {
    for (const Json& name : as_array(*list, fmt::format("\"{}\"", key))) {
      names.push_back(as_text(name, "a name"));
    }
  }
  return names;
}

std::size_t read_count(const Json& question, std::string_view key, std::size_t most) {
  const Json* given = find_option(question, key);
  // JSON has one type of number, and many clients write 2 as 2.0.
  const double count = given == nullptr ? 1 : as_number(*given, fmt::format("\"{}\"", key));
  if (count < 1 || count > static_cast<double>(most) || count != std::trunc(count)) {
    fail(R"("{}" must be from 1 to {}, and a whole number)", key, most);
  }
  return static_cast<std::size_t>(count);
}

Question read_question(const Json& json, const Schema& schema) {
  constexpr const char* shapes = R"("choices" must be {name: value, …} or [[name, value], …])";
  Question question{.where = read_words(json, "where"),
                    .on = read_words(json, "on"),
                    .lock = read_names(json, "lock")};
  const Json* choices = find_option(json, "choices");
  if (choices == nullptr) return question;
  if (!choices->is_structured()) throw Error(shapes);
  question.choices.reserve(choices->size());
  for (auto entry = choices->begin(); entry != choices->end(); ++entry) {
    if (choices->is_object()) {
      question.choices.push_back(read_choice(entry.key(), *entry, schema));
    } else if (entry->is_array() && entry->size() == 2) {
      question.choices.push_back(
          read_choice(as_text(entry->front(), "a name"), entry->back(), schema));
    } else {
      throw Error(shapes);
    }
  }
  return question;
}

Reply Configuration::ask(Query query, std::string_view question, const AskOptions& options) {
  const Json json = parse_json(question);
  const Json* batch = find_member(json, "batch");
  if (batch == nullptr) {
    if (options.admit && !options.admit(1, is_plain(json))) return {};
    Reply reply = answer(*this, query, json, options);
    if (options.on_answer) options.on_answer(reply.outcome, reply.json.size());
    return reply;
  }
  if (json.size() > 1) fail(R"("batch" stands alone: put choices and options in its questions)");
  as_array(*batch, R"("batch")");
  if (options.admit && !options.admit(batch->size(), false)) return {};
  std::string text = R"({"answers":[)";
  for (const Json& one : *batch) {
    Reply reply;
    try {
      reply = answer(*this, query, one, options);
    } catch (const Error& error) {
      reply = {dump_json({{"error", error.what()}}), Outcome::invalid};
    }
    if (text.back() != '[') text += ',';
    text += reply.json;
    if (options.on_answer) options.on_answer(reply.outcome, text.size());
  }
  return {.json = std::move(text += "]}")};
}

}  // namespace conet
