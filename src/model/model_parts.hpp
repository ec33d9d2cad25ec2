#pragma once

#include <mutex>

#include "base/json_fwd.hpp"
#include "conet/model.hpp"

namespace conet {

struct Model::Parts {
  Parts(AnyNet any, std::optional<Recommender> learnt, std::optional<Catalogue> constraints,
        std::shared_ptr<const Json> read_from = {});

  AnyNet net;
  std::optional<Recommender> recommender;
  std::optional<Catalogue> catalogue;
  /// The file that the model was read from, if any, less its catalogue. It is what gets written
  /// again, so that comments and other programs' keys survive.
  std::shared_ptr<const Json> document;
  /// A tree's CO-net can be far larger than the tree, and ranking or drawing needs none.
  mutable std::optional<CompiledNet> compiled;
  mutable std::mutex compiling;
};

}  // namespace conet
