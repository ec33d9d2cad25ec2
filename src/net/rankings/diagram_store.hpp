// Decision diagrams that are built piece by piece, with the two reductions of Bryant (1986): equal
// pieces are stored once, and a test that changes nothing is left out. So equal links mean equal
// functions. The converse does not hold, because attributes are tested in no fixed order.
//
// Invariant: a node's children are stored before it.
#pragma once

#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "net/co/rule_diagram.hpp"

namespace conet {

class DiagramStore {
 public:
  using Link = RuleDiagram::Link;
  using Outcome = RuleDiagram::Outcome;

  /// A test of `attribute`, with one link per value. Throws an Error past the size limit.
  Link branch(AttributeId attribute, std::vector<Link> links);
  /// The diagram, with its outcomes renamed.
  Link copy(const RuleDiagram& diagram,
            const std::function<Outcome(Outcome)>& rename = std::identity());

  /// What is left of a diagram once a choice is made.
  Link restrict(Link root, Choice choice);
  /// Sorted.
  const std::vector<AttributeId>& tested_attributes(Link root);

  /// Visits conditions that exclude each other and together cover every case. They come in the
  /// order tested, so that rules made of them compile back to a diagram as small.
  void for_each_path(Link root, const std::function<void(const When&, Outcome)>& visit) const;

 private:
  using Node = std::pair<AttributeId, std::vector<Link>>;

  /// Children before their parents.
  [[nodiscard]] std::vector<Link> nodes_below(Link root) const;

  std::map<Node, Link> index_;
  std::vector<const Node*> nodes_;
  std::size_t size_ = 0;
  std::map<Link, std::vector<AttributeId>> tested_;
  std::map<std::tuple<Link, AttributeId, ValueId>, Link> restricted_;
};

}  // namespace conet
