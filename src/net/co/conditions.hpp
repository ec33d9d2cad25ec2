// Checking and wording the conditions of rules, for every kind of net.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/co_net.hpp"

namespace conet {

/// Does the work, and names the attribute in any Error from it.
template <typename Work>
decltype(auto) at_attribute(const Schema& schema, AttributeId attribute, const Work& work) {
  return at_place([&] { return "attribute " + quote(schema.name(attribute)); }, work);
}

/// Sorts each condition's values. Throws an Error for an id out of range, a repeated attribute, an
/// empty list of values, or a condition on `owner` itself.
void normalise_when(When& when, AttributeId owner, const Schema& schema);

/// The values of the domain that are not in the sorted list.
std::vector<ValueId> other_values(const std::vector<ValueId>& values, std::size_t domain);

/// Sorted and distinct: `parents` and the attributes that `when` mentions.
void add_mentioned(std::vector<AttributeId>& parents, const When& when);

/// The numbers from `min` to `max`. At most one of them is open_value, which sets no bound.
struct Range {
  ValueId min;
  ValueId max;
};

/// Absent unless the condition holds for a run of neighbouring numbers, and for nothing else.
std::optional<Range> as_range(const Condition& condition, const Schema& schema);

/// "line = cargo and frame in {steel, alloy} and width >= 600", safe for a terminal.
std::string describe(const When& when, const Schema& schema);

/// "line, frame and motor", safe for a terminal.
std::string list_names(std::span<const AttributeId> attributes, const Schema& schema);

}  // namespace conet
