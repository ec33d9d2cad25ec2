// The questions that a diagram and the SAT solver each answer in their own way.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "conet/value_set.hpp"

namespace conet {

/// Positions in a list of choices, ascending.
using Positions = std::vector<std::size_t>;

/// It covers the schema's first attributes, as many as its rows have. The catalogue must not be
/// empty, and every chosen value must be live. Sets come in empty.
class Reasoner {
 public:
  virtual ~Reasoner() = default;

  virtual bool is_buildable(RowView choices) = 0;
  /// On success only, writes a buildable product that extends `choices`, near `hint` if that is
  /// easy. An attribute that is left open there may take any live value.
  virtual bool find_product(RowView choices, RowView hint, RowSpan product) = 0;

  virtual void valid_values(RowView choices, ValueSet& valid) = 0;
  virtual void valid_values_of(AttributeId attribute, RowView choices, ValueSet& valid) = 0;

  /// The smallest sets of `droppable` without which the others go with `kept`: the first `limit`
  /// in lexicographic order.
  virtual std::vector<Positions> smallest_drops(std::span<const Choice> droppable, Choice kept,
                                                std::size_t limit) = 0;
};

}  // namespace conet
