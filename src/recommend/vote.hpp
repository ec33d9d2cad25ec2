// The stored products that are nearest to a set of choices, and how they vote.
#pragma once

#include <optional>

#include "recommend/product_index.hpp"

namespace conet::recommend {

struct Voters {
  ProductSet set;
  std::uint32_t size = 0;
};

/// Working memory.
class Vote {
 public:
  Vote(const ProductIndex& index, std::size_t attributes);

  void reset(std::span<const Choice> choices);
  void adjust(Choice choice, bool add);
  /// Votes as if one order of this product, and of no other, had never been placed.
  void leave_out(std::size_t product);

  [[nodiscard]] std::size_t choices() const { return choices_; }
  [[nodiscard]] const Voters& everyone() const { return everyone_; }
  /// The products that lack the fewest choices, and how many that is.
  [[nodiscard]] const Voters& nearest();
  [[nodiscard]] std::size_t distance();
  /// Those that lack one more.
  [[nodiscard]] const Voters& runners_up();

  void tally(const Voters& voters, AttributeId attribute, Repeats repeats, Tally* out) const;
  [[nodiscard]] Tally tally(const Voters& voters) const;

 private:
  [[nodiscard]] Counters counters() { return {planes_.data(), everyone_.set.size(), depth_}; }
  void select(std::size_t matches, Voters& voters);
  void forget() { knows_nearest_ = knows_runners_up_ = false; }
  [[nodiscard]] bool has_left_out_order(const Voters& voters) const {
    return left_out_ && contains(voters.set.data(), *left_out_);
  }

  const ProductIndex* index_;
  std::size_t depth_;
  /// How many of the choices each product has.
  AlignedVector<Word> planes_;
  std::vector<Holders> holders_;
  std::size_t choices_ = 0;
  Voters everyone_;
  std::optional<std::size_t> left_out_;

  Voters nearest_;
  Voters runners_up_;
  bool knows_nearest_ = false;
  bool knows_runners_up_ = false;
  std::size_t most_matches_ = 0;
};

}  // namespace conet::recommend
