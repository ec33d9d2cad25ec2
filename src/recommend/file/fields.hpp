// What all versions of the section read alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "recommend/learnt.hpp"

namespace conet::recommend {

using Numbers = std::vector<std::uint32_t>;

/// The most numbers in one packed list.
inline constexpr std::size_t most_packed = std::size_t{1} << 25;

double read_number(const Json& object, std::string_view key, double least, double most);
Numbers read_packed(const Json& object, std::string_view key);

/// Reads a packed list number by number, and refuses any that is missing or out of range.
class Unpacker {
 public:
  Unpacker(const Json& object, std::string_view key)
      : key_(key), numbers_(read_packed(object, key)) {}

  std::uint32_t next(std::uint64_t bound = UINT64_MAX) {
    require(position_ < numbers_.size() && numbers_[position_] < bound);
    return numbers_[position_++];
  }
  /// Each of so many things takes a number at least.
  std::size_t length() { return next(numbers_.size() - position_); }
  /// Rising values are stored as the gaps between them.
  ValueId value_from(std::size_t& least, std::size_t domain) {
    require(least < domain);
    least += next(domain - least) + 1;
    return static_cast<ValueId>(least - 1);
  }
  void finish() const { require(position_ == numbers_.size()); }
  void require(bool is_sound) const {
    if (!is_sound) fail("\"{}\" is damaged", key_);
  }

 private:
  std::string_view key_;
  Numbers numbers_;
  std::size_t position_ = 0;
};

std::string pack_trees(const Net& net);
/// From the key "trees". Refuses a cycle.
Net read_trees(const Json& object, const Schema& schema);

/// From the keys "orders" and "values".
SoldProducts read_best_sellers(const Json& object, const Schema& schema);

// These two convert a section of a released version. `net` is the file's.

/// Version 1 stored the history, which is learnt from again. Only its best sellers stay.
void migrate_version_1(const Json& section, const CoNet& net, Learnt& learnt);
/// Version 2 mixed several nets, from which a history is drawn.
void migrate_version_2(const Json& section, const CoNet& net, Learnt& learnt);

}  // namespace conet::recommend
