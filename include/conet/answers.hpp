// What a Configuration is asked, and what it answers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "conet/model.hpp"

namespace conet {

namespace limits {
inline constexpr std::size_t top_products = 1'000;
}  // namespace limits

/// What a user's words come to.
struct Choices {
  /// Oldest first, and of distinct attributes.
  std::vector<Choice> values;
  /// Those of `values` that stand for a number that the model has not seen, with that number.
  std::vector<std::pair<Choice, std::string>> numbers;
  /// For the user: unknown contexts, which count as left out.
  std::vector<std::string> notes;
};

struct CompleteOptions {
  Method method = Method::automatic;
  /// How many distinct products to give. More than 1 needs Method::best or an LP-tree.
  std::size_t top = 1;
  bool why = false;
  /// Also gives values to the attributes that only the catalogue has.
  bool hidden = false;
  /// The product with the lowest price, and the likeliest of those that tie.
  bool cheapest = false;
  /// Each product differs from all earlier ones in at least this many attributes.
  std::size_t distinct = 1;
};

/// What strangers may learn of the options table, besides today's prices.
struct Disclosure {
  /// The other totals, by name.
  std::vector<std::string> totals;
  /// The options that are not yet on sale, and the prices of later days.
  bool upcoming = false;
};

/// What a column of the options table adds up to.
struct Total {
  std::string name;
  Decimal amount;
};

/// One part of a price: an option's, a rule's, or with neither the base product's.
struct QuoteLine {
  std::optional<Choice> option;
  /// As it was written.
  std::string rule;
  Decimal amount;
};

struct Product {
  /// Contexts are open unless they were given, and hidden attributes unless chosen or asked for.
  Row row;
  /// The chance of exactly this product, given the choices; present where Method::best ranks
  /// several.
  std::optional<double> probability;
  /// One of them may be "price". Those that depend on a context that was not given are left out.
  std::vector<Total> totals;
  /// The code of the price's currency. Empty if the options table names none.
  std::string currency;
  /// They add up to the price.
  std::vector<QuoteLine> lines;
  /// The contexts that must be given before there is a price.
  std::vector<AttributeId> needs;
};

/// Why an attribute has its value.
struct Reason {
  enum class Kind {
    chosen,
    /// The catalogue, or else the wishes, leave no other value.
    forced,
    /// The sweep followed `rule`.
    rule,
    /// The catalogue ruled out the best value of `rule`, or the attribute is a hidden one.
    buildable,
    /// `choices` made the value likelier.
    moved,
    /// No choice made it noticeably likelier.
    usual,
    /// A `prefer` line of the catalogue names it.
    preferred
  };

  AttributeId attribute;
  Kind kind;
  /// The position, among the attribute's rules in model.net(), of the one that fits the product.
  std::optional<std::size_t> rule;
  /// The choices that forced or moved the value.
  std::vector<Choice> choices;
  /// In words, safe for a terminal.
  std::string text;
  /// For a forced value, a minimal set of the catalogue's rules behind it.
  std::vector<Citation> rules;
};

struct Completion {
  Method method;
  /// Best first.
  std::vector<Product> products;
  /// If asked for: one for each value of the first product.
  std::vector<Reason> reasons;
  /// For the user: options that the totals leave out.
  std::vector<std::string> notes;
  /// Present where the products have probabilities.
  std::optional<Exactness> exactness;
};

struct RecommendOptions {
  /// Only these attributes. Otherwise every open one.
  std::vector<AttributeId> attributes;
  /// Also the chosen attributes, each given the other choices.
  bool chosen = false;
  bool hidden = false;
  /// Says which choices and rules force a value or rule it out.
  bool why = false;
  /// Says for each value what else it would force.
  bool forces = false;
};

struct RankedValue {
  ValueId value;
  /// Without a recommender, 1 for the sweep's value and 0 for the others.
  double probability;
  /// Whether a buildable product has this value and the choices for the other attributes, and meets
  /// the wishes.
  bool allowed;
  /// If asked for: a minimal set of choices that rules it out. Empty if no product has the value.
  std::optional<std::vector<Choice>> ruled_out_by;
  /// If asked for: the wishes that take part in that.
  std::vector<std::string> wishes;
  /// If asked for: a minimal set of the catalogue's rules that rule it out, or force it.
  std::vector<Citation> rules;
  /// With prices: that of the cheapest such product, even if it is over the budget.
  std::optional<Decimal> lowest_price;
  /// With wishes: its probability without them.
  std::optional<double> base;
  /// What the value itself costs, unless that depends on an attribute that is still open.
  std::optional<Decimal> price;
  /// If asked for: the values that the rules force once it is chosen, and do not force now.
  std::vector<Choice> forces;
  /// With `ruled_out_by`: a sale date takes part.
  bool is_off_sale = false;
  /// A `prefer` line makes it the default, so it comes first whatever its probability.
  bool is_preferred = false;
};

struct Recommendation {
  AttributeId attribute;
  /// Best first; values that are not allowed come last.
  std::vector<RankedValue> values;
  /// The attribute is open, and the catalogue leaves it only the first value.
  bool forced;
};

struct Recommendations {
  Method method;
  std::vector<Recommendation> attributes;
  /// Of those, the open one whose value would tell most about the others.
  std::optional<AttributeId> next;
  std::vector<std::string> notes;
  Exactness exactness;
  /// As in a Product. Values have no prices while something is needed.
  std::string currency;
  std::vector<AttributeId> needs;
};

/// A way out of a conflict. It keeps locked choices and contexts, and the latest choice too unless
/// a wish takes part in the conflict.
struct Repair {
  std::vector<Choice> dropped;
  /// What the dropped attributes would become.
  std::vector<Choice> replacements;
  std::vector<std::string> dropped_wishes;
};

struct Conflict {
  /// Some of the user's choices, which with `wishes` cannot go together, though any fewer can.
  std::vector<Choice> choices;
  /// The smallest, likeliest first.
  std::vector<Repair> repairs;
  /// Parts of the question's `where`, as they were written.
  std::vector<std::string> wishes;
  /// A minimal set of the catalogue's rules behind it.
  std::vector<Citation> rules;
  /// Where a wish about the price takes part: the lowest price without that wish.
  std::optional<Decimal> lowest_price;
  /// An option that is not on sale on the day takes part.
  bool is_off_sale = false;
};

template <typename Result>
using Answer = std::variant<Result, Conflict, Stuck>;

/// "46,350.50"
std::string describe(Decimal amount);
/// The lines of a quote, as `conet complete --json` has them.
std::string to_json(std::span<const QuoteLine> lines, const Schema& schema);
/// One line, safe for a terminal.
std::string describe(const Conflict& conflict, const Schema& schema);

}  // namespace conet
