// Every open attribute's probabilities, from one pass over each part's lattice.
//
// The lattices know which values are possible, but not which go together. So under a catalogue,
// products are drawn from them and checked, and each value's share is multiplied by the share of
// its drawn products that can be built. Where all can, that changes nothing and adds no noise.
#pragma once

#include "recommend/inference/question.hpp"

namespace conet::recommend {

class Marginals {
 public:
  explicit Marginals(const Options& options)
      : shares_(options), drawn_(options), buildable_(options) {}

  void compute(Question& question);

  /// An attribute's add up to 1, and exactly the possible values' are positive.
  [[nodiscard]] ValueWeights& shares() { return shares_; }
  /// The logarithm of the weight of the buildable products that have the choices.
  [[nodiscard]] double log_weight() const { return log_weight_; }

 private:
  struct Rate {
    double drawn = 0;
    double buildable = 0;
  };

  void by_listing(Question& question);
  void by_lattices(Question& question);
  void lay_out(Question& question, std::size_t part);
  void add_up_weights(const Question& question);
  /// Each part gets a width in proportion to how much of the answer it only samples.
  void widen(Question& question, double resolution);
  void add_up_shares(const Question& question);
  void constrain(Question& question);
  /// Multiplies each share by that of its draws that could be built.
  void keep_buildable(Question& question, Rate rate, double draws);
  Rate draw(Question& question, double draws);
  void add_repaired(Question& question, double weight);
  void normalise(const Evidence& evidence);

  ValueWeights shares_;
  ValueWeights drawn_;
  ValueWeights buildable_;
  double log_weight_ = 0;
  std::vector<std::size_t> widths_;
  Row product_;
};

}  // namespace conet::recommend
