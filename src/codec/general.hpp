// The general compressor, Zstandard, for bytes in which the table model finds nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "conet/archive.hpp"

namespace conet::codec {

/// Gives a result only if it is smaller than `rival_size`; quick passes first tell whether the slow
/// one has any chance. `earlier` is text that the bytes may refer to, and the decoder needs it too.
std::optional<std::string> compress_general_below(std::size_t rival_size, std::string_view bytes,
                                                  std::string_view earlier, CompressionLevel level);

/// Throws an Error unless `packed` holds exactly `size` bytes.
std::string decompress_general(std::string_view packed, std::size_t size, std::string_view earlier);

}  // namespace conet::codec
