// The likeliest buildable products. Each part gives its products heaviest first, and each of those
// is weighed under the whole distribution. A product that no part has given yet weighs at most the
// sum of the parts' next ones, so the search can stop once it has enough that weigh more: the
// threshold algorithm of Fagin, Lotem and Naor (2001).
#pragma once

#include <tsl/robin_set.h>

#include <vector>

#include "recommend/inference/question.hpp"

namespace conet::recommend {

struct NextPath {
  std::size_t part;
  /// The most that a product may weigh which none of the paths has given yet.
  double log_unseen;
};

/// Of the first parts, each with its `paths`: the one whose next path is heaviest.
NextPath next_path(const Question& question, std::span<const HeaviestPaths> paths);

class Likeliest {
 public:
  struct Found {
    double log_probability;
    /// Open contexts stay open, and the probability is the sum over their values.
    Row product;
  };

  /// `count` distinct products if there are so many, likeliest first. They last until the next
  /// call.
  std::span<const Found> find(Question& question, std::size_t count);

 private:
  void search(std::size_t width, double floor);
  void repair_some();
  void climb();
  void branch_out();
  /// Notes a product, unless it is known or cannot be built.
  void consider(RowView product);
  double sum_over_contexts(double alone);
  Row with_contexts(std::size_t index);
  /// What a product must weigh to be among the best found.
  [[nodiscard]] double log_bar() const;
  [[nodiscard]] double log_unseen() const;

  Question* question_ = nullptr;
  std::size_t count_ = 0;
  std::vector<AttributeId> contexts_;
  /// The first `size_` are in use, likeliest first.
  std::vector<Found> found_;
  std::size_t size_ = 0;
  std::vector<HeaviestPaths> paths_;
  /// The hashes of the products considered.
  tsl::robin_set<std::size_t> seen_;
  /// Whether the search passed over a product that cannot be built.
  bool met_unbuildable_ = false;
  Row product_;
  Row candidate_;
};

}  // namespace conet::recommend
