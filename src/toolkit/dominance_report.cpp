// The result of `compare`, in words and as JSON.
#include <fmt/core.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "conet/dominance.hpp"

namespace conet {
namespace {

std::string describe_chain(const Direction& direction, std::string_view better,
                           std::string_view worse, const Schema& schema) {
  if (direction.dominates != true) return {};
  std::string text = fmt::format("The {} dominates the {}, by {}:\n", better, worse,
                                 count_of(direction.swaps.size(), "worsening swap"));
  for (const auto [attribute, from, to] : direction.swaps) {
    text +=
        fmt::format("  {}: {} -> {}\n", printable(schema.name(attribute)),
                    printable(schema.text(attribute, from)), printable(schema.text(attribute, to)));
  }
  return text;
}

std::string describe_gap(const Direction& direction, std::string_view better,
                         std::string_view worse) {
  if (direction.dominates == true) return {};
  if (direction.dominates) return fmt::format("The {} does not dominate the {}.\n", better, worse);
  return fmt::format("The budget ran out before showing whether the {} dominates the {}.\n", better,
                     worse);
}

Json swaps_json(std::span<const Swap> swaps, const Schema& schema) {
  Json list = Json::array();
  for (const auto [attribute, from, to] : swaps) {
    list.push_back({{"attribute", schema.name(attribute)},
                    {"from", schema.text(attribute, from)},
                    {"to", schema.text(attribute, to)}});
  }
  return list;
}

Json answer_json(const Direction& direction) {
  return direction.dominates ? Json(*direction.dominates) : Json();
}

}  // namespace

std::string describe(const Comparison& comparison, const Schema& schema) {
  if (comparison.result == Dominance::equal) return "The two are equal.\n";
  if (comparison.result == Dominance::incomparable) {
    return "The two are incomparable: neither dominates the other.\n";
  }
  if (comparison.decided_by) {
    return fmt::format(
        "The {} is better: {} is the most important attribute on which they differ.\n",
        name_of(comparison.result), printable(schema.name(*comparison.decided_by)));
  }
  std::string text = describe_chain(comparison.first_over_second, "first", "second", schema) +
                     describe_chain(comparison.second_over_first, "second", "first", schema);
  if (comparison.result == Dominance::both) {
    return "The net is inconsistent: each dominates the other.\n" + text;
  }
  if (comparison.result != Dominance::unknown) return text;
  return "The result is unknown.\n" + text +
         describe_gap(comparison.first_over_second, "first", "second") +
         describe_gap(comparison.second_over_first, "second", "first");
}

std::string to_json(const Comparison& comparison, const Schema& schema) {
  const Direction& forward = comparison.first_over_second;
  const Direction& backward = comparison.second_over_first;
  Json result = {
      {"result", name_of(comparison.result)},
      {"swaps", swaps_json((forward.dominates == true ? forward : backward).swaps, schema)}};
  if (comparison.result == Dominance::both)
    result["reverse_swaps"] = swaps_json(backward.swaps, schema);
  if (comparison.decided_by) result["decided_by"] = schema.name(*comparison.decided_by);
  result["first_dominates"] = answer_json(forward);
  result["second_dominates"] = answer_json(backward);
  result["visited"] = comparison.visited;
  return dump_json(result);
}

}  // namespace conet
