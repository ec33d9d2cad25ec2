#include "table/columns.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace conet {

std::size_t require_column(const std::vector<std::string>& header, std::string_view name) {
  auto found = std::find(header.begin(), header.end(), tidy(name));
  if (found == header.end()) {
    const std::string key = spelling_key(name);
    found = std::find_if(header.begin(), header.end(),
                         [&](const std::string& column) { return spelling_key(column) == key; });
  }
  if (found == header.end()) fail("there is no column {}; {}", quote(name), suggest(name, header));
  return static_cast<std::size_t>(found - header.begin());
}

std::vector<std::optional<std::size_t>> match_columns(const std::vector<std::string>& header,
                                                      const Schema& schema) {
  std::vector<std::optional<std::size_t>> columns(schema.size());
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::optional<AttributeId> attribute = schema.find(header[column]);
    if (!attribute) continue;
    if (const std::optional<std::size_t> earlier = columns[*attribute]) {
      fail("the columns {} and {} both name the attribute {}", quote(header[*earlier]),
           quote(header[column]), quote(schema.name(*attribute)));
    }
    columns[*attribute] = column;
  }
  return columns;
}

std::vector<std::optional<std::size_t>> require_columns(const std::vector<std::string>& header,
                                                        const Schema& schema,
                                                        std::size_t required) {
  std::vector<std::optional<std::size_t>> columns = match_columns(header, schema);
  for (const AttributeId attribute : IdRange<AttributeId>(required)) {
    if (!columns[attribute]) {
      fail("there is no column for the attribute {}", quote(schema.name(attribute)));
    }
  }
  return columns;
}

std::optional<ValueId> find_order_value(const Schema& schema, AttributeId attribute,
                                        std::string_view cell) {
  if (const auto found = schema.find(attribute, cell.empty() ? none_text : cell)) return found;
  const std::string cleaned = clean_cell(cell);
  return schema.find(attribute, cleaned.empty() ? none_text : cleaned);
}

std::optional<ValueId> find_query_value(const Schema& schema, AttributeId attribute,
                                        std::string_view cell) {
  if (cell.empty()) return open_value;
  if (const auto found = schema.find(attribute, cell)) return found;
  const std::string cleaned = clean_cell(cell);
  return cleaned.empty() ? open_value : schema.find(attribute, cleaned);
}

std::uint64_t parse_quantity(std::string_view cell, std::uint64_t& total) {
  const std::string text = tidy(cell);
  // 1.000 is one in some countries and a thousand in others.
  const std::size_t mark = text.find_first_of(".,");
  const bool is_whole =
      mark == std::string::npos ||
      (text.find_first_not_of('0', mark + 1) == std::string::npos && text.size() - mark != 4);
  const std::optional<double> number = parse_number(std::string_view(text).substr(0, mark));
  if (!is_whole || !number || *number < 0) {
    fail("the quantity {} is not a whole number, 0 or more, without thousands separators",
         quote(text));
  }
  if (*number > static_cast<double>(limits::orders - total)) {
    fail("the quantities add up to more than the limit of {}", with_commas(limits::orders));
  }
  total += static_cast<std::uint64_t>(*number);
  return static_cast<std::uint64_t>(*number);
}

std::vector<std::string> checked_header(const std::vector<CodedColumn>& columns) {
  if (columns.empty()) fail("there are no columns");
  std::vector<std::string> header;
  for (const CodedColumn& column : columns) {
    const auto is_beyond = [&](std::int32_t code) {
      return code >= static_cast<std::int64_t>(column.spellings.size());
    };
    if (column.codes.size() != columns.front().codes.size() ||
        std::any_of(column.codes.begin(), column.codes.end(), is_beyond)) {
      fail("column {} has the wrong length, or a code without a spelling", quote(column.name));
    }
    header.push_back(clean_cell(column.name));
  }
  return header;
}

std::vector<std::uint64_t> parse_quantities(const CodedColumn& column) {
  std::vector<std::uint64_t> counts;
  std::uint64_t total = 0;
  for (const std::int32_t code : column.codes) {
    const std::string_view cell = code < 0 ? std::string_view() : column.spellings[code];
    counts.push_back(at_place([&] { return fmt::format("row {}", counts.size()); },
                              [&] { return parse_quantity(cell, total); }));
  }
  return counts;
}

}  // namespace conet
