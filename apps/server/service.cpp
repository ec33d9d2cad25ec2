#include "server/service.hpp"

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "server/embedded_files.hpp"
#include "server/served_model.hpp"

namespace conet::server {
namespace {

constexpr std::size_t max_quick_body_bytes = 8 << 10;

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : json_type;
}

/// The response to a method that the route does not act on.
std::optional<Response> answer_other_method(Route route, const Request& request) {
  const std::string& method = request.method;
  const bool takes_body = route == Route::complete || route == Route::recommend;
  if (takes_body ? method == "POST" : method == "GET" || method == "HEAD") return std::nullopt;
  Response response =
      method == "OPTIONS"
          ? make_response(Status::no_content, "", "")
          : error_response({Status::method_not_allowed,
                            request.path + " takes " + (takes_body ? "POST" : "GET")});
  response.add_header("Allow", takes_body ? "POST, OPTIONS" : "GET, HEAD, OPTIONS");
  return response;
}

Response from_model(const ServedModel& model, std::shared_ptr<const std::string> body) {
  Response response{Status::ok, json_type, std::move(body), {}};
  response.add_header("Conet-Model", model.fingerprint());
  return response;
}

}  // namespace

Refusal out_of_time() {
  return {Status::unprocessable_content,
          "the answer takes longer than the time limit; ask for less, or see --timeout"};
}

Service::Service(Model model, const Settings& settings, bool listens_on_loopback)
    : title_(settings.title), access_(settings, listens_on_loopback) {
  replace_model(std::move(model));
  for (const auto& [name, content] : embedded_files()) {
    Response response = make_response(Status::ok, content_type_of(name), std::string(content));
    response.add_header("Content-Security-Policy", access_.page_policy());
    files_.emplace(name == "index.html" ? "/" : "/" + std::string(name), std::move(response));
  }
}

void Service::replace_model(Model model) {
  // Both the making of the new one and the freeing of the old one happen outside the lock.
  auto served = std::make_shared<ServedModel>(std::move(model), title_);
  const std::scoped_lock lock(mutex_);
  model_.swap(served);
}

std::shared_ptr<ServedModel> Service::current_model() {
  const std::scoped_lock lock(mutex_);
  return model_;
}

Route Service::route_of(std::string_view path) const {
  if (path == "/v1/complete") return Route::complete;
  if (path == "/v1/recommend") return Route::recommend;
  if (path == "/v1/model") return Route::model;
  if (path == "/health") return Route::health;
  if (path == "/metrics") return Route::metrics;
  return files_.contains(path) ? Route::file : Route::unknown;
}

std::optional<Response> Service::answer_at_once(const Request& request) {
  return respond(request, std::nullopt);
}

Response Service::answer(const Request& request, Clock::time_point deadline) {
  return *respond(request, deadline);
}

Response Service::refuse(const Request& request, const Refusal& refusal) const {
  Response response = error_response(refusal);
  access_.share(request, response);
  return response;
}

/// The service's one error boundary.
std::optional<Response> Service::respond(const Request& request, Deadline deadline) {
  try {
    access_.check(request);
    std::optional<Response> response = dispatch(request, deadline);
    if (response) access_.share(request, *response);
    return response;
  } catch (const Refusal& refusal) {
    return refuse(request, refusal);
  } catch (const Error& error) {
    return refuse(request, {Status::bad_request, error.what()});
  } catch (const std::exception& error) {
    return refuse(request, {Status::internal_error, error.what()});
  }
}

std::optional<Response> Service::dispatch(const Request& request, Deadline deadline) {
  const Route route = route_of(request.path);
  if (route == Route::unknown) {
    throw Refusal{Status::not_found,
                  "there is nothing at " + quote(request.path) + "; /openapi.json lists the paths"};
  }
  if (std::optional<Response> response = answer_other_method(route, request)) return response;
  switch (route) {
    case Route::health:
      return make_response(Status::ok, json_type, "{\"status\":\"ok\"}\n");
    case Route::metrics:
      return make_response(Status::ok, "text/plain; version=0.0.4; charset=utf-8",
                           metrics_.text(current_model()->loaded()));
    case Route::model: {
      const std::shared_ptr<ServedModel> model = current_model();
      return from_model(*model, model->summary());
    }
    case Route::file:
      return files_.find(request.path)->second;
    default:
      return answer_body(route, request.body, deadline);
  }
}

std::optional<Response> Service::answer_body(Route route, std::string_view body,
                                             Deadline deadline) {
  const std::shared_ptr<ServedModel> model = current_model();
  if (!deadline && (body.size() > max_quick_body_bytes || !model->is_quick(route))) {
    return std::nullopt;
  }
  const Clock::time_point start = Clock::now();
  const Json json = parse_json(body);
  std::string text;
  if (find_member(json, "batch") != nullptr) {
    if (!deadline) return std::nullopt;
    text = answer_batch(route, json, *model, *deadline);
  } else {
    try {
      const Question question = read_question(route, json, model->schema());
      if (!deadline && !question.is_plain()) return std::nullopt;
      metrics_.count_question(model->answer(question, text));
      if (question.is_plain()) model->note_plain_question(route, Clock::now() - start);
    } catch (const Error&) {
      // Finding the nearest spellings among many values takes time too.
      model->note_plain_question(route, Clock::now() - start);
      metrics_.count_question(Outcome::invalid);
      throw;
    }
  }
  text += '\n';
  return from_model(*model, std::make_shared<const std::string>(std::move(text)));
}

std::string Service::answer_batch(Route route, const Json& body, ServedModel& model,
                                  Clock::time_point deadline) {
  if (body.size() > 1) fail(R"("batch" stands alone: put choices and options in its questions)");
  const Json& questions = as_array(member(body, "batch"), R"("batch")");
  if (questions.size() > max_batch_questions) {
    throw Refusal{Status::content_too_large, "the batch is longer than the limit of " +
                                                 count_of(max_batch_questions, "question")};
  }
  std::string text = R"({"answers":[)";
  for (const Json& question : questions) {
    if (Clock::now() > deadline) throw out_of_time();
    if (text.size() > max_batch_answer_bytes) {
      throw Refusal{Status::unprocessable_content, "the answers are larger than the limit of " +
                                                       count_of(max_batch_answer_bytes, "byte") +
                                                       "; send smaller batches"};
    }
    if (text.back() != '[') text += ',';
    try {
      metrics_.count_question(model.answer(read_question(route, question, model.schema()), text));
    } catch (const Error& error) {
      metrics_.count_question(Outcome::invalid);
      text += error_json(error.what());
    }
  }
  return text += "]}";
}

}  // namespace conet::server
