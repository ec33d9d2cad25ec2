// The names of attributes and their values. Names are resolved here, once, at the edge.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conet/ids.hpp"

namespace conet {

/// How "nothing chosen", an empty cell of a history, is written.
inline constexpr std::string_view none_text = "(none)";

enum class AttributeKind {
  category,
  /// Its values are decimal numbers such as "-12.5", and may include none_text.
  number,
  /// One item of a multi-select, named "LIST/ITEM", with the values "no" and "yes".
  item
};

enum class Role {
  option,
  /// Known and not chosen, as a market is: never suggested, scored or given up in a repair.
  context
};

struct Attribute {
  std::string name;
  std::vector<std::string> values;
  AttributeKind kind = AttributeKind::category;
  Role role = Role::option;
  /// For an item, the name of its list.
  std::string list;
  /// The type that its column had in a data frame, such as "int" or "date". Empty for text.
  std::string type;
  /// For a number, the unit that its history wrote beside it, such as "cm".
  std::string unit;
  bool operator==(const Attribute&) const = default;
};

class Schema {
 public:
  /// Refuses empty or repeated names, empty domains, and sizes beyond the limits.
  explicit Schema(std::vector<Attribute> attributes);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema();

  [[nodiscard]] std::size_t size() const { return attributes_.size(); }
  [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }
  [[nodiscard]] IdRange<AttributeId> ids() const { return IdRange<AttributeId>(size()); }
  [[nodiscard]] std::size_t domain_size(AttributeId attribute) const {
    return attributes_[attribute].values.size();
  }
  [[nodiscard]] IdRange<ValueId> value_ids(AttributeId attribute) const {
    return IdRange<ValueId>(domain_size(attribute));
  }
  [[nodiscard]] const std::string& name(AttributeId attribute) const {
    return attributes_[attribute].name;
  }
  [[nodiscard]] const std::string& text(AttributeId attribute, ValueId value) const {
    return attributes_[attribute].values[value];
  }
  [[nodiscard]] Row open_row() const { return Row(size(), open_value); }
  [[nodiscard]] bool is_context(AttributeId attribute) const {
    return attributes_[attribute].role == Role::context;
  }

  /// Absent unless the attribute is a number and the value is one too, as none_text is not.
  [[nodiscard]] std::optional<double> number(AttributeId attribute, ValueId value) const;
  /// The numbers among the attribute's values, smallest first.
  [[nodiscard]] std::span<const ValueId> rising(AttributeId attribute) const;
  /// The nearest value at or below `wanted`, or else the smallest; open_value without numbers. So a
  /// value stands for all numbers up to the next, and "width >= 600" is true of each that it gets.
  [[nodiscard]] ValueId nearest(AttributeId attribute, double wanted) const;

  /// The names of the multi-selects.
  [[nodiscard]] const std::vector<std::string>& lists() const;
  /// Empty if no multi-select has that name, which is matched as find() matches.
  [[nodiscard]] std::span<const AttributeId> items_of(std::string_view list) const;
  /// An item's name without its list's: "tow bar".
  [[nodiscard]] std::string_view item_name(AttributeId item) const;

  /// An exact spelling wins. Otherwise spaces around it, letter case, the form of accents and the
  /// form of a number do not matter, where that leaves one candidate.
  [[nodiscard]] std::optional<AttributeId> find(std::string_view name) const;
  [[nodiscard]] std::optional<ValueId> find(AttributeId attribute, std::string_view text) const;

  /// As find(), but throws an Error with the nearest valid spellings.
  [[nodiscard]] AttributeId require(std::string_view name) const;
  [[nodiscard]] ValueId require(AttributeId attribute, std::string_view text) const;
  /// The message of that Error.
  [[nodiscard]] std::string describe_unknown(AttributeId attribute, std::string_view text) const;
  /// The attributes with these names, in order. The name of a list stands for its items.
  [[nodiscard]] std::vector<AttributeId> require_all(std::span<const std::string> names) const;

 private:
  struct Index;
  std::vector<Attribute> attributes_;
  std::unique_ptr<const Index> index_;
};

using SchemaPtr = std::shared_ptr<const Schema>;

inline SchemaPtr make_schema(std::vector<Attribute> attributes) {
  return std::make_shared<const Schema>(std::move(attributes));
}

/// The name of an attribute or of a list, and its value as text.
using NamedChoice = std::pair<std::string, std::string>;

/// The values that `row` has.
std::vector<Choice> choices_of(RowView row);

/// "line = cargo, frame = steel", safe for a terminal.
std::string describe(std::span<const Choice> choices, const Schema& schema);

}  // namespace conet
