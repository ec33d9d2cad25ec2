// The search for one likely product. Its candidates are the heaviest past product that has all the
// choices, or else the nearest ones, mended; and one built value by value, where that might be
// likelier. Those without a pair of values that was never sold come first.
#pragma once

#include "recommend/product_odds.hpp"
#include "recommend/value_odds.hpp"

namespace conet::recommend {

/// Working memory.
class Completer {
 public:
  explicit Completer(ValueOdds& values);

  /// The product, which lasts until the next call; empty if none can be built.
  RowView complete(RowView choices);

  /// Writes `choices`, completed from a stored product, and says whether that can be built.
  bool copy_voter(std::size_t product, RowView choices, bool is_exact, RowSpan out);

 private:
  enum class Buildable : std::uint8_t { unknown, yes, no };

  /// The pairs that a value would form in the candidate, and that were never sold.
  struct Clashes {
    std::size_t with_choices = 0;
    std::size_t with_filled = 0;
    auto operator<=>(const Clashes&) const = default;
  };

  /// False if none that can be built turns up.
  bool take_exact_voter(RowView choices);
  // These two return false if the choices conflict.
  bool try_voters(RowView choices);
  bool mend_voter(std::size_t product, RowView choices);

  /// Fills the candidate's open attributes, and keeps it if it is the best so far.
  void fill_candidate(RowView choices);
  Clashes fill(AttributeId attribute, RowView choices);
  /// Stops counting at `enough`.
  [[nodiscard]] Clashes count_clashes(Choice choice, RowView choices, Clashes enough) const;
  [[nodiscard]] bool is_clash(Choice choice, AttributeId other) const;
  void reopen_clashing(Choice choice);
  void consider_candidate();

  ValueOdds* values_;
  const RecommenderParts* parts_;
  Feasibility* feasibility_;
  ProductOdds odds_;
  std::vector<Buildable> buildable_;

  Row voter_;
  std::vector<Choice> mismatches_;
  Row candidate_;
  bool has_unsold_pair_ = false;
  Row best_;
  LogWeight best_weight_ = no_weight;
  bool best_has_unsold_pair_ = true;
};

/// The one attribute of the history that `choices` leaves open, if it leaves just one.
std::optional<AttributeId> only_open_attribute(const ValueNumbering& numbering, RowView choices);

}  // namespace conet::recommend
