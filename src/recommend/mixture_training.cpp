#include "recommend/mixture_training.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace conet::recommend {

TrainingSet::TrainingSet(const ValueNumbering& numbering, const Products& products)
    : shares(numbering.values(), 0.5F) {
  for (const AttributeId attribute : numbering.ids()) {
    const std::span domain(shares.data() + numbering.first(attribute),
                           numbering.domain_size(attribute));
    for (const ValueId value : products.columns[attribute]) ++domain[value];
    const float total = std::accumulate(domain.begin(), domain.end(), 0.0F);
    for (float& share : domain) share /= total;
    commonest.push_back(numbering.first(attribute) +
                        (std::max_element(domain.begin(), domain.end()) - domain.begin()));
  }
  for (std::size_t product = 0; product < products.size(); ++product) {
    for (const AttributeId attribute : numbering.ids()) {
      const auto value = numbering.number({attribute, products.columns[attribute][product]});
      if (value != commonest[attribute]) values.push_back(value);
    }
    starts.push_back(static_cast<std::uint32_t>(values.size()));
  }
}

// The vote speaks for best sellers. The mixtures are there for products that are new, which look
// more like the rare ones.
std::vector<float> training_weights(std::span<const std::uint32_t> orders) {
  std::vector<float> weights;
  weights.reserve(orders.size());
  for (const std::uint32_t count : orders) weights.push_back(std::sqrt(static_cast<float>(count)));
  return weights;
}

MixtureTrainer::MixtureTrainer(const ValueNumbering& numbering, const TrainingSet& set,
                               std::size_t components)
    : numbering_(&numbering),
      set_(&set),
      components_(components),
      sizes_(components, 1),
      counts_(numbering.values() * components),
      gains_(counts_.size()) {}

void MixtureTrainer::scatter(std::span<const float> weights, Random random) {
  std::vector<std::size_t> seeds;
  for (std::size_t product = 0; product < weights.size(); ++product) {
    if (weights[product] > 0) seeds.push_back(product);
  }
  random.shuffle(seeds);
  for (std::size_t component = 0; component < components_; ++component) {
    const std::size_t seed = seeds[component % seeds.size()];
    for (std::size_t i = set_->starts[seed]; i < set_->starts[seed + 1]; ++i) {
      row(counts_, set_->values[i])[component] = sizes_[component];
    }
  }
  count_commonest();
}

void MixtureTrainer::count_commonest() {
  for (const AttributeId attribute : numbering_->ids()) {
    const std::size_t commonest = set_->commonest[attribute];
    float* rest = row(counts_, commonest);
    std::copy(sizes_.begin(), sizes_.end(), rest);
    const std::size_t first = numbering_->first(attribute);
    for (std::size_t value = first; value < first + numbering_->domain_size(attribute); ++value) {
      if (value != commonest) add_scaled(row(counts_, value), -1, components_, rest);
    }
  }
}

void MixtureTrainer::improve(std::span<const float> weights) {
  // The log-likelihood of the commonest values, and what each other value gains on them.
  AlignedVector<float> base(components_);
  for (std::size_t i = 0; i < components_; ++i) base[i] = binary_log(sizes_[i] + 1);
  for (const AttributeId attribute : numbering_->ids()) {
    const std::size_t first = numbering_->first(attribute);
    const std::size_t values = numbering_->domain_size(attribute);
    float* counts = row(counts_, first);
    estimate_values(counts, {&set_->shares[first], values}, components_, counts,
                    row(gains_, first));
    const std::size_t commonest = set_->commonest[attribute];
    const float* usual = row(gains_, commonest);
    add_scaled(usual, 1, components_, base.data());
    for (std::size_t value = first; value < first + values; ++value) {
      if (value != commonest) add_scaled(usual, -1, components_, row(gains_, value));
    }
  }
  std::fill(sizes_.begin(), sizes_.end(), 0.0F);
  std::fill(counts_.begin(), counts_.end(), 0.0F);
  share_out_rows({weights, set_->starts.data(), set_->values.data()}, base.data(), gains_.data(),
                 components_, sizes_.data(), counts_.data());
  count_commonest();
}

MixtureCounts MixtureTrainer::gather(std::span<const MixtureTrainer> trainers) {
  MixtureCounts result{.mixtures = trainers.size(), .components = trainers[0].components_};
  const std::size_t values = trainers[0].numbering_->values();
  result.roots.reserve(values * result.width());
  for (std::size_t value = 0; value < values; ++value) {
    for (const MixtureTrainer& trainer : trainers) {
      for (const float count :
           std::span(trainer.counts_).subspan(value * result.components, result.components)) {
        const float root = MixtureCounts::root_scale * std::sqrt(std::max(count, 0.0F));
        result.roots.push_back(static_cast<std::uint32_t>(std::lrint(root)));
      }
    }
  }
  return result;
}

}  // namespace conet::recommend
