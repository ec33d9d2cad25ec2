// Divides the products into regions, and gives each a fitter for rules or for full tables.
#include "learn/switches/regions.hpp"

#include <cmath>

#include "learn/short_nets/table_fitter.hpp"
#include "learn/trees/tree_grower.hpp"
#include "net/co/conditions.hpp"

namespace conet::learn {
namespace {

/// A test may pay only together with those below it, so a few that lose are tried in a row.
constexpr TreeLimits rule_limits{.patience = 6};

TreeCosts rule_costs(const std::vector<double>& miss_bits) {
  const auto leaf_bits = [miss_bits](AttributeId target, std::span<const double> counts) {
    double misses = 0;
    for (std::size_t rank = 1; rank < counts.size(); ++rank) misses += counts[rank];
    return misses * miss_bits[target];
  };
  // A rule names a parent, and says which conditions it keeps. Pruning drops some rules later, so
  // this is on the low side.
  return {.leaf_bits = leaf_bits,
          .split_bits = 2.5 + 0.8 * std::log2(miss_bits.size()),
          .miss_bits = miss_bits};
}

}  // namespace

void Regions::bind(std::unique_ptr<RowIndex> index, std::vector<double> miss_bits) {
  if (regions_.empty()) regions_.emplace_back().switches = AttributeSet(index->domains().size());
  index_ = std::move(index);
  miss_bits_ = std::move(miss_bits);
  for (Region& region : regions_) {
    region.rows = index_->select(index_->all_rows(), region.context);
    forget(region);
  }
}

Region& Regions::divide(Region& parent, const Condition& condition) {
  const auto add = [&](Condition side) -> Region& {
    Region& region = regions_.emplace_back();
    region.parent = &parent;
    region.context = parent.context;
    require(region.context, side);
    region.switches = parent.switches;
    region.switches.insert(side.attribute);
    region.rows = index_->select(parent.rows, side);
    region.condition = std::move(side);
    forget(region);
    return region;
  };
  Region& inside = add(condition);
  Region& outside = add({condition.attribute,
                         other_values(condition.values, index_->domains()[condition.attribute])});
  inside.sibling = &outside;
  outside.sibling = &inside;
  return inside;
}

void Regions::try_harder() {
  for (Region& region : regions_) region.fitter->try_harder();
}

void Regions::forget(Region& region) {
  if (tables_ == Tables::full) {
    region.fitter = std::make_unique<TableFitter>(*index_, region.rows, miss_bits_, meter_);
  } else {
    region.fitter = std::make_unique<TreeGrower>(*index_, region.rows, rule_costs(miss_bits_),
                                                 rule_limits, meter_);
  }
}

}  // namespace conet::learn
