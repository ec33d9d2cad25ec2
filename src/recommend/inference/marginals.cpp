#include "recommend/inference/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace conet::recommend {
namespace {

/// Most questions leave so few likely products that a narrow beam holds them.
constexpr std::size_t first_width = 16;
/// The width for a part that has all the answer and no heavy product. Shares are then typically
/// within half a point.
constexpr double plain_resolution = 768;
/// However little was thinned out, later choices may have favoured just that.
constexpr double least_sampled = 0.05;
/// A net over so few attributes seldom has more nodes in a layer than `whole_layer`, and then its
/// answers are exact at little cost.
constexpr std::size_t few_attributes = 24;
constexpr std::size_t whole_layer = 96;

/// Enough to notice where more than about 1% of the weight cannot be built.
constexpr double first_draws = 128;
/// So many draws for each unit of the odds against being buildable keep the error near half a
/// point.
constexpr double draws_per_odds = 4096;
constexpr std::size_t most_drawn_cells = 1 << 17;
/// With fewer buildable draws than this, repaired products make up the number.
constexpr double enough_draws = 8;
constexpr std::size_t most_repaired_cells = 1 << 12;

/// Parts with less of the answer change no printed digit.
constexpr double negligible_part = 1e-6;
/// Possible values keep at least this, since zero means that a value is ruled out.
constexpr double least_share = 1e-30;

std::size_t least_width(const Question& question) {
  return question.evidence.size() <= few_attributes ? whole_layer : 0;
}

}  // namespace

void Marginals::compute(Question& question) {
  if (question.distribution.is_small) {
    by_listing(question);
  } else {
    by_lattices(question);
  }
  normalise(question.evidence);
}

void Marginals::by_listing(Question& question) {
  shares_.clear();
  // Weights are taken relative to the first, so that a wide product's do not underflow.
  std::optional<double> unit;
  double total = 0;
  question.list([&](RowView product) {
    const double log_probability = question.log_probability(product);
    if (!unit) unit = log_probability;
    const double weight = std::exp(std::min(log_probability - *unit, 600.0));
    shares_.add(product, question.evidence.open(), weight);
    total += weight;
  });
  log_weight_ = unit.value_or(0) + std::log(total);
}

void Marginals::by_lattices(Question& question) {
  widths_.assign(question.lattices.size(), std::max(first_width, least_width(question)));
  for (std::size_t part = 0; part < widths_.size(); ++part) lay_out(question, part);
  add_up_weights(question);
  if (question.is_constrained) {
    constrain(question);
  } else {
    widen(question, plain_resolution);
    add_up_shares(question);
  }
}

void Marginals::lay_out(Question& question, std::size_t part) {
  question.lay_out(part, {Breadth::Goal::sums, widths_[part], 0, least_width(question)});
}

void Marginals::add_up_weights(const Question& question) {
  log_weight_ = -HUGE_VAL;
  for (std::size_t part = 0; part < widths_.size(); ++part) {
    log_weight_ = add_logs(log_weight_, question.log_weight(part));
  }
}

void Marginals::widen(Question& question, double resolution) {
  // A second widening is for where the first found what the narrow beam had missed altogether.
  for (const double slack : {1.5, 6.0}) {
    for (std::size_t part = 0; part < widths_.size(); ++part) {
      const double share = std::exp(question.log_weight(part) - log_weight_);
      const Lattice& lattice = question.lattices[part];
      const double excess =
          lattice.risk * resolution * share * std::max(lattice.sampled, least_sampled);
      if (excess <= slack || widths_[part] >= question.widest()) continue;
      widths_[part] = static_cast<std::size_t>(static_cast<double>(widths_[part]) *
                                               std::clamp(excess, 2.0, 64.0));
      lay_out(question, part);
    }
    add_up_weights(question);
  }
}

void Marginals::add_up_shares(const Question& question) {
  shares_.clear();
  for (std::size_t part = 0; part < widths_.size(); ++part) {
    const double share = std::exp(question.log_weight(part) - log_weight_);
    if (share > negligible_part) question.lattices[part].add_shares(share, shares_);
  }
}

Marginals::Rate Marginals::draw(Question& question, double draws) {
  drawn_.clear();
  buildable_.clear();
  product_ = question.evidence.fixed();
  Rate rate;
  for (std::size_t part = 0; part < question.lattices.size(); ++part) {
    const double share = std::exp(question.log_weight(part) - log_weight_);
    if (share <= negligible_part) continue;
    question.lattices[part].draw(std::min(1.0, 1 / (draws * share)), part, product_,
                                 [&](double own) {
                                   drawn_.add(product_, question.evidence.open(), share * own);
                                   rate.drawn += share * own;
                                   if (!question.is_buildable(product_)) return;
                                   buildable_.add(product_, question.evidence.open(), share * own);
                                   rate.buildable += share * own;
                                 });
  }
  return rate;
}

void Marginals::constrain(Question& question) {
  const auto most_draws = static_cast<double>(question.affordable(most_drawn_cells, 16));
  double draws = std::min(first_draws, most_draws);
  Rate rate = draw(question, draws);
  const double generous = rate.buildable + 0.5 / draws;
  const double odds = (rate.drawn - rate.buildable) / generous;
  const double wanted = draws_per_odds * odds;
  if (question.can_list() && question.evidence.combinations() <= 4 * wanted) {
    by_listing(question);
    return;
  }
  // Otherwise repaired products will decide the shares, and finer lattices would be wasted.
  if (generous * most_draws >= enough_draws / 2) {
    widen(question, plain_resolution * std::clamp(odds, 1.0, 4.0));
    if (std::min(wanted, most_draws) > 2 * draws) {
      draws = std::min(wanted, most_draws);
      rate = draw(question, draws);
    }
  }
  add_up_shares(question);
  if (rate.buildable < rate.drawn) keep_buildable(question, rate, draws);
}

void Marginals::keep_buildable(Question& question, Rate rate, double draws) {
  // A value that few draws have takes the overall rate.
  const double prior = 0.5 / draws;
  const double overall = rate.buildable / rate.drawn;
  const double lacking = std::max(0.0, enough_draws / draws - rate.buildable);
  for (const AttributeId attribute : question.evidence.open()) {
    const std::span<double> shares = shares_[attribute];
    for (std::size_t value = 0; value < shares.size(); ++value) {
      // The second term keeps every possible value in sight where no draw could be built.
      shares[value] *=
          (buildable_[attribute][value] + prior * overall) / (drawn_[attribute][value] + prior) +
          lacking / 16;
    }
  }
  if (lacking > 0) add_repaired(question, lacking);
  log_weight_ += std::log(std::max(overall, prior));
}

/// The nets know next to nothing of this catalogue or wish, and these shares are only rough.
void Marginals::add_repaired(Question& question, double weight) {
  const auto repairs =
      static_cast<double>(std::min<std::size_t>(64, question.affordable(most_repaired_cells, 4)));
  Row repaired;
  for (std::size_t part = 0; part < question.lattices.size(); ++part) {
    const double share = std::exp(question.log_weight(part) - log_weight_);
    if (share * repairs < 0.25) continue;
    question.lattices[part].draw(
        std::min(1.0, 1 / (repairs * share)), part, product_, [&](double own) {
          repaired = product_;
          question.repair(question.evidence.fixed(), repaired);
          shares_.add(repaired, question.evidence.open(), weight * share * own);
        });
  }
}

void Marginals::normalise(const Evidence& evidence) {
  for (const AttributeId attribute : evidence.ids()) {
    const std::span<double> shares = shares_[attribute];
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (const Option& option : evidence.options(attribute)) {
      double& share = shares[option.value];
      share = evidence.is_fixed(attribute) ? 1 : std::max(share / total, least_share);
    }
  }
}

}  // namespace conet::recommend
