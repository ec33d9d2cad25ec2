// Codes marked text byte by byte, from the bytes before and from the last string of the same list.
#pragma once

#include <string>
#include <string_view>

#include "codec/text/marked_text.hpp"

namespace conet::codec {

enum TextContext : std::size_t {
  last_6_bytes,
  last_4_bytes,
  last_3_bytes,
  list_and_last_2_bytes,
  last_byte,
  list_and_string,
  word,
  two_words,
  list_and_shape,
  string_above,
  string_before,
  text_contexts
};

struct TextSettings {
  /// A bit for each TextContext in use, from 1 to max_contexts of them. More give smaller output,
  /// and take longer both ways.
  std::size_t contexts;
  /// The number, in the layout, of the string with which the text starts.
  std::size_t first_string;
};

std::string encode_text(std::string_view text, const TextLayout& layout, TextSettings settings);
std::string decode_text(std::string_view packed, std::size_t size, const TextLayout& layout,
                        TextSettings settings);

}  // namespace conet::codec
