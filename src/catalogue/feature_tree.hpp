// A feature model's tree, kept so that a product can be shown as its modeller arranged it. What the
// tree means is in the catalogue's rules.
#pragma once

#include <cstdint>
#include <limits>

#include "conet/ids.hpp"

namespace conet {

struct TreeFeature {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  /// It may be hidden.
  AttributeId attribute{};
  /// The first of its values that means that it is selected.
  ValueId selected{};
  /// The parent's position in the tree, which is earlier, or `none` for a root.
  std::uint32_t parent = none;
  bool is_mandatory = false;
  /// Whether it only arranges others.
  bool is_abstract = false;
  /// The position of its group's first member, or `none` where it is free of its siblings.
  std::uint32_t group = none;
  /// With the parent, between so many of the group are selected: 1 and 1 for alternatives.
  std::uint32_t least = 0;
  std::uint32_t most = 0;

  bool operator==(const TreeFeature&) const = default;
};

}  // namespace conet
