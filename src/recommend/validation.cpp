#include "recommend/validation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "recommend/novelty_fit.hpp"
#include "recommend/predictor.hpp"
#include "recommend/sampling.hpp"

namespace conet::recommend {
namespace {

/// Each batch of questions has its own stream of random numbers, whatever the threads.
constexpr std::size_t batch_size = 512;
constexpr std::size_t other_questions = 2048;

}  // namespace

Validation::Validation(const ProductIndex& index, std::size_t folds, std::uint64_t seed)
    : index_(&index), folds_(folds), seed_(seed) {
  constexpr std::size_t least_orders = 10;
  constexpr std::size_t most_held_out = 4096;
  const std::size_t orders = index.total().orders;
  if (orders < least_orders) return;
  const std::size_t per_fold = std::min(orders / 5, most_held_out / folds);
  held_out_ = draw_orders(index.products().orders, orders, per_fold * folds, Random(seed));
  Random(seed, 1).shuffle(held_out_);
}

std::vector<std::uint32_t> Validation::training_orders(std::size_t fold) const {
  std::vector<std::uint32_t> orders = index_->products().orders;
  for (std::size_t i = fold; i < held_out_.size(); i += folds_) --orders[held_out_[i]];
  return orders;
}

std::size_t Validation::batches_for(std::size_t questions) const {
  // Each takes longer on a wide table, and a few orders soon have nothing new to say.
  constexpr std::size_t usual_width = 256;
  const std::size_t width = index_->products().columns.size();
  questions = std::min(questions * usual_width / std::max(width, usual_width),
                       4 * width * held_out_.size());
  return (questions + batch_size * folds_ - 1) / (batch_size * folds_) * folds_;
}

template <typename Visit>
void Validation::ask(std::size_t batch, const Visit& visit) const {
  const std::size_t width = index_->products().columns.size();
  Random random(seed_, 2 + batch);
  Question question{.whole = Row(width), .known = Row(width)};
  for (std::size_t i = 0; i < batch_size; ++i) {
    const std::size_t place_in_fold = batch / folds_ * batch_size + i;
    question.number = batch * batch_size + i;
    question.product = held_out_[(place_in_fold * folds_ + batch % folds_) % held_out_.size()];
    index_->products().copy_row(question.product, question.whole);
    // An attribute came earlier if its random key is below that of the next one.
    const auto next = static_cast<AttributeId>(random.below(width));
    const auto next_key = static_cast<std::uint8_t>(random.next());
    std::uint64_t keys = 0;
    for (std::size_t attribute = 0; attribute < width; ++attribute, keys >>= 8) {
      if (attribute % 8 == 0) keys = random.next();
      const auto is_earlier = static_cast<unsigned>(static_cast<std::uint8_t>(keys) < next_key);
      question.known[attribute] =
          static_cast<ValueId>(question.whole[attribute] | (is_earlier - 1));
    }
    question.known[next] = open_value;
    question.next = {next, question.whole[next]};
    visit(question);
  }
}

double Validation::log_likelihood(const ValueNumbering& numbering,
                                  std::span<const Mixture> mixtures) const {
  std::vector<double> sums(batches_for(other_questions));
  parallel_for(sums.size(), [&](std::size_t batch) {
    Posterior posterior(mixtures[batch % folds_]);
    std::vector<Choice> choices(numbering.attributes());
    std::vector<float> chances(numbering.largest_domain());
    ask(batch, [&](const Question& question) {
      std::size_t count = 0;
      for (const AttributeId attribute : numbering.ids()) {
        choices[count] = {attribute, question.known[attribute]};
        count += static_cast<std::size_t>(question.known[attribute] != open_value);
      }
      posterior.reset({choices.data(), count});
      posterior.predict(question.next.attribute, chances.data());
      sums[batch] += binary_log(chances[question.next.value]);
    });
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

std::vector<Mixture> Validation::fit_mixtures(const ValueNumbering& numbering,
                                              const std::vector<MixtureCounts>& counts) const {
  float sharpness = 1;
  const auto smoothed_by = [&](float smoothing) {
    std::vector<Mixture> mixtures(folds_);
    parallel_for(folds_, [&](std::size_t fold) {
      MixtureCounts copy = counts[fold];
      copy.smoothing = smoothing;
      copy.sharpness = sharpness;
      mixtures[fold] = Mixture(numbering, std::move(copy));
    });
    return mixtures;
  };
  std::vector<Mixture> best = smoothed_by(0.5F);
  double best_score = log_likelihood(numbering, best);
  const auto is_better = [&](std::span<const Mixture> mixtures) {
    const double score = log_likelihood(numbering, mixtures);
    return score > std::exchange(best_score, std::max(score, best_score));
  };

  for (const float blunter : {0.7F, 0.5F, 0.3F, 0.15F}) {
    for (Mixture& mixture : best) mixture.set_sharpness(blunter);
    if (!is_better(best)) break;
    sharpness = blunter;
  }
  for (Mixture& mixture : best) mixture.set_sharpness(sharpness);
  for (const float smoothing : {2.0F, 8.0F, 32.0F}) {
    std::vector<Mixture> smoother = smoothed_by(smoothing);
    if (!is_better(smoother)) break;
    best = std::move(smoother);
  }
  return best;
}

Blend Validation::fit_blend(const RecommenderParts& parts, std::span<const Mixture> mixtures,
                            std::size_t questions, const Monitor& monitor) const {
  const std::size_t batches = batches_for(questions);
  std::vector<Trial> trials(batches * batch_size);
  parallel_for(batches, [&](std::size_t batch) {
    Predictor predictor(parts, mixtures[batch % folds_]);
    ask(batch, [&](const Question& question) {
      monitor.throw_if_stopped();
      predictor.vote().leave_out(question.product);
      trials[question.number] = predictor.try_out(question.known, question.next);
    });
  });
  return recommend::fit_blend(trials, held_out_.size(), seed_);
}

Novelty Validation::fit_novelty(const RecommenderParts& parts,
                                std::span<const Mixture> mixtures) const {
  const std::size_t batches = batches_for(other_questions);
  std::vector<Ending> endings(batches * batch_size);
  parallel_for(batches, [&](std::size_t batch) {
    Predictor predictor(parts, mixtures[batch % folds_]);
    Vote& vote = predictor.vote();
    Voters same = vote.everyone();
    ask(batch, [&](const Question& question) {
      vote.leave_out(question.product);
      predictor.observe(question.known);
      same = vote.nearest();
      for (const AttributeId attribute : parts.numbering.ids()) {
        if (question.known[attribute] != open_value || same.size == 0) continue;
        same.size = select_holders(parts.index.holders({attribute, question.whole[attribute]}),
                                   same.set.data(), same.set.size(), same.set.data());
      }
      endings[question.number] = {.distance = vote.distance(),
                                  .voters = vote.tally(vote.nearest()),
                                  .same_ending = vote.tally(same),
                                  .log_start = predictor.posterior().log_chance(question.known),
                                  .log_whole = predictor.posterior().log_chance(question.whole)};
    });
  });
  return recommend::fit_novelty(endings, parts.index.total());
}

}  // namespace conet::recommend
