// Rules that a person wrote into a learnt net. They are defaults, not evidence: one moves its
// attribute to its value wherever it applies and can be built, and says nothing about the others.
#pragma once

#include "recommend/learnt.hpp"

namespace conet::recommend {

struct Default {
  Choice value;
  /// Where it applies. The defaults of one attribute share no product.
  When when;
};

/// Marks the net's rules as learnt, and not written by hand.
void record_rules(const CoNet& net, Learnt& learnt);
/// Whether anything has changed since, the counts too.
bool is_edited(const CoNet& net, const Learnt& learnt);
std::vector<Default> find_defaults(const CoNet& net, const Learnt& learnt);

}  // namespace conet::recommend
