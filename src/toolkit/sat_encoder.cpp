// A diagram gets a variable for each node and outcome, which says that it is reached. The root is,
// and each link gives the clause "this node and this value imply that child".
#include "toolkit/sat_encoder.hpp"

#include <algorithm>
#include <cassert>

namespace conet {

SatEncoder::Values SatEncoder::new_values(std::size_t domain_size) {
  if (domain_size == 2) {
    const Literal is_first = new_literal();
    return {is_first, -is_first};
  }
  Values values(domain_size);
  for (Literal& value : values) value = new_literal();
  add_clause(values);
  return values;
}

void SatEncoder::add_copy(const Values& original, const Values& copy, Literal exception) {
  for (std::size_t value = 0; value < original.size(); ++value) {
    add_clause({exception, -original[value], copy[value]});
  }
}

SatEncoder::Outcomes SatEncoder::add_diagram(const RuleDiagram& diagram, const SymbolicRow& row) {
  Outcomes outcomes;
  const Literal first_node = variables() + 1;
  for (std::size_t node = 0; node < diagram.nodes().size(); ++node) new_literal();
  const auto reached = [&](RuleDiagram::Link link) {
    if (!RuleDiagram::is_leaf(link)) return first_node + static_cast<int>(link);
    Literal& outcome = outcomes[RuleDiagram::outcome_of(link)];
    if (outcome == 0) outcome = new_literal();
    return outcome;
  };
  add_clause({reached(diagram.root())});
  Literal here = first_node;
  for (const RuleDiagram::Node& node : diagram.nodes()) {
    const Values& values = row.at(node.attribute);
    const auto links = diagram.links(node);
    for (std::size_t value = 0; value < links.size(); ++value) {
      add_clause({-here, -values[value], reached(links[value])});
    }
    ++here;
  }
  return outcomes;
}

void SatEncoder::add_disagreement(const RuleDiagram& diagram, const SymbolicRow& first,
                                  const SymbolicRow& second, Literal condition) {
  const Outcomes of_first = add_diagram(diagram, first);
  const Outcomes of_second = add_diagram(diagram, second);
  for (const auto& [outcome, reached] : of_first) {
    add_clause({-condition, -reached, -of_second.at(outcome)});
  }
  // The first may as well have the lower outcome. With two outcomes, that settles both.
  add_clause({-condition, -of_first.rbegin()->second});
  add_clause({-condition, -of_second.begin()->second});
}

ValueId SatEncoder::value(const Values& values) const {
  const auto first = std::ranges::find_if(values, [&](Literal literal) { return holds(literal); });
  assert(first != values.end());
  return static_cast<ValueId>(first - values.begin());
}

Row SatEncoder::alternative(const SymbolicRow& row) const {
  Row chosen;
  for (const auto& [attribute, values] : row) chosen.push_back(value(values));
  return chosen;
}

}  // namespace conet
