// What a Recommender holds: what was learnt, and its distribution under one catalogue or none. That
// is compiled when it is first needed, since many commands never ask a question.
#pragma once

#include <mutex>
#include <optional>

#include "conet/recommender.hpp"
#include "recommend/defaults.hpp"
#include "recommend/distribution.hpp"

namespace conet::recommend {

class RecommenderData {
 public:
  static const RecommenderData& of(const Recommender& recommender) { return *recommender.data_; }
  /// `shown` is the model's net, as it stands after any edits.
  static Recommender make(CoNet shown, Learnt learnt);

  /// The same under another catalogue, or under none if it is null. `history`, if given, holds the
  /// orders that it was learnt from. A `stored` balance is taken as it is.
  static Recommender under(const Recommender& recommender, const Catalogue* catalogue,
                           const Table* history = nullptr, std::optional<Balance> stored = {});
  /// For a net that is as learnt: both without the tests that the catalogue has no room for.
  static std::optional<Recommender> without_unused_tests(const Recommender& recommender);

  [[nodiscard]] const CoNet& shown() const { return shared_->shown; }
  [[nodiscard]] const Learnt& learnt() const { return shared_->learnt; }
  [[nodiscard]] const std::vector<Default>& defaults() const { return shared_->defaults; }
  [[nodiscard]] const Catalogue* catalogue() const { return catalogue_ ? &*catalogue_ : nullptr; }
  [[nodiscard]] const Distribution& distribution() const;
  [[nodiscard]] const Balance& balance() const;

 private:
  struct Shared {
    CoNet shown;
    Learnt learnt;
    std::vector<Default> defaults;
  };

  void compile(const Table* history) const;

  std::shared_ptr<const Shared> shared_;
  std::optional<Catalogue> catalogue_;
  /// With a catalogue: the same without, which it shares with its relatives.
  std::shared_ptr<const RecommenderData> alone_;
  mutable std::once_flag compiling_;
  /// What is known of the balance beforehand.
  std::optional<Balance> given_;
  mutable Balance balance_;
  mutable std::optional<Distribution> distribution_;
};

}  // namespace conet::recommend
