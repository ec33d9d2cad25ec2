// Which sites may use the service through a visitor's browser.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/http.hpp"
#include "server/settings.hpp"

namespace conet::server {

class Access {
 public:
  /// Throws an Error for a host or an origin that no browser would send.
  Access(const Settings& settings, bool listens_on_loopback);

  /// Throws a Refusal for a host or an origin that is not allowed.
  void check(const Request& request) const;
  /// Lets an allowed origin read the response.
  void share(const Request& request, Response& response) const;
  /// The Content-Security-Policy of a page that shows these images.
  [[nodiscard]] std::string page_policy(const std::set<std::string>& images) const;

 private:
  [[nodiscard]] bool is_allowed_origin(std::string_view origin) const;

  bool checks_host_;
  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
};

}  // namespace conet::server
