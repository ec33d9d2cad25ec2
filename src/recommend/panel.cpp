#include "recommend/panel.hpp"

#include <algorithm>

namespace conet::recommend {
namespace {

// With so many nearest products, these other experts add nothing but time.
constexpr std::uint32_t enough_without_runners_up = 32;
constexpr std::uint32_t enough_without_contexts = 100;

constexpr std::uint32_t least_broad_context = 100;
constexpr std::uint32_t least_narrow_context = 10;
/// Brings clues that lie between zero and one into the range of the counts.
constexpr float share_scale = 16;

}  // namespace

Panel::Panel(const RecommenderParts& parts)
    : parts_(&parts),
      contexts_{Voters{parts.index.everything()}, Voters{parts.index.everything()}},
      tallies_(parts.numbering.largest_domain()),
      mixture_shares_(tallies_.size()),
      opinions_(tallies_.size()) {}

void Panel::consult(AttributeId attribute, RowView choices, Vote& vote, Posterior& posterior) {
  attribute_ = attribute;
  values_ = parts_->numbering.domain_size(attribute);
  situation_ = {};
  situation_.clues[choice_count] = static_cast<float>(vote.choices());
  situation_.clues[domain_size] = static_cast<float>(values_);

  posterior.predict(attribute, mixture_shares_.data());
  situation_.speaks[mixtures] = 1;
  consult_nearest(vote);
  if (vote.nearest().size < enough_without_contexts) {
    consult_contexts(choices, vote);
  } else {
    skip_contexts();
  }
  consult_consensus();
}

float Panel::record(Expert expert, std::uint32_t Tally::* field) {
  std::uint32_t total = 0;
  for (std::size_t value = 0; value < values_; ++value) total += tallies_[value].*field;
  const float share = 1 / static_cast<float>(std::max(total, 1U));
  for (std::size_t value = 0; value < values_; ++value) {
    opinions_[value][expert] = static_cast<float>(tallies_[value].*field) * share;
  }
  situation_.speaks[expert] = static_cast<float>(total > 0);
  return static_cast<float>(total);
}

void Panel::consult_nearest(Vote& vote) {
  Clues& clues = situation_.clues;
  vote.tally(vote.nearest(), attribute_, Repeats::count, tallies_.data());
  clues[nearest_order_count] = record(nearest_orders, &Tally::orders);
  clues[nearest_product_count] = record(nearest_products, &Tally::products);
  clues[nearest_distance] = static_cast<float>(vote.distance());
  consult_laggards();
  if (vote.nearest().size >= enough_without_runners_up) return;
  vote.tally(vote.runners_up(), attribute_, Repeats::ignore, tallies_.data());
  clues[runner_up_count] = record(runners_up, &Tally::products);
}

void Panel::consult_laggards() {
  std::uint32_t most = 0;
  for (std::size_t value = 0; value < values_; ++value)
    most = std::max(most, tallies_[value].products);
  const auto leader = static_cast<float>(most);
  situation_.clues[leader_product_count] = leader;
  float total = 0;
  for (std::size_t value = 0; value < values_; ++value) {
    const auto gap = static_cast<float>(most - tallies_[value].products);
    const auto is_within_chance = static_cast<float>(gap * gap <= 3 * leader);
    total += opinions_[value][laggards] = is_within_chance * gap * mixture_shares_[value];
  }
  normalise(laggards, total);
  situation_.speaks[laggards] = total / leader;
}

void Panel::normalise(Expert expert, float total) {
  const float scale = 1 / std::max(total, 1e-30F);
  for (std::size_t value = 0; value < values_; ++value) opinions_[value][expert] *= scale;
}

// A context is the products that have the most telling choices, taken in turn while enough products
// are left. It is the leaf of a decision tree that is grown for this one question.
void Panel::consult_contexts(RowView choices, const Vote& vote) {
  std::array<Holders, max_related> telling;
  std::size_t count = 0;
  for (const AttributeId other : parts_->related[attribute_]) {
    // Without branches: an open attribute's entry is overwritten.
    const auto is_chosen = static_cast<unsigned>(choices[other] != open_value);
    telling[count] =
        parts_->index.holders({other, static_cast<ValueId>(choices[other] * is_chosen)});
    count += is_chosen;
  }

  const Voters* context = &vote.everyone();
  std::size_t depth = 0;
  const auto narrow_down = [&](Holders holders, std::uint32_t least_size) {
    Voters& narrower = contexts_[depth % 2];
    narrower.size =
        select_holders(holders, context->set.data(), narrower.set.size(), narrower.set.data());
    if (narrower.size < (depth == 0 ? 1 : least_size)) return false;
    context = &narrower;
    ++depth;
    return true;
  };

  std::size_t next = 0;
  while (next < count && narrow_down(telling[next], least_broad_context)) ++next;
  vote.tally(*context, attribute_, Repeats::ignore, tallies_.data());
  const std::uint32_t broad_size = context->size;
  situation_.clues[broad_context_size] = record(broad_context, &Tally::products);

  for (; next < count; ++next) narrow_down(telling[next], least_narrow_context);
  if (context->size < broad_size)
    vote.tally(*context, attribute_, Repeats::ignore, tallies_.data());
  situation_.clues[narrow_context_size] = record(narrow_context, &Tally::products);
  situation_.clues[narrow_context_depth] = static_cast<float>(depth);
}

/// The nearest products stand in, for the consensus and the clues.
void Panel::skip_contexts() {
  Clues& clues = situation_.clues;
  clues[broad_context_size] = clues[narrow_context_size] = clues[nearest_product_count];
  for (PerExpert& opinion : std::span(opinions_).first(values_)) {
    opinion[broad_context] = opinion[narrow_context] = opinion[nearest_products];
  }
}

void Panel::consult_consensus() {
  float total = 0;
  float overlap = 0;
  float lead = 0;
  for (std::size_t value = 0; value < values_; ++value) {
    PerExpert& opinion = opinions_[value];
    const float share = mixture_shares_[value];
    opinion[mixtures] = share;
    total += opinion[consensus] =
        share * (opinion[broad_context] + opinion[narrow_context] + 1e-4F);
    overlap += std::min(share, opinion[nearest_orders]);
    lead += opinion[narrow_context] * opinion[narrow_context] - share * share;
  }
  normalise(consensus, total);
  situation_.speaks[consensus] = 1;
  situation_.clues[discord] = share_scale * std::max(0.0F, 1 - overlap);
  situation_.clues[context_lead] = share_scale * std::max(0.0F, lead);
}

}  // namespace conet::recommend
