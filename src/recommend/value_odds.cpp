#include "recommend/value_odds.hpp"

#include "base/fail.hpp"

namespace conet::recommend {

ValueOdds::ValueOdds(const RecommenderParts& parts, const Catalogue* catalogue)
    : parts_(&parts),
      schema_(catalogue != nullptr ? catalogue->shared_schema() : parts.schema),
      predictor_(parts),
      chances_(ValueNumbering(*schema_).largest_domain()) {
  if (catalogue == nullptr) return;
  if (catalogue->base_schema().attributes() != parts.schema->attributes()) {
    fail("the catalogue was compiled for another model");
  }
  feasibility_.emplace(*catalogue);
}

std::span<double> ValueOdds::unconstrained(RowView row, AttributeId attribute) {
  const std::span chances(chances_.data(), schema_->domain_size(attribute));
  if (attribute < parts_->numbering.attributes()) {
    predictor_.predict(row, attribute, chances);
  } else {
    // The history says nothing about hidden attributes.
    std::fill(chances.begin(), chances.end(), 1 / static_cast<double>(chances.size()));
  }
  return chances;
}

std::span<double> ValueOdds::of(RowView row, AttributeId attribute) {
  const std::span<double> chances = unconstrained(row, attribute);
  if (!feasibility_) return chances;
  const ValueSet& valid = feasibility_->valid_values_of(attribute, row);
  double total = 0;
  for (const ValueId value : schema_->value_ids(attribute)) {
    if (!valid.contains(attribute, value)) chances[value] = 0;
    total += chances[value];
  }
  if (total == 0) return chances;
  for (double& chance : chances) chance /= total;
  return chances;
}

ValueId likeliest_of(std::span<const double> chances) {
  const auto best = std::max_element(chances.begin(), chances.end());
  return *best > 0 ? static_cast<ValueId>(best - chances.begin()) : open_value;
}

}  // namespace conet::recommend
