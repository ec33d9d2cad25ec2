// Cells that hold lists, such as "tow bar; roof rack".
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace conet::reading {

/// In the order in which they are tried. A comma may well stand within an item.
inline constexpr std::string_view list_separators = ";|\n,";

/// The first of list_separators that is more than a stray among the cells, or else a semicolon.
char list_separator(std::span<const std::string> cells);

/// The items, tidied. An empty cell and "(none)" have none, and `\;` is a semicolon within an item.
/// Python's ['a', 'b'] is read too. With `is_item`, another separator counts between known items.
std::vector<std::string> split_list(std::string_view cell, char separator,
                                    const std::function<bool(const std::string&)>& is_item = {});

/// The cell that split_list() reads at semicolons.
std::string join_list(std::vector<std::string> items);

}  // namespace conet::reading
