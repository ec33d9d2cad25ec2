// Attributes and values as small integers. An id indexes a vector, but no integer or other kind of
// id becomes one unasked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace conet {

enum AttributeId : std::uint16_t {};
enum ValueId : std::uint16_t {};

/// Stands in a row where an attribute has no value yet.
inline constexpr ValueId open_value{0xFFFF};

/// A value or open_value per attribute: an alternative, or a partial instantiation.
using Row = std::vector<ValueId>;
using RowView = std::span<const ValueId>;
using RowSpan = std::span<ValueId>;

struct Choice {
  AttributeId attribute;
  ValueId value;
  bool operator==(const Choice&) const = default;
};

/// The ids from 0 to size − 1, for range-based loops.
template <typename Id>
class IdRange {
 public:
  struct Iterator {
    std::size_t index;
    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit IdRange(std::size_t size) : size_(size) {}
  [[nodiscard]] Iterator begin() const { return {0}; }
  [[nodiscard]] Iterator end() const { return {size_}; }

 private:
  std::size_t size_;
};

}  // namespace conet
