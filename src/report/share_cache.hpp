// The shares of all values as a model gives them, with no choice made or with a few.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "conet/configuration.hpp"

namespace conet::report {

/// By visible attribute and value.
struct Shares {
  [[nodiscard]] double of(Choice choice) const { return values[choice.attribute][choice.value]; }
  /// False only where the catalogue rules it out.
  [[nodiscard]] bool allows(Choice choice) const {
    return allowed[choice.attribute].empty() || allowed[choice.attribute][choice.value];
  }
  [[nodiscard]] std::vector<Choice> allowed_choices() const;
  [[nodiscard]] ValueId likeliest(AttributeId attribute) const;

  /// Empty for a chosen attribute and, once there are choices, for a context.
  std::vector<std::vector<double>> values;
  std::vector<std::vector<bool>> allowed;
};

/// A model's marginal distributions. Each question is asked once, and its answer is cached.
class ShareCache {
 public:
  ShareCache(const Model& model, const Monitor& monitor);

  [[nodiscard]] const Model& model() const { return configuration_.model(); }
  [[nodiscard]] const Schema& schema() const { return *model().visible_schema(); }
  /// Whether the net has counts. A hand-written one, a CP-net and a tree have none.
  [[nodiscard]] bool is_learnt() const { return is_learnt_; }
  /// Whether given() has real shares. Otherwise it has 1 for the sweep's value, and 0 for the rest.
  [[nodiscard]] bool knows_shares() const { return is_learnt_ && model().recommender() != nullptr; }
  /// What the net's rules have counted, by value.
  [[nodiscard]] const std::vector<double>& counts(AttributeId attribute) const {
    return counts_[attribute];
  }
  [[nodiscard]] double orders(AttributeId attribute) const;

  /// Among all orders, by the counts, which are exact. Without counts, as given() has them.
  [[nodiscard]] const Shares& overall() const { return overall_; }
  /// What coming orders should have. A context's shares are those of overall().
  [[nodiscard]] const Shares& forecast() const { return forecast_; }
  /// By value, with old orders counting as much as recent ones.
  [[nodiscard]] std::vector<double> past_orders(AttributeId attribute) const;
  /// Null after a conflict or a stuck sweep.
  const Shares* given(const std::vector<Choice>& choices);
  /// The same among the products that meet some conditions.
  const Shares* among(const When& when);
  /// As many choices as are quick to ask about, the most telling first. In a learnt net, none is
  /// rare.
  [[nodiscard]] const std::vector<Choice>& common_choices() const { return common_; }

  /// Whether nearly all who make one of the choices make the other too, both ways round.
  bool go_together_always(Choice first, Choice second);

 private:
  void find_common_choices();
  const Shares* ask(const std::vector<Choice>& choices, const std::string& where);

  Configuration configuration_;
  const Monitor& monitor_;
  std::vector<std::vector<double>> counts_;
  bool is_learnt_ = false;
  Shares overall_;
  Shares forecast_;
  std::vector<Choice> common_;
  std::map<std::pair<std::vector<std::pair<AttributeId, ValueId>>, std::string>,
           std::optional<Shares>>
      answers_;
};

/// `shares` with those of the values that are not allowed spread over the others, in proportion.
std::vector<double> restricted(std::vector<double> shares, const std::vector<bool>& allowed);

/// The Kullback-Leibler divergence of `shares` from `base`, in nats.
double divergence(const std::vector<double>& shares, const std::vector<double>& base);

}  // namespace conet::report
