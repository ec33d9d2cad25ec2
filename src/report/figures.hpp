// The sections of a report, as the JSON that docs/reports.md describes.
#pragma once

#include "base/json.hpp"
#include "report/share_cache.hpp"

namespace conet::report {

/// A page with more cards is slow to open, and nobody reads it.
inline constexpr std::size_t most_cards = 150;

/// {"orders", "first_date", "last_date"}
Json history_json(const HistorySummary& history);
/// Adds "attributes", with their take rates and what drives them, and the strongest "findings".
void add_attributes(Json& figures, ShareCache& marginals);
Json options_sold_together(ShareCache& marginals);
Json customer_segments(ShareCache& marginals);
/// Adds "periods" and "trends".
void add_trends(Json& figures, const Model& model);
Json weak_options(const ShareCache& marginals);

/// The page for all of them. `rules` is plain text.
std::string report_page(const Json& figures, std::string_view rules);

/// {"attribute", "value"}
inline Json choice_json(Choice choice, const Schema& schema) {
  return {{"attribute", schema.name(choice.attribute)},
          {"value", schema.text(choice.attribute, choice.value)}};
}

/// Whether the value means that nothing is taken, so that nobody would say that it sells.
inline bool is_absence(Choice choice, const Schema& schema) {
  const std::string& text = schema.text(choice.attribute, choice.value);
  return text == none_text || text == "no" || text == "No";
}

}  // namespace conet::report
