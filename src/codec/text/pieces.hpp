// A table's text, in pieces that are coded apart so that several cores can decode them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codec/bytes.hpp"
#include "codec/text/text_model.hpp"
#include "conet/archive.hpp"

namespace conet::codec {

struct TextPiece {
  /// No contexts stand for the general compressor.
  TextSettings settings;
  std::size_t size;
  std::string_view packed;
};

/// Longer text gets fewer, to bound the time. With none it goes to the general compressor.
std::size_t count_text_contexts(std::size_t size, CompressionLevel level);

void write_pieces(std::string& out, std::string_view text, const TextLayout& layout,
                  CompressionLevel level, const Monitor& monitor);

/// Throws an Error if the pieces would hold more than `most_bytes` of text.
std::vector<TextPiece> read_pieces(ByteReader& reader, std::size_t most_bytes);

/// The whole text.
std::string decode_pieces(const std::vector<TextPiece>& pieces, const TextLayout& layout,
                          const Monitor& monitor);

}  // namespace conet::codec
