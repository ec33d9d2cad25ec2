// What a model says about the business, and how two models differ. Both come from the models alone.
// docs/reports.md describes the figures and their JSON.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conet/answers.hpp"
#include "conet/monitor.hpp"

namespace conet {

struct Report {
  /// One object, in ASCII.
  std::string json;
  /// A page that loads nothing and runs no script.
  std::string html;
};

Report make_report(const Model& model, const Monitor& monitor = {});

// A feature model's answers as its tree, for a terminal. All three are empty for any other model.

/// The attributes that the tree stands for, sorted. Features with numbers or texts are not among
/// them.
std::vector<AttributeId> features_of(const Model& model);
/// The features that the first product has, with any reasons.
std::string show_features(const Model& model, const Completion& completion);
/// The groups under the features that are chosen or forced.
std::string show_features(const Model& model, std::span<const Choice> choices,
                          const Recommendations& recommendations);

struct Diff {
  /// One object, in ASCII. Its "changes" are empty where the models differ only by chance.
  std::string json;
  /// For a terminal.
  std::string text;
};

/// Attributes and values are matched by name.
Diff diff(const Model& old_model, const Model& new_model, const Monitor& monitor = {});

}  // namespace conet
