// Recognises a column of lists, and turns it into a yes-or-no attribute for each item: the cell
// "tow bar; rack" of `extras` says yes to `extras/tow bar` and to `extras/rack`.
#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/cells/lists.hpp"
#include "table/history/column_kinds.hpp"

namespace conet::reading {

namespace {

/// By code. One "lock; bell" among lists with commas is two items, since each is known by itself.
std::vector<std::vector<std::string>> split_cells(const RawColumn& column) {
  const std::vector<std::string> texts = column.used_texts();
  const char separator = column.kind == ColumnKind::lists ? ';' : list_separator(texts);
  std::set<std::string> known;
  for (const std::string& text : texts) {
    for (const std::string& item : split_list(text, separator)) {
      if (column.kind != ColumnKind::lists &&
          item.find_first_of(list_separators) == std::string::npos)
        known.insert(spelling_key(item));
    }
  }
  const auto is_item = [&](const std::string& item) { return known.contains(spelling_key(item)); };
  std::vector<std::vector<std::string>> lists(column.texts.size());
  for (const Code code : column.used_codes()) {
    for (const std::string& item : split_list(column.texts[code], separator, is_item))
      lists[code].push_back(column.name_now(item));
  }
  return lists;
}

}  // namespace

/// An item of a list turns up in other company and in other places. The parts of "Sedan, 4 door"
/// keep their places, and those of a name or an address seldom come again.
Verdict looks_like_lists(const RawColumn& column) {
  if (column.kind == ColumnKind::lists) return Verdict::yes;
  const std::vector<std::string> texts = column.used_texts();
  const char separator = list_separator(texts);
  const auto is_list = [&](const std::string& text) {
    return text.find(separator) != std::string::npos && !read_number(text).is_number();
  };
  if (column.is_truncated || std::ranges::none_of(texts, is_list)) return Verdict::no;
  std::set<std::string> first_items;
  std::set<std::string> later_items;
  std::set<std::size_t> lengths;
  std::size_t mentions = 0;
  for (const std::vector<std::string>& items : split_cells(column)) {
    for (const std::string& item : items)
      (&item == items.data() ? first_items : later_items).insert(spelling_key(item));
    if (!items.empty()) lengths.insert(items.size());
    mentions += items.size();
  }
  const auto moved = static_cast<std::size_t>(std::ranges::count_if(
      later_items, [&](const std::string& item) { return first_items.contains(item); }));
  const std::size_t items = first_items.size() + later_items.size() - moved;
  // Semicolons and bars seldom stand in prose, so items need only come 1.25 times each. With commas
  // or line ends they must come twice, and half of the later ones must also turn up first.
  const bool is_strong = separator == ';' || separator == '|';
  const bool recur = is_strong ? moved > 0 || (lengths.size() > 1 && mentions > items)
                               : 2 * moved >= later_items.size();
  if (later_items.empty() || !recur) return Verdict::no;
  // In a pair such as "black, white", the order may tell the body from the roof.
  const bool has_none = column.uses[RawColumn::empty] + std::ranges::count(texts, none_text) > 0;
  if (lengths.size() == 1 || (!is_strong && *lengths.rbegin() == 2 && !has_none))
    return Verdict::perhaps;
  return 4 * mentions >= (is_strong ? 5 : 8) * items ? Verdict::yes : Verdict::perhaps;
}

Tally tally_items(const RawColumn& column) {
  std::map<std::string, std::uint64_t> uses;
  const std::vector<std::vector<std::string>> lists = split_cells(column);
  for (Code code = 0; code < lists.size(); ++code) {
    for (const std::string& item : lists[code]) uses[item] += column.uses[code];
  }
  return {uses.begin(), uses.end()};
}

Encoded encode_lists(RawColumn& column) {
  struct Item {
    /// How many rows have each spelling.
    std::map<std::string, std::uint64_t> spellings;
    std::vector<Code> codes;
  };
  const std::vector<std::vector<std::string>> lists = split_cells(column);
  std::map<std::string, Item> items;
  for (const Code code : column.used_codes()) {
    for (const std::string& text : lists[code]) {
      Item& item = items[spelling_key(text)];
      item.spellings[text] += column.uses[code];
      item.codes.push_back(code);
    }
    if (items.size() > limits::attributes) {
      fail("column {} has more items than the limit of {} attributes", quote(column.name),
           with_commas(limits::attributes));
    }
  }
  Encoded encoded{.role = "a list of " + count_of(items.size(), "item")};
  for (const auto& [key, item] : items) {
    const auto commonest = std::ranges::max_element(item.spellings, {},
                                                    [](const auto& entry) { return entry.second; });
    encoded.attributes.push_back({.name = column.name + "/" + commonest->first,
                                  .values = {"no", "yes"},
                                  .kind = AttributeKind::item,
                                  .list = column.name});
    if (item.spellings.size() > 1) {
      encoded.notes.push_back(fmt::format("column {}: read {} as {}", quote(column.name),
                                          count_of(item.spellings.size(), "spelling"),
                                          quote(commonest->first)));
    }
    std::vector<ValueId> values(column.texts.size(), ValueId{0});
    values[RawColumn::unrecorded] = open_value;
    for (const Code code : item.codes) values[code] = ValueId{1};
    std::vector<ValueId>& cells = encoded.cells.emplace_back(column.size());
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = values[column[row]];
  }
  return encoded;
}

}  // namespace conet::reading
