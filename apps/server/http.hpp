// Requests and responses as plain values, so that all but the sockets can be tested without them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace conet::server {

enum class Status : unsigned {
  ok = 200,
  no_content = 204,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  content_too_large = 413,
  unsupported_media_type = 415,
  unprocessable_content = 422,
  too_many_requests = 429,
  header_too_large = 431,
  internal_error = 500
};

struct Request {
  std::string method;
  /// Without the query string.
  std::string path;
  /// Headers are empty if absent.
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string body;
  bool keep_alive = false;
};

struct Response {
  void add_header(std::string_view name, std::string_view value) {
    headers.append(name).append(": ").append(value).append("\r\n");
  }

  Status status = Status::ok;
  std::string_view content_type;
  /// Shared, since the model's description is large and the same for everyone.
  std::shared_ptr<const std::string> body;
  std::string headers;
};

/// Thrown for a request that is refused with another status than an Error's 400.
struct Refusal {
  Status status;
  std::string message;
};

inline constexpr std::string_view json_type = "application/json";

Response make_response(Status status, std::string_view content_type, std::string body);
/// {"error": message}
std::string error_json(std::string_view message);
Response error_response(const Refusal& refusal);

/// The status line and the headers.
void write_head(const Response& response, bool keep_alive, std::string& out);

}  // namespace conet::server
