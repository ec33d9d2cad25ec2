#include "recommend/mixture.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace conet::recommend {

std::size_t component_limit(const ValueNumbering& numbering) {
  constexpr std::size_t most_components = max_mixtures * component_block;
  constexpr std::size_t most_cells = std::size_t{1} << 21;
  return std::clamp(std::bit_floor(most_cells / numbering.values()), component_block,
                    most_components);
}

Mixture::Mixture(const ValueNumbering& numbering, MixtureCounts counts)
    : numbering_(numbering),
      counts_(std::move(counts)),
      log_priors_(counts_.width()),
      probabilities_(counts_.roots.size()),
      costs_(counts_.roots.size()),
      least_costs_(numbering.attributes() * counts_.width(), 0xFFFF) {
  const std::size_t width = counts_.width();
  AlignedVector<float> value_counts(numbering.largest_domain() * width);
  AlignedVector<float> logs(value_counts.size());
  // The priors first gather the components' sizes, on which the attributes differ by rounding.
  for (const AttributeId attribute : numbering.ids()) estimate(attribute, value_counts, logs);
  const float least_size = 0.1F * static_cast<float>(numbering.attributes());
  for (std::size_t first = 0; first < width; first += counts_.components) {
    const std::span sizes(log_priors_.data() + first, counts_.components);
    for (float& size : sizes) size += least_size;
    const float total = std::accumulate(sizes.begin(), sizes.end(), 0.0F);
    for (float& size : sizes)
      size = binary_log(size / total / static_cast<float>(counts_.mixtures));
  }
}

void Mixture::estimate(AttributeId attribute, AlignedVector<float>& counts,
                       AlignedVector<float>& logs) {
  const std::size_t width = counts_.width();
  const std::size_t values = numbering_.domain_size(attribute);
  const std::size_t start = numbering_.first(attribute) * width;
  constexpr float unit = 1 / (MixtureCounts::root_scale * MixtureCounts::root_scale);
  for (std::size_t place = 0; place < values * width; ++place) {
    const auto root = static_cast<float>(counts_.roots[start + place]);
    counts[place] = root * root * unit;
  }
  for (std::size_t value = 0; value < values; ++value) {
    add_scaled(counts.data() + value * width, 1, width, log_priors_.data());
  }

  std::vector<float> pseudo_counts(values);
  const AlignedVector<float> mean(width, 1 / static_cast<float>(counts_.mixtures));
  weigh_rows(counts.data(), values, mean.data(), width, pseudo_counts.data());
  for (float& count : pseudo_counts) count += 0.5F;
  const float total = std::accumulate(pseudo_counts.begin(), pseudo_counts.end(), 0.0F);
  for (float& count : pseudo_counts) count *= counts_.smoothing / total;

  estimate_values(counts.data(), pseudo_counts, width, probabilities_.data() + start, logs.data());
  logs_to_costs(logs.data(), values * width, costs_.data() + start);
  Cost* least = least_costs_.data() + attribute * width;
  for (std::size_t value = 0; value < values; ++value) {
    const Cost* row = costs_.data() + start + value * width;
    for (std::size_t i = 0; i < width; ++i) least[i] = std::min(least[i], row[i]);
  }
}

Posterior::Posterior(const Mixture& mixture)
    : mixture_(&mixture),
      rows_(mixture.numbering_.attributes()),
      costs_(mixture.counts_.width()),
      weights_(costs_.size()),
      other_costs_(costs_.size()),
      other_weights_(costs_.size()) {}

void Posterior::reset(std::span<const Choice> choices) {
  std::size_t count = 0;
  for (const Choice choice : choices) rows_[count++] = mixture_->costs(choice);
  sum_costs({rows_.data(), count}, costs_.size(), costs_.data());
  has_weights_ = false;
}

void Posterior::adjust(Choice choice, bool add) {
  adjust_costs(mixture_->costs(choice), add, costs_.size(), costs_.data());
  has_weights_ = false;
}

void Posterior::predict(AttributeId attribute, float* out) {
  const MixtureCounts& counts = mixture_->counts_;
  const std::size_t width = counts.width();
  // Each mixture has the same say, however well it explains the choices.
  if (!std::exchange(has_weights_, true)) {
    weigh_components(mixture_->log_priors_.data(), costs_.data(), counts.sharpness, counts.mixtures,
                     counts.components, weights_.data());
  }
  const std::size_t values = mixture_->numbering_.domain_size(attribute);
  weigh_rows(mixture_->probabilities_.data() + mixture_->numbering_.first(attribute) * width,
             values, weights_.data(), width, out);
}

double Posterior::log_chance(RowView row) {
  const ValueNumbering& numbering = mixture_->numbering_;
  std::size_t count = 0;
  for (const AttributeId attribute : numbering.ids()) {
    const Choice choice{attribute, row[attribute]};
    if (numbering.has(choice)) rows_[count++] = mixture_->costs(choice);
  }
  sum_costs({rows_.data(), count}, costs_.size(), other_costs_.data());
  return weigh_components(mixture_->log_priors_.data(), other_costs_.data(), 1, 1, costs_.size(),
                          other_weights_.data());
}

double Posterior::log_peak_chance(RowView row) {
  const ValueNumbering& numbering = mixture_->numbering_;
  const std::size_t width = costs_.size();
  for (const AttributeId attribute : numbering.ids()) {
    const Choice choice{attribute, row[attribute]};
    rows_[attribute] = numbering.has(choice) ? mixture_->costs(choice)
                                             : mixture_->least_costs_.data() + attribute * width;
  }
  sum_costs(rows_, width, other_costs_.data());
  const float log_total = weigh_components(mixture_->log_priors_.data(), other_costs_.data(), 1, 1,
                                           width, other_weights_.data());
  float best_shares = 0;
  const std::size_t components = mixture_->counts_.components;
  for (const float* first = other_weights_.data(); first < other_weights_.data() + width;
       first += components) {
    best_shares += *std::max_element(first, first + components);
  }
  return log_total + binary_log(best_shares);
}

}  // namespace conet::recommend
