#pragma once

#include <string>

#include "conet/io.hpp"

namespace conet::codec {

/// Cuts the input into blocks, at line ends where it can. Empty input gives one empty block.
class BlockReader {
 public:
  explicit BlockReader(Source& source) : source_(source) {}

  [[nodiscard]] bool at_end() const { return source_ended_ && waiting_.empty(); }
  std::string next();

 private:
  void fill();
  [[nodiscard]] std::size_t block_size() const;

  Source& source_;
  std::string waiting_;
  bool source_ended_ = false;
};

}  // namespace conet::codec
