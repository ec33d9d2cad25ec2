// The experts' opinions on one attribute, and the clues to whom to believe.
#pragma once

#include "recommend/parts.hpp"
#include "recommend/vote.hpp"

namespace conet::recommend {

/// Working memory. What it computes gives the gates of a model file their meaning.
class Panel {
 public:
  explicit Panel(const RecommenderParts& parts);

  /// `vote` and `posterior` must hold the values of `choices`, in which `attribute` is open.
  void consult(AttributeId attribute, RowView choices, Vote& vote, Posterior& posterior);

  [[nodiscard]] const Situation& situation() const { return situation_; }
  [[nodiscard]] const PerExpert& opinions(std::size_t value) const { return opinions_[value]; }

 private:
  void consult_nearest(Vote& vote);
  void consult_laggards();
  void consult_contexts(RowView choices, const Vote& vote);
  void skip_contexts();
  void consult_consensus();

  /// Sets the expert's opinion to the shares in `tallies_`, and returns their total.
  float record(Expert expert, std::uint32_t Tally::* field);
  void normalise(Expert expert, float total);

  const RecommenderParts* parts_;
  AttributeId attribute_{};
  std::size_t values_ = 0;
  std::array<Voters, 2> contexts_;
  std::vector<Tally> tallies_;
  std::vector<float> mixture_shares_;
  Situation situation_;
  std::vector<PerExpert> opinions_;
};

}  // namespace conet::recommend
