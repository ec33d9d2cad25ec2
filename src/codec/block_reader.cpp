#include "codec/block_reader.hpp"

#include <algorithm>
#include <utility>

#include "codec/block.hpp"
#include "codec/table/grid.hpp"

namespace conet::codec {
namespace {

/// Each thread of the search keeps several arrays with an entry for each row.
constexpr std::size_t max_block_lines = std::size_t{1} << 20;

}  // namespace

std::string BlockReader::next() {
  fill();
  const std::size_t size = block_size();
  std::string block = std::exchange(waiting_, waiting_.substr(size));
  block.resize(size);
  return block;
}

void BlockReader::fill() {
  // Pages are cleared only as they are needed, so a small input touches little memory.
  waiting_.reserve(max_block_bytes);
  for (std::size_t step = 1 << 14; !source_ended_ && waiting_.size() < max_block_bytes; step *= 2) {
    const std::size_t filled = waiting_.size();
    waiting_.resize(std::min(filled + step, max_block_bytes));
    const std::size_t count = source_.read(std::span(waiting_).subspan(filled));
    source_ended_ = filled + count < waiting_.size();
    waiting_.resize(filled + count);
  }
}

std::size_t BlockReader::block_size() const {
  const char newline = line_end(waiting_);
  std::size_t whole_lines = 0;
  for (std::size_t lines = 0; lines < max_block_lines; ++lines) {
    const std::size_t end = waiting_.find(newline, whole_lines);
    if (end == std::string::npos) {
      return source_ended_ || whole_lines < waiting_.size() / 2 ? waiting_.size() : whole_lines;
    }
    whole_lines = end + 1;
  }
  return whole_lines;
}

}  // namespace conet::codec
