// A budget or a value that is ruled out costs about the same whoever asks. Any other wish is a
// program of the visitor's own, which may take up to the time limit. Those have their own lane, so
// that they keep only each other waiting.
#include "server/lanes.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace conet::server {
namespace {

/// Parsing more would hold up an event loop for over a millisecond. No click is this large.
constexpr std::size_t max_parsed_bytes = 64 << 10;

/// Without the spaces and the quotes around it.
std::string_view bare(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// "price <= 4000" or "colour != black".
bool is_ordinary(std::string_view wish, const Schema& schema) {
  if (const std::size_t sign = wish.find("!="); sign != std::string_view::npos) {
    const auto attribute = schema.find(bare(wish.substr(0, sign)));
    return attribute && schema.find(*attribute, bare(wish.substr(sign + 2)));
  }
  const std::size_t sign = wish.find('<');
  return sign != std::string_view::npos && bare(wish.substr(0, sign)) == "price" &&
         wish.find_first_not_of("= .0123456789", sign + 1) == std::string_view::npos;
}

bool has_own_wish(const nlohmann::json& question, const Schema& schema) {
  constexpr std::string_view joint = " and ";
  const auto where = question.find("where");
  if (where == question.end() || !where->is_string()) return false;
  for (std::string_view rest = where->get_ref<const std::string&>(); !rest.empty();) {
    const std::string_view wish = rest.substr(0, rest.find(joint));
    if (!is_ordinary(wish, schema)) return true;
    rest.remove_prefix(std::min(rest.size(), wish.size() + joint.size()));
  }
  return false;
}

}  // namespace

Lane lane_of(std::string_view body, const Schema& schema) {
  if (body.size() > max_parsed_bytes) {
    // A key can be spelt with escapes.
    const bool may_wish = body.find(R"("where")") != std::string_view::npos ||
                          body.find(R"(\u00)") != std::string_view::npos;
    return may_wish ? Lane::wish : Lane::batch;
  }
  const nlohmann::json json = nlohmann::json::parse(body, nullptr, false);
  const auto is_own = [&](const nlohmann::json& question) {
    return has_own_wish(question, schema);
  };
  if (const auto batch = json.find("batch"); batch != json.end()) {
    return std::any_of(batch->begin(), batch->end(), is_own) ? Lane::wish : Lane::batch;
  }
  if (is_own(json)) return Lane::wish;
  constexpr std::array costly{"why", "top", "hidden", "where", "cheapest", "forces"};
  const bool is_costly = std::ranges::any_of(costly, [&](auto key) { return json.contains(key); });
  return is_costly ? Lane::costly : Lane::plain;
}

}  // namespace conet::server
