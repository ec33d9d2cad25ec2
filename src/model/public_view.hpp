// What a service's visitors may know of a model today. Their words are read against a schema that
// lacks the rest, so that no error or spelling hint can tell a secret from a name that never was.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalogue/options/options_table.hpp"
#include "conet/answers.hpp"

namespace conet {

/// Immutable. Ids are those of the model's schema, unless a call says otherwise.
class PublicView {
 public:
  /// Throws an Error for a total that the model lacks.
  PublicView(const Model& model, Disclosure disclosure);

  [[nodiscard]] const Disclosure& disclosure() const { return disclosure_; }
  /// False once a day has come on which the options table changes.
  [[nodiscard]] bool is_current() const;

  /// False for one that has nothing to offer yet.
  [[nodiscard]] bool shows(AttributeId attribute) const { return is_shown_[attribute]; }
  /// False for a value that no day so far has offered, but a later one will.
  [[nodiscard]] bool shows(Choice value) const {
    return shows(value.attribute) && !secret_.contains(value.attribute, value.value);
  }
  [[nodiscard]] bool shows_total(std::size_t quantity) const { return has_total_[quantity]; }

  /// The model's own schema, if all of it is shown.
  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  /// These two take the ids of schema().
  [[nodiscard]] AttributeId in_model(AttributeId attribute) const { return attributes_[attribute]; }
  [[nodiscard]] Choice in_model(Choice value) const;

  /// Throws an Error for wishes that name what is not shown, and for a day that is to come.
  void check(std::string_view where, std::string_view on) const;
  /// Whether a discount or surcharge names only what is shown.
  [[nodiscard]] bool may_quote(const Citation& rule) const;

 private:
  void find_secrets(const Catalogue& catalogue);

  Model model_;
  Disclosure disclosure_;
  const OptionsTable* table_;
  std::string day_ = today();
  ValueSet secret_;
  std::vector<bool> is_shown_;
  std::vector<bool> has_total_;
  SchemaPtr schema_;
  std::vector<AttributeId> attributes_;
  /// Only their names.
  std::vector<NamedSum> totals_;
};

}  // namespace conet
