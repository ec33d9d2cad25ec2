#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "conet/schema.hpp"

namespace conet::recommend {

/// Numbers all the values of a schema, attribute after attribute.
class ValueNumbering {
 public:
  ValueNumbering() = default;
  explicit ValueNumbering(const Schema& schema) {
    for (const AttributeId attribute : schema.ids()) {
      largest_domain_ = std::max(largest_domain_, schema.domain_size(attribute));
      firsts_.push_back(firsts_.back() + static_cast<std::uint32_t>(schema.domain_size(attribute)));
    }
  }

  [[nodiscard]] std::size_t attributes() const { return firsts_.size() - 1; }
  [[nodiscard]] IdRange<AttributeId> ids() const { return IdRange<AttributeId>(attributes()); }
  [[nodiscard]] std::size_t values() const { return firsts_.back(); }
  [[nodiscard]] std::size_t largest_domain() const { return largest_domain_; }
  [[nodiscard]] std::size_t domain_size(AttributeId attribute) const {
    return firsts_[attribute + 1] - firsts_[attribute];
  }
  [[nodiscard]] std::uint32_t first(AttributeId attribute) const { return firsts_[attribute]; }
  [[nodiscard]] std::uint32_t number(Choice choice) const {
    return firsts_[choice.attribute] + choice.value;
  }
  /// False for open_value, and for a value that only a catalogue has.
  [[nodiscard]] bool has(Choice choice) const {
    return choice.value < domain_size(choice.attribute);
  }

  /// Whether each value of `row` is open or one of its attribute's.
  [[nodiscard]] bool admits(RowView row) const {
    std::uint32_t faults = 0;
    const auto check = [&](std::size_t i) {
      // Adding one takes open_value round to zero.
      const auto place = static_cast<std::uint16_t>(row[i] + 1);
      faults |= static_cast<std::uint32_t>(place > firsts_[i + 1] - firsts_[i]);
    };
    // The compiler vectorises only a loop without a remainder.
    const std::size_t bulk = row.size() / 8 * 8;
    for (std::size_t i = 0; i < bulk; ++i) check(i);
    for (std::size_t i = bulk; i < row.size(); ++i) check(i);
    return faults == 0;
  }

 private:
  std::vector<std::uint32_t> firsts_{0};
  std::size_t largest_domain_ = 0;
};

}  // namespace conet::recommend
