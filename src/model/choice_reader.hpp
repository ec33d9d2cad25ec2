// From what a user wrote to choices: any number in range, whole lists, and contexts that the model
// has never seen. Questions and the cells of tables are both read this way.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/session.hpp"

namespace conet {

struct Reading {
  /// open_value for an empty text, and for an unknown value of a context.
  ValueId value = open_value;
  /// The text is a number that the model has not seen, and `value` is its Schema::nearest().
  /// An answer gives the text back.
  bool is_nearest = false;
  /// For the user, if an unknown context counts as left out.
  std::string note;
};

/// Immutable. Ids are those of model.schema(). An Error names the nearest spellings or the range.
class ChoiceReader {
 public:
  /// A number that the session's catalogue or present wishes tell from its neighbours is never read
  /// as another: it must be one of the attribute's values. So must such a context.
  explicit ChoiceReader(Session& session);

  [[nodiscard]] Reading read(AttributeId attribute, std::string_view text) const;
  /// "tow bar; roof rack" is yes for these items, which come last, and no for the list's others.
  /// "(none)" is no for all, and an empty text chooses nothing.
  [[nodiscard]] std::vector<Choice> read_list(std::string_view list, std::string_view text) const;
  /// Refuses two values for one attribute. With a view, it knows only what that shows.
  [[nodiscard]] Choices read(std::span<const NamedChoice> named,
                             const PublicView* view = nullptr) const;

 private:
  [[nodiscard]] Choices read_all(std::span<const NamedChoice> named) const;

  SchemaPtr schema_;
  /// By attribute: whether a number or a context must be one of its values.
  std::vector<bool> is_exact_;
};

}  // namespace conet
