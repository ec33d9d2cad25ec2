// Which sites may use the service through a visitor's browser.
#pragma once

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
  /// The page's Content-Security-Policy.
  [[nodiscard]] const std::string& page_policy() const { return page_policy_; }

 private:
  [[nodiscard]] bool is_allowed_origin(std::string_view origin) const;

  bool checks_host_;
  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
  std::string page_policy_;
};

}  // namespace conet::server
