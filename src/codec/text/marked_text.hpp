// Several lists of strings as one run of bytes, in which a mark ends each string.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codec/text/string_list.hpp"

namespace conet::codec {

/// The first two marks also stand for the byte that usually ends a cell.
enum Mark : char { delimiter_mark = 1, newline_mark = 2, bare_mark = 3, escape_mark = 4 };

inline bool ends_string(char byte) {
  return byte >= delimiter_mark && byte <= bare_mark;
}

/// The order of the strings: some lists one after another, then some columns row by row.
class TextLayout {
 public:
  TextLayout(std::span<const std::size_t> list_sizes, std::size_t columns, std::size_t rows);

  /// The columns count as lists, after the others.
  [[nodiscard]] std::size_t lists() const { return list_ends_.size() + columns_; }
  [[nodiscard]] std::size_t strings() const { return listed_ + columns_ * rows_; }
  [[nodiscard]] std::size_t list_of(std::size_t string) const;

 private:
  std::vector<std::size_t> list_ends_;
  std::size_t listed_;
  std::size_t columns_;
  std::size_t rows_;
};

std::string mark_strings(std::span<const StringList* const> lists, const TextLayout& layout,
                         char delimiter);

/// Throws an Error unless `text` has exactly the layout's strings.
std::vector<StringList> unmark_strings(std::string_view text, const TextLayout& layout,
                                       char delimiter);

}  // namespace conet::codec
