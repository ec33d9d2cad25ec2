// Turns parsed wishes into demands, and picks the search that answers them.
#pragma once

#include <list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "catalogue/catalogue_data.hpp"
#include "catalogue/reasoner.hpp"
#include "catalogue/rules/rule_parser.hpp"
#include "catalogue/wishes/graph_search.hpp"
#include "catalogue/wishes/sat_search.hpp"

namespace conet {

/// A conjunct of a question's rule, or the sale dates of one row of the options table.
struct Wish {
  std::vector<Choice> excluded;
  GateId gate = FormulaBuilder::always;
  std::vector<Budget> budgets;
};

/// Working memory: one per thread. Rows may stop after the visible attributes. As a Reasoner, it
/// answers for the catalogue and the demands in force together.
class WishSolver final : public Reasoner {
 public:
  explicit WishSolver(const Catalogue& catalogue);

  [[nodiscard]] const CatalogueData& data() const { return CatalogueData::of(catalogue_); }
  [[nodiscard]] WishTerms& terms() { return terms_; }
  [[nodiscard]] const std::vector<NamedSum>& totals() const { return totals_; }
  /// The attributes that a total, or the lack of an amount, depends on; sorted.
  [[nodiscard]] const std::vector<AttributeId>& totalled() const { return totalled_; }
  /// What a value of the measure `price` lacks of the product's price.
  [[nodiscard]] Amount base_price() const { return base_price_; }
  /// Whether so many different wishes have passed through that a new solver should take over.
  [[nodiscard]] bool is_too_large() const;

  Wish wish_for(Conjunct conjunct);
  GateId unfolded(GateId root);
  /// Of the wishes at these positions. Positions past the last wish are passed over.
  [[nodiscard]] Demands demands_of(std::span<const Wish> wishes,
                                   std::span<const std::size_t> positions) const;
  /// With repeats.
  [[nodiscard]] std::vector<AttributeId> scope_of(const LinearSum& sum) const;
  [[nodiscard]] std::vector<AttributeId> scope_of(const Demands& demands) const;
  /// Its roots hold exactly when the demands in force are met.
  Formula formula_in_force();
  Formula formula() { return formula_in_force(); }
  [[nodiscard]] std::vector<AttributeId> scope() const { return scope_of(in_force); }
  [[nodiscard]] bool compares_sums() const { return !in_force.budgets.empty(); }
  std::vector<Positions> smallest_repairs(std::span<const Choice> droppable,
                                          std::span<const Choice> kept, std::size_t limit);
  std::vector<Citation> standing_against(std::span<const Choice> /*choices*/,
                                         std::optional<Choice> /*denied*/) {
    return {};
  }

  /// The products are written to product().
  bool find(const Demands& demands, RowView choices, RowView hint = {});
  Amount cheapest(const Demands& demands, RowView choices, bool with_hidden = false);
  [[nodiscard]] RowView product() const { return product_; }
  CostTable lowest_prices(const Demands& demands, RowView choices, std::size_t attributes);

  bool is_buildable(RowView choices) override { return find(in_force, choices); }
  bool find_product(RowView choices, RowView hint, RowSpan product) override;
  void valid_values(RowView choices, ValueSet& valid) override;
  void valid_values_of(AttributeId attribute, RowView choices, ValueSet& valid) override;

  Monitor monitor;
  /// Each change must be followed by set_wishes().
  Demands in_force;

 private:
  struct Graph {
    const Diagram* diagram;
    std::vector<GateId> required;
    std::vector<GateId> watched;
    /// Null if it was too large.
    std::unique_ptr<GraphSearch> search;
  };

  /// The measure, and the constant that the sum has besides.
  std::pair<std::size_t, Amount> measure_for(const LinearSum& sum);
  std::vector<bool> passing_values(GateId gate, AttributeId attribute);
  [[nodiscard]] bool is_hidden(std::span<const AttributeId> attributes) const;
  GraphSearch* graph_for(const Demands& demands, bool with_hidden);
  ProductSearch* search_for(const Demands& demands, RowView choices, bool is_about_hidden);

  Catalogue catalogue_;
  WishTerms terms_;
  std::vector<NamedSum> totals_;
  std::vector<AttributeId> totalled_;
  Amount base_price_ = 0;
  bool price_has_hidden_ = false;
  /// The measure that is minus the price.
  std::size_t negated_price_ = 0;
  /// The latest first.
  std::list<Graph> graphs_;
  std::unique_ptr<SatSearch> sat_;
  Row choices_;
  Row product_;
};

/// From now on, a product counts as buildable only if it meets the demands that are in force too.
/// Null drops them.
void set_wishes(Feasibility& feasibility, std::shared_ptr<WishSolver> wishes);
WishSolver* wishes_of(const Feasibility& feasibility);
const Catalogue& catalogue_of(const Feasibility& feasibility);
inline std::shared_ptr<WishSolver> standing_solver(const Catalogue& /*catalogue*/) {
  return nullptr;
}

}  // namespace conet
