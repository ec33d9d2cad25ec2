// A column's distinct cells are read once each, and its rows then need only a look-up.
#include "distinct_cells.hpp"

#include <algorithm>

namespace conet::python {
namespace {

std::int32_t as_target(ValueId value) {
  return value == open_value ? -1 : value;
}

/// The last of `targets` is for nulls.
CodeMap map_with_null(const Targets& targets) {
  return {Targets(targets.begin(), targets.end() - 1), targets.back()};
}

}  // namespace

Cells read_cells(const CellReader& reader, const Field& field, Names texts, bool is_typed,
                 bool fills_only, RowView defaults, Names& notes) {
  const AttributeId first = field.attributes.front();
  // The default's number takes the place of a value's text, so no other cell may be given that
  // text.
  const bool has_default_number =
      std::ranges::any_of(reader.defaults().numbers,
                          [&](const auto& number) { return number.first.attribute == first; });
  const std::size_t earlier_notes = notes.size();
  texts.emplace_back();
  Cells cells{.faults = Names(texts.size())};
  std::vector<Targets> values(field.attributes.size());
  Targets fates;
  Row row(defaults.size(), open_value);
  for (const std::string& text : texts) {
    for (const AttributeId attribute : field.attributes) row[attribute] = open_value;
    const bool is_null = &text == &texts.back();
    Fate fate = Fate::stays;
    bool is_plain = false;
    try {
      const Choices read = reader.read(field, text, is_typed);
      for (const auto [attribute, value] : read.values) row[attribute] = value;
      if (!read.notes.empty() && notes.size() == earlier_notes) notes.push_back(read.notes.front());
      const bool says_more = !read.notes.empty() || !read.numbers.empty() ||
                             (has_default_number && !read.values.empty());
      is_plain = !says_more;
      if (is_plain && (!fills_only || is_null)) fate = Fate::rewritten;
    } catch (const Error& error) {
      cells.faults[fates.size()] = error.what();
      if (!fills_only) fate = Fate::fails_its_row;
    }
    fates.push_back(static_cast<std::int32_t>(fate));
    cells.named.push_back(is_plain ? as_target(row[first]) : -1);
    for (std::size_t item = 0; item < values.size(); ++item) {
      const AttributeId id = field.attributes[item];
      values[item].push_back(as_target(row[id] == open_value ? defaults[id] : row[id]));
    }
  }
  cells.named.pop_back();
  for (const Targets& targets : values) cells.values.push_back(map_with_null(targets));
  if (static_cast<Fate>(std::ranges::max(fates)) != Fate::rewritten)
    cells.fates = map_with_null(fates);
  return cells;
}

}  // namespace conet::python
