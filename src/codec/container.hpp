// The outer layer of an archive: a signature, then blocks with their sizes and checksums.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "codec/block.hpp"
#include "conet/io.hpp"

namespace conet::codec {

struct Frame {
  PackedBlock block;
  /// Of the bytes that the block stands for.
  std::size_t size = 0;
  std::uint32_t checksum = 0;
  bool is_first = false;
  bool is_last = false;
};

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t seed = 0);

class FrameWriter {
 public:
  explicit FrameWriter(Sink& sink) : sink_(sink) {}
  void write(const Frame& frame);
  [[nodiscard]] std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  Sink& sink_;
  std::uint32_t seal_ = 0;
  std::uint64_t bytes_written_ = 0;
};

/// Reads one archive, or several that were joined end to end.
class FrameReader {
 public:
  explicit FrameReader(Source& source) : source_(source) {}
  /// False at the end. Throws an Error unless the frame is whole, intact and in its place.
  bool read(Frame& frame);
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  bool read_signature();
  std::string take(std::size_t count);

  Source& source_;
  bool is_between_archives_ = true;
  std::uint32_t seal_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace conet::codec
