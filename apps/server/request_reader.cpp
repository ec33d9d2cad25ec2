#include "server/request_reader.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <utility>

#include "base/text.hpp"
#include "server/settings.hpp"

namespace conet::server {
namespace {

namespace http = boost::beast::http;
using Parser = http::request_parser<http::string_body>;

[[noreturn]] void refuse_size(Status status, const char* part, std::uint64_t limit) {
  throw Refusal{status, std::string("the request's ") + part + " is larger than the limit of " +
                            count_of(limit, "byte")};
}

/// Refuses what this service and a proxy in front of it might read differently.
void check_header(const Parser& parser) {
  const auto& header = parser.get();
  const std::size_t hosts = header.count(http::field::host);
  if (hosts > 1 || (header[http::field::host].empty() && header.version() > 10)) {
    throw Refusal{Status::bad_request, "the request needs one Host header"};
  }
  if (header.count(http::field::transfer_encoding) > (parser.chunked() ? 1 : 0)) {
    throw Refusal{Status::bad_request, "the only transfer encoding is 'chunked'"};
  }
  const auto encoding = header[http::field::content_encoding];
  if (!encoding.empty() && !boost::beast::iequals(encoding, "identity")) {
    throw Refusal{Status::unsupported_media_type, "send the body without compression"};
  }
}

Request request_of(const Parser& parser) {
  const auto& header = parser.get();
  return {.method = header.method_string(),
          .path = header.target().substr(0, header.target().find('?')),
          .host = header[http::field::host],
          .origin = header[http::field::origin],
          .fetch_site = header["Sec-Fetch-Site"],
          .keep_alive = parser.keep_alive()};
}

}  // namespace

struct RequestReader::State {
  void restart() {
    parser.emplace();
    parser->header_limit(max_header_bytes);
    parser->body_limit(max_body_bytes);
    expects_continue = false;
  }

  /// Gives the parser what it takes of `rest`; false if it needs more.
  bool advance(std::string_view& rest) {
    const bool had_header = parser->is_header_done();
    boost::beast::error_code error;
    rest.remove_prefix(parser->put(boost::asio::buffer(rest.data(), rest.size()), error));
    // The parser sets no limit of its own on the lines around chunks.
    const bool has_endless_line = error == http::error::need_more && rest.size() > max_header_bytes;
    if (error == http::error::header_limit || has_endless_line) {
      refuse_size(Status::header_too_large, "header", max_header_bytes);
    }
    if (error == http::error::need_more) return false;
    if (error == http::error::body_limit) {
      refuse_size(Status::content_too_large, "body", max_body_bytes);
    }
    if (error) throw Refusal{Status::bad_request, "not valid HTTP: " + error.message()};
    if (!had_header && parser->is_header_done()) {
      check_header(*parser);
      request = request_of(*parser);
      expects_continue = boost::beast::iequals(parser->get()[http::field::expect], "100-continue");
    }
    return true;
  }

  std::uint64_t max_body_bytes;
  std::string unread;
  std::optional<Parser> parser;
  Request request;
  bool expects_continue = false;
};

RequestReader::RequestReader(std::uint64_t max_body_bytes) : state_(std::make_unique<State>()) {
  state_->max_body_bytes = max_body_bytes;
  state_->restart();
}

RequestReader::~RequestReader() = default;

void RequestReader::feed(std::string_view bytes) {
  state_->unread.append(bytes);
}

std::optional<Request> RequestReader::next() {
  State& state = *state_;
  std::string_view rest = state.unread;
  // Some clients end a body with a line break that its length leaves out.
  while (!state.parser->got_some() && (rest.starts_with('\r') || rest.starts_with('\n'))) {
    rest.remove_prefix(1);
  }
  while (!rest.empty() && !state.parser->is_done() && state.advance(rest)) {
  }
  state.unread.erase(0, state.unread.size() - rest.size());
  if (!state.parser->is_done()) return std::nullopt;
  state.request.body = std::move(state.parser->get().body());
  state.restart();
  return std::move(state.request);
}

bool RequestReader::has_begun() const {
  return state_->parser->got_some();
}

bool RequestReader::take_expectation() {
  return std::exchange(state_->expects_continue, false);
}

}  // namespace conet::server
