#include "server/http.hpp"

#include <boost/beast/http/status.hpp>

#include "base/json.hpp"

namespace conet::server {

Response make_response(Status status, std::string_view content_type, std::string body) {
  return {status, content_type, std::make_shared<const std::string>(std::move(body)), {}};
}

std::string error_json(std::string_view message) {
  return dump_json({{"error", message}});
}

Response error_response(const Refusal& refusal) {
  Response response = make_response(refusal.status, json_type, error_json(refusal.message) + "\n");
  if (refusal.status == Status::too_many_requests) response.add_header("Retry-After", "1");
  return response;
}

void write_head(const Response& response, bool keep_alive, std::string& out) {
  namespace http = boost::beast::http;
  const auto code = static_cast<unsigned>(response.status);
  out.assign("HTTP/1.1 ").append(std::to_string(code)).append(" ");
  out.append(std::string_view(http::obsolete_reason(http::int_to_status(code)))).append("\r\n");
  if (response.status != Status::no_content) {
    out.append("Content-Type: ").append(response.content_type).append("\r\n");
    out.append("Content-Length: ").append(std::to_string(response.body->size())).append("\r\n");
  }
  out.append(keep_alive ? "Connection: keep-alive\r\n" : "Connection: close\r\n");
  out.append("Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n");
  out.append(response.headers).append("\r\n");
}

}  // namespace conet::server
