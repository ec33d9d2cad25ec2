#include "learn/switches/regions.hpp"

#include "net/co/conditions.hpp"

namespace conet::learn {

void Regions::bind(std::unique_ptr<RowIndex> index, MakeFitter make_fitter) {
  if (regions_.empty()) regions_.emplace_back().switches = AttributeSet(index->domains().size());
  index_ = std::move(index);
  make_fitter_ = std::move(make_fitter);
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
  region.fitter = make_fitter_(*index_, region.rows);
}

}  // namespace conet::learn
