// Proposes contexts that would mend a model's errors. As in gradient boosting, a context is judged
// by how well the errors that it has seen so far predict the next one, which takes one cheap pass.
#pragma once

#include <span>
#include <vector>

#include "codec/table/features.hpp"

namespace conet::codec {

/// A binary decision as a model made it.
struct Outcome {
  std::uint32_t row;
  std::uint32_t decision;
  /// The bit minus its predicted chance.
  float error;
  /// The chance times its complement.
  float variance;
};

/// A few contexts made of `candidates`, the most promising first. None is among `present`.
std::vector<Context> propose_contexts(Features& features, std::span<const Outcome> outcomes,
                                      std::span<const Feature> candidates,
                                      std::span<const Context> present);

}  // namespace conet::codec
