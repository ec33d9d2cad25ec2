// One block of the input, by whichever method makes it smallest.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "conet/archive.hpp"

namespace conet::codec {

inline constexpr std::size_t max_block_bytes = std::size_t{8} << 20;

enum class Method : std::uint8_t { stored, general, table };

struct PackedBlock {
  Method method = Method::stored;
  /// Never longer than the block.
  std::string payload;
};

/// `earlier` is the block before, or nothing for the first.
PackedBlock pack_block(std::string_view bytes, std::string_view earlier, CompressionLevel level,
                       const Monitor& monitor);

/// Only the general method reads `earlier`. Throws an Error unless it gets `size` bytes.
std::string unpack_block(const PackedBlock& block, std::size_t size, std::string_view earlier,
                         const Monitor& monitor);

}  // namespace conet::codec
