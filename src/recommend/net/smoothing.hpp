// From a rule's counts to its shares. Ten orders that all took a rack do not prove that the next
// one will, so some of a leaf's weight goes to the shares of the node above it:
//
//   share(v) = (count(v) − discount + (strength + discount × values seen) × above(v))
//              / (orders + strength)
//
// This is the predictive rule of Pitman and Yor's process. Strength and discount are chosen for
// each attribute, as those with which every order is best predicted from all the others. So where
// the rules have no exceptions, hardly any weight moves.
#pragma once

#include <span>
#include <vector>

#include "recommend/net/share_tree.hpp"

namespace conet::recommend {

/// For each leaf, a share for each value of the attribute. All are positive, and add up to 1.
std::vector<float> smooth_shares(const ShareTree& tree, const Attribute& attribute);
/// The same for a whole net, by cell.
std::vector<float> smooth_shares(const Net& net, const Schema& schema);

/// Puts neighbouring numbers together, in bins with about equally many orders. Returns each value's
/// bin, or nothing for an attribute that is no number or has few values.
std::vector<ValueId> bin_numbers(const Attribute& attribute, std::span<const double> orders);

}  // namespace conet::recommend
