// What a model file holds: a net, and perhaps a recommender and a catalogue.
//
//   const Model model = Model::load("model.json");   // immutable: share it between threads
//   Configuration configuration(model);              // conet/configuration.hpp; one per customer
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "conet/any_net.hpp"
#include "conet/catalogue.hpp"
#include "conet/history.hpp"
#include "conet/io.hpp"
#include "conet/learn.hpp"
#include "conet/recommender.hpp"
#include "conet/sweep.hpp"

namespace conet {

enum class Method {
  /// `best` if the model has a recommender, and otherwise `sweep`.
  automatic,
  /// A likely product, in which every choice informs every attribute.
  best,
  /// Algorithm 3.
  sweep
};

/// "best" or "sweep"; an empty name is Method::automatic.
Method parse_method(std::string_view name);
std::string_view method_name(Method method);

struct SummaryOptions {
  /// The rules, with their order counts, and the history's size. A public service leaves them out.
  bool rules = true;
};

/// Immutable and cheap to copy.
class Model {
 public:
  /// The recommender and the catalogue must have been made for the net's schema.
  explicit Model(AnyNet net, std::optional<Recommender> recommender = {},
                 std::optional<Catalogue> catalogue = {});

  /// Learns the net and the recommender. Model(learn_net(…)) has the net alone.
  static Model learn(const Table& history, const LearnOptions& options = {},
                     const Monitor& monitor = {});

  /// From a model file's content.
  static Model parse(std::string_view json, Compilation compilation = Compilation::now);
  /// Reads a model file, or a CP-net in XML. The runtime library has only parse().
  static Model read(Source& source, Compilation compilation = Compilation::now);
  static Model load(const std::filesystem::path& path, Compilation compilation = Compilation::now);
  /// The model file's content.
  [[nodiscard]] std::string to_json() const;
  void save(const std::filesystem::path& path, const Readers& readers = {}) const;

  /// The same net and recommender under another catalogue, or under none. Given the orders that the
  /// model was learnt from, its shares keep to the take rates of those that can be built.
  [[nodiscard]] Model with_catalogue(std::optional<Catalogue> catalogue,
                                     const Table* history = nullptr) const;
  [[nodiscard]] Model with_history(HistorySummary history) const;

  /// JSON for a front end: the attributes, their values, and the rules in words.
  [[nodiscard]] std::string summary(const SummaryOptions& options = {}) const;
  /// 16 hexadecimal digits that change whenever an answer could, as on the day when an option goes
  /// on sale. It is quick for a model that was read from a file, and otherwise costs a to_json().
  [[nodiscard]] std::string digest() const;

  /// For the user: where the catalogue costs the probabilities some of their accuracy.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// Whether a rule of a learnt net has been changed or added by hand.
  [[nodiscard]] bool has_edited_rules() const;

  [[nodiscard]] const AnyNet& any_net() const;
  /// For a CP-net or an LP-tree, the CO-net that it induces, which is made on first use.
  [[nodiscard]] const CoNet& net() const { return compiled_net().net(); }
  [[nodiscard]] const CompiledNet& compiled_net() const;
  /// Null if the model has none.
  [[nodiscard]] const Recommender* recommender() const;
  [[nodiscard]] const Catalogue* catalogue() const;
  [[nodiscard]] const HistorySummary& history() const;

  /// All that can be chosen: the net's schema, extended by what only the catalogue has.
  [[nodiscard]] const Schema& schema() const { return *shared_schema(); }
  [[nodiscard]] const SchemaPtr& shared_schema() const;
  /// schema() without the catalogue's hidden attributes, which come last.
  [[nodiscard]] const SchemaPtr& visible_schema() const;

  /// Never Method::automatic. Throws an Error for `best` without a recommender.
  [[nodiscard]] Method resolve(Method method) const;

 private:
  struct Parts;
  explicit Model(Parts parts);

  std::shared_ptr<const Parts> parts_;
};

enum class ShowFormat { text, dot, svg, html };

ShowFormat parse_show_format(std::string_view name);
/// The net's rules in words, or its graph. SVG needs Graphviz.
std::string show(const Model& model, ShowFormat format = ShowFormat::text);
/// Every swap of a small net.
std::string show_swaps(const Model& model, ShowFormat format = ShowFormat::text);

}  // namespace conet
