#include "recommend/completer.hpp"

#include <algorithm>

namespace conet::recommend {
namespace {

constexpr std::size_t most_exact_voters_checked = 1024;
constexpr std::size_t most_voters_mended = 3;
/// How many of an attribute's likeliest values are tried, for one that was sold with all others.
constexpr std::size_t most_values_tried = 32;
/// How often a candidate may give up filled values for one that clashes with them.
constexpr std::size_t most_retreats = 4;

}  // namespace

std::optional<AttributeId> only_open_attribute(const ValueNumbering& numbering, RowView choices) {
  const RowView visible = choices.first(numbering.attributes());
  if (std::count(visible.begin(), visible.end(), open_value) != 1) return std::nullopt;
  return static_cast<AttributeId>(std::find(visible.begin(), visible.end(), open_value) -
                                  visible.begin());
}

Completer::Completer(ValueOdds& values)
    : values_(&values),
      parts_(&values.parts()),
      feasibility_(values.feasibility()),
      odds_(*parts_, values.predictor()),
      buildable_(feasibility_ != nullptr ? parts_->index.products().size() : 0),
      voter_(values.schema().open_row()),
      candidate_(voter_),
      best_(voter_) {
  mismatches_.reserve(voter_.size());
}

RowView Completer::complete(RowView choices) {
  if (const auto last = only_open_attribute(parts_->numbering, choices)) {
    std::copy(choices.begin(), choices.end(), best_.begin());
    best_[*last] = likeliest_of(values_->of(choices, *last));
    return best_[*last] == open_value ? RowView() : best_;
  }

  odds_.anchor(choices);
  best_weight_ = no_weight;
  best_has_unsold_pair_ = true;
  const auto build_afresh = [&] {
    std::copy(choices.begin(), choices.end(), candidate_.begin());
    fill_candidate(choices);
  };
  if (odds_.voters_matter()) {
    if (!try_voters(choices)) return {};
    if (best_has_unsold_pair_ || odds_.new_may_beat(best_weight_)) build_afresh();
  } else {
    if (feasibility_ != nullptr && !feasibility_->is_buildable(choices)) return {};
    build_afresh();
    if (best_has_unsold_pair_) try_voters(choices);
  }
  return best_;
}

bool Completer::try_voters(RowView choices) {
  if (odds_.is_exact() && take_exact_voter(choices)) return true;
  std::size_t mended = 0;
  bool is_possible = true;
  for_each_product(odds_.voters().set, [&](std::size_t product) {
    is_possible = mend_voter(product, choices);
    return is_possible && ++mended < most_voters_mended;
  });
  return is_possible;
}

bool Completer::copy_voter(std::size_t product, RowView choices, bool is_exact, RowSpan out) {
  const Products& products = parts_->index.products();
  const RowView hidden = choices.subspan(products.columns.size());
  const bool stays_as_sold =
      is_exact && feasibility_ != nullptr &&
      std::all_of(hidden.begin(), hidden.end(), [](ValueId value) { return value == open_value; });
  if (stays_as_sold && buildable_[product] == Buildable::no) return false;

  std::copy(choices.begin(), choices.end(), out.begin());
  for (const AttributeId attribute : parts_->numbering.ids()) {
    const ValueId sold = products.columns[attribute][product];
    out[attribute] = choices[attribute] == open_value ? sold : choices[attribute];
  }
  if (feasibility_ == nullptr) return true;
  if (!stays_as_sold) return feasibility_->is_buildable(out);
  if (buildable_[product] == Buildable::unknown) {
    buildable_[product] = feasibility_->is_buildable(out) ? Buildable::yes : Buildable::no;
  }
  return buildable_[product] == Buildable::yes;
}

bool Completer::take_exact_voter(RowView choices) {
  std::size_t checked = 0;
  for_each_product(odds_.voters().set, [&](std::size_t product) {
    if (!copy_voter(product, choices, true, candidate_))
      return ++checked < most_exact_voters_checked;
    best_.swap(candidate_);
    best_weight_ = odds_.voter_weight(product, best_);
    best_has_unsold_pair_ = false;
    return false;
  });
  return !best_has_unsold_pair_;
}

bool Completer::mend_voter(std::size_t product, RowView choices) {
  parts_->index.products().copy_row(product, voter_);
  if (feasibility_ != nullptr && !feasibility_->start(choices, voter_)) return false;
  std::copy(choices.begin(), choices.end(), candidate_.begin());

  const ValueNumbering& numbering = parts_->numbering;
  mismatches_.clear();
  for (const AttributeId attribute : numbering.ids()) {
    const Choice choice{attribute, choices[attribute]};
    if (numbering.has(choice) && choice.value != voter_[attribute]) mismatches_.push_back(choice);
  }
  for (const AttributeId attribute : numbering.ids()) {
    if (choices[attribute] != open_value) continue;
    const Choice sold{attribute, voter_[attribute]};
    const bool fits = std::all_of(mismatches_.begin(), mismatches_.end(), [&](Choice choice) {
      return parts_->index.sold_together(sold, choice);
    });
    if (fits && (feasibility_ == nullptr || feasibility_->try_choose(sold))) {
      candidate_[attribute] = sold.value;
    }
  }
  fill_candidate(choices);
  return true;
}

void Completer::fill_candidate(RowView choices) {
  has_unsold_pair_ = false;
  std::size_t retreats = 0;
  for (std::size_t next = 0; next < parts_->numbering.attributes();) {
    const auto attribute = static_cast<AttributeId>(next++);
    if (candidate_[attribute] != open_value) continue;
    const Clashes clashes = fill(attribute, choices);
    if (clashes == Clashes{}) continue;
    if (clashes.with_choices == 0 && retreats++ < most_retreats) {
      reopen_clashing({attribute, candidate_[attribute]});
      next = 0;
    } else {
      has_unsold_pair_ = true;
    }
  }
  consider_candidate();
}

Completer::Clashes Completer::fill(AttributeId attribute, RowView choices) {
  const std::span<double> chances = values_->of(candidate_, attribute);
  ValueId best = open_value;
  Clashes fewest{.with_choices = candidate_.size()};
  for (std::size_t tried = 0; tried < most_values_tried && fewest != Clashes{}; ++tried) {
    const ValueId value = likeliest_of(chances);
    if (value == open_value) break;
    chances[value] = 0;
    const Clashes clashes = count_clashes({attribute, value}, choices, fewest);
    if (clashes >= fewest) continue;
    best = value;
    fewest = clashes;
  }
  candidate_[attribute] = best;
  return fewest;
}

Completer::Clashes Completer::count_clashes(Choice choice, RowView choices, Clashes enough) const {
  const ValueNumbering& numbering = parts_->numbering;
  if (!numbering.has(choice)) return {.with_choices = numbering.attributes() - 1};
  Clashes clashes;
  if (values_->predictor().was_sold_with_choices(choice.value)) return clashes;
  for (const AttributeId attribute : numbering.ids()) {
    if (!is_clash(choice, attribute)) continue;
    ++(choices[attribute] == open_value ? clashes.with_filled : clashes.with_choices);
    if (clashes >= enough) break;
  }
  return clashes;
}

bool Completer::is_clash(Choice choice, AttributeId other) const {
  const Choice held{other, candidate_[other]};
  return other != choice.attribute && parts_->numbering.has(held) &&
         !parts_->index.sold_together(choice, held);
}

void Completer::reopen_clashing(Choice choice) {
  for (const AttributeId attribute : parts_->numbering.ids()) {
    if (is_clash(choice, attribute)) candidate_[attribute] = open_value;
  }
}

void Completer::consider_candidate() {
  if (has_unsold_pair_ && !best_has_unsold_pair_) return;
  const LogWeight weight = odds_.weight(candidate_);
  if (has_unsold_pair_ == best_has_unsold_pair_ && weight <= best_weight_) return;
  best_ = candidate_;
  best_weight_ = weight;
  best_has_unsold_pair_ = has_unsold_pair_;
}

}  // namespace conet::recommend
