// Gives each value that never sold a share, and a value for the tests to see. docs/recommending.md
// has the cases.
#include "recommend/net/options.hpp"

#include <algorithm>
#include <optional>

#include "catalogue/catalogue_data.hpp"
#include "catalogue/options/options_table.hpp"

namespace conet::recommend {
namespace {

/// The values that nobody has bought share so much of what the sold ones get: enough to be offered,
/// and too little to displace a sold one.
constexpr float unsold_share = 0.005F;
/// Beside an older value that is still sold, so many orders of its own halve what a value inherits.
constexpr double telling_orders = 10;

bool is_withdrawn(const Catalogue& catalogue, Choice value) {
  return !CatalogueData::of(catalogue).live.contains(value.attribute, value.value) ||
         std::ranges::any_of(options_of(catalogue)->rows, [&](const OptionRow& row) {
           return row.option == value && !row.until.empty();
         });
}

}  // namespace

Options::Options(const Net& net, const Schema& sold, const Catalogue* catalogue) {
  const Schema& schema = catalogue != nullptr ? *catalogue->visible_schema() : sold;
  of = ValueTable<Option>(schema);
  for (const AttributeId attribute : sold.ids()) {
    for (const ValueId value : sold.value_ids(attribute)) of[attribute][value] = {value, value};
    const std::size_t unsold = schema.domain_size(attribute) - sold.domain_size(attribute);
    const Counts& counts = net[attribute].nodes[0].counts;
    for (std::size_t index = sold.domain_size(attribute); index < of[attribute].size(); ++index) {
      const float share = unsold_share / static_cast<float>(unsold);
      // A number that nobody has ordered behaves like its neighbour that somebody has.
      const std::optional<double> number = schema.number(attribute, static_cast<ValueId>(index));
      const ValueId neighbour = number ? sold.nearest(attribute, *number) : open_value;
      const ValueId seen_as = neighbour != open_value ? neighbour
                              : counts.empty()
                                  ? ValueId{}
                                  : std::ranges::max(counts, {}, &ValueCount::count).value;
      of[attribute][index] = {neighbour, seen_as, share};
    }
  }
  if (catalogue == nullptr || options_of(*catalogue) == nullptr) return;
  for (const auto [attribute, value, older] : likes_in(*options_of(*catalogue))) {
    if (attribute >= sold.size() || older >= sold.domain_size(attribute)) continue;
    // The orders of a value that has replaced another say more only once they are as many.
    const double prior = is_withdrawn(*catalogue, {attribute, older})
                             ? std::max(telling_orders, net[attribute].orders_of(older))
                             : telling_orders;
    const auto part = static_cast<float>(prior / (prior + net[attribute].orders_of(value)));
    inheritances.push_back({{attribute, value}, older, part});
    const bool has_sold = value < sold.domain_size(attribute);
    of[attribute][value] = {has_sold ? value : older, part > 0.5F ? older : value};
  }
}

}  // namespace conet::recommend
