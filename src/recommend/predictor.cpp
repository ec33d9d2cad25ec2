#include "recommend/predictor.hpp"

#include <algorithm>

namespace conet::recommend {

Predictor::Predictor(const RecommenderParts& parts, const Mixture& mixture)
    : parts_(&parts),
      vote_(parts.index, parts.numbering.attributes()),
      posterior_(mixture),
      observed_(parts.schema->open_row()),
      wanted_(observed_),
      choices_(observed_.size()),
      panel_(parts) {}

void Predictor::observe(RowView row) {
  observe_all_but(row, observed_.size());
}

void Predictor::observe_all_but(RowView row, std::size_t skipped) {
  // Which attributes are open is unpredictable, so this loop does without branches.
  std::size_t count = 0;
  std::size_t changes = 0;
  for (const AttributeId attribute : parts_->numbering.ids()) {
    const Choice choice{attribute, row[attribute]};
    const auto is_used = static_cast<unsigned>(parts_->numbering.has(choice)) &
                         static_cast<unsigned>(attribute != skipped);
    wanted_[attribute] = static_cast<ValueId>(choice.value | (is_used - 1));
    changes += static_cast<std::size_t>(wanted_[attribute] != observed_[attribute]);
    choices_[count] = choice;
    count += is_used;
  }
  if (changes == 0) return;

  // One adjustment costs as much as counting this many choices afresh.
  constexpr std::size_t adjustment_cost = 4;
  if (changes * adjustment_cost > count) {
    vote_.reset({choices_.data(), count});
    posterior_.reset({choices_.data(), count});
  } else {
    const auto adjust = [&](Choice choice, bool add) {
      if (choice.value == open_value) return;
      vote_.adjust(choice, add);
      posterior_.adjust(choice, add);
    };
    for (const AttributeId attribute : parts_->numbering.ids()) {
      if (wanted_[attribute] == observed_[attribute]) continue;
      adjust({attribute, observed_[attribute]}, false);
      adjust({attribute, wanted_[attribute]}, true);
    }
  }
  observed_.swap(wanted_);
}

void Predictor::predict(RowView row, AttributeId attribute, std::span<double> out) {
  observe_all_but(row, attribute);
  consult(attribute);
  PerExpert weights = parts_->blend.weights(panel_.situation());
  // The mixtures rule nothing out, so with this no gate can.
  weights[mixtures] += 1e-4F;
  const std::size_t values = parts_->numbering.domain_size(attribute);
  double total = 0;
  double top = 0;
  for (std::size_t value = 0; value < values; ++value) {
    const float chance = weigh(panel_.opinions(value), weights);
    out[value] = chance;
    total += chance;
    top = std::max<double>(top, chance);
  }
  // Far enough below the top value that they never displace it.
  constexpr double unsold_share = 0.01;
  for (double& chance : out.subspan(values)) {
    chance = unsold_share * top / static_cast<double>(out.size() - values);
    total += chance;
  }
  const double scale = 1 / total;
  for (double& chance : out) chance *= scale;
}

Trial Predictor::try_out(RowView row, Choice truth) {
  observe_all_but(row, truth.attribute);
  consult(truth.attribute);
  return {panel_.situation(), panel_.opinions(truth.value)};
}

}  // namespace conet::recommend
