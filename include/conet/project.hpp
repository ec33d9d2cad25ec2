// A run of `conet learn`, from its options or its project file to a model. The command line and
// Python both go through here. docs/project.md describes the file.
//
//   const Learning learning(Project::load("conet.toml"));
//   if (learning.refusal().empty()) learning.learn().save("model.json");
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conet/model.hpp"

namespace conet {

/// Options by their long names, such as "count-as", each with its values as text. A flag has "true"
/// or "false".
using Settings = std::map<std::string, std::vector<std::string>>;

struct Project {
  /// Reads a project file. `overrides` win, and their paths are relative to the current folder.
  static Project load(const std::filesystem::path& file, const Settings& overrides = {});
  /// Throws an Error for an unknown option, or a value that it does not take.
  static Project from(const Settings& settings);

  /// With `order` looked up in the schema.
  [[nodiscard]] LearnOptions learning_for(const Schema& schema) const;
  /// The project file, the histories and the catalogue's files.
  [[nodiscard]] std::vector<std::string> inputs() const;

  /// Empty if there is none.
  std::filesystem::path file;
  std::vector<std::string> history;
  std::vector<std::string> constraints;
  std::vector<std::string> options;
  std::string output;
  HistoryOptions reading;
  LearnOptions learning;
  std::vector<std::string> order;
  CatalogueOptions catalogue;
  bool no_recommender = false;
  bool drop_catalogue = false;
  /// Keeps neither the roles nor the edited rules of the model at `output`.
  bool fresh = false;
};

/// One option, which is declared here alone.
struct Setting {
  enum class Form { flag, text, number, texts, names };
  /// What it is about: any table, a table of orders, its columns, the search, or a whole run.
  enum class Group { table, orders, columns, search, run };

  std::string name;
  /// What the help calls its value; or its only values, as "orders|units".
  std::string placeholder;
  std::string help;
  Group group;
  /// `texts` and `names` may be repeated, and `names` are also separated by commas.
  Form form;
};

const std::vector<Setting>& all_settings();

/// Whatever can fail does so on construction, before the long search.
class Learning {
 public:
  /// `tables` and `files` stand in for the project's own where they are not empty.
  explicit Learning(const Project& project, std::span<const HistoryInput> tables = {},
                    CatalogueFiles files = {}, const Monitor& monitor = {});

  [[nodiscard]] const History& history() const { return *history_; }
  /// Null without a catalogue.
  [[nodiscard]] const Catalogue* catalogue() const { return catalogue_ ? &*catalogue_ : nullptr; }
  [[nodiscard]] const CatalogueReport& report() const { return report_; }
  /// Why the catalogue is not fit for a model; empty if it is.
  [[nodiscard]] std::string refusal() const;
  /// Whether writing the output would lose rules that were edited by hand.
  [[nodiscard]] bool loses_edits() const { return loses_edits_; }

  [[nodiscard]] Model learn(const Monitor& monitor = {}) const;

 private:
  std::optional<History> history_;
  std::optional<Catalogue> catalogue_;
  CatalogueReport report_;
  LearnOptions options_;
  bool has_orders_;
  bool is_net_alone_;
  bool loses_edits_ = false;
};

/// Writes a project file for the histories in `settings`, with a role for each column. A column in
/// doubt is left out and marked. Returns what was found.
History write_project(const std::filesystem::path& file, Settings settings, Overwrite overwrite,
                      const Monitor& monitor = {});

}  // namespace conet
