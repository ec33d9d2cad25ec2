// The working memory behind a Configuration or a BatchWorker: one question's wishes, the one
// reasoner that knows them and the catalogue, and the methods that ask it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "catalogue/wishes/wishlist.hpp"
#include "conet/answers.hpp"
#include "model/next_question.hpp"
#include "model/public_view.hpp"

namespace conet {

/// How the open attributes get their values: by the recommender, or by the Forward Sweep. Rows hold
/// the choices, and may stop after the visible attributes. Open contexts stay open. A call fails
/// after a conflict or a stuck sweep, and leaves its results undefined.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// Fills `row` to one product.
  virtual bool complete(RowSpan row) = 0;
  /// Gives each open attribute of `row` its own likeliest value.
  virtual bool fill_likeliest(RowSpan row) = 0;
  /// Best first; none on failure.
  virtual std::vector<Product> top_products(RowView choices, std::size_t count) = 0;
  /// The same, but each differs from all earlier ones in at least `distinct` attributes.
  virtual std::vector<Product> distinct_products(RowView choices, std::size_t count,
                                                 std::size_t distinct);
  /// Of the probabilities that the last call gave.
  [[nodiscard]] virtual Exactness exactness() const { return {}; }
  /// Gives each entry its attribute's values. The order among equally likely ones is kept.
  virtual bool rank(RowView choices, std::span<Recommendation> entries) = 0;
  /// Fills in the reasons for these attributes' values, which are neither chosen nor forced.
  virtual void explain(RowView choices, RowView product, std::span<Reason*> reasons) = 0;
  /// Larger for choices that customers make more often.
  virtual double log_likelihood(RowView choices) = 0;
  /// For choices on which a call failed without a conflict.
  virtual Stuck explain_stuck(RowView choices) = 0;
};

/// Each part is set up when it is first needed.
class Session {
 public:
  explicit Session(Model shared)
      : model(std::move(shared)),
        schema(model.shared_schema()),
        visible(model.visible_schema()->size()) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// As in a Question. After an Error, there are no wishes.
  void set_wishes(std::string_view where, std::string_view on);
  /// Starts the clock for one answer, and brings today's sale dates to bear.
  void begin_answer();
  void throw_if_stopped() const { answer_monitor_.throw_if_stopped(); }

  Predictor& predictor(Method method = Method::automatic);
  /// Null if every product can be built: there is no catalogue and no wish.
  Feasibility* feasibility();
  /// Only where there is a feasibility(), whose wishes it sets.
  Wishlist& wishlist();
  [[nodiscard]] bool has_wishes() const { return !where_.empty(); }
  /// Until Wishlist::restore(). Sale dates still hold.
  void set_wishes_aside();
  /// The wishes at these positions, as they were written.
  std::vector<std::string> wish_texts(std::span<const std::size_t> positions);

  /// Null without an options table.
  [[nodiscard]] const OptionsTable* options() const;
  [[nodiscard]] bool has_prices() const { return options() != nullptr && options()->price(); }
  /// Whether a rule, a wish, a price or a sale date tells the attribute's values apart.
  bool is_judged(AttributeId attribute);

  void disclose_only(const Disclosure& disclosure) { view_.emplace(model, disclosure); }
  /// Null if everything is disclosed. It lasts until set_wishes() or begin_answer().
  [[nodiscard]] const PublicView* view() const { return view_ ? &*view_ : nullptr; }
  [[nodiscard]] bool shows(AttributeId attribute) const {
    return !view_ || view_->shows(attribute);
  }
  [[nodiscard]] bool shows(Choice value) const { return !view_ || view_->shows(value); }

  const Model model;
  /// As Configuration::schema().
  SchemaPtr schema;
  const std::size_t visible;
  /// No repair gives these up.
  std::vector<AttributeId> locked;
  bool quotes_rules = true;
  Monitor monitor;
  double time_limit = question_time_limit;
  std::optional<NextQuestion> next_question;

 private:
  Feasibility& reasoner();
  void renew_view();

  std::optional<PublicView> view_;
  Monitor answer_monitor_;
  std::string where_;
  std::string on_;
  /// The model's, or for wishes without one, a catalogue that allows everything.
  std::optional<Catalogue> catalogue_;
  std::optional<Feasibility> feasibility_;
  std::optional<Wishlist> wishlist_;
  /// Without and with a feasibility().
  std::array<std::unique_ptr<Predictor>, 2> best_;
  std::unique_ptr<Predictor> sweep_;
};

/// The value as the net knows it: for one that only the catalogue has, the nearest number that the
/// net has, or else open_value.
ValueId learnt_value(const Model& model, AttributeId attribute, ValueId value);
/// The same for a row, which then is over the net's schema.
Row learnt_row(const Model& model, RowView row);

std::unique_ptr<Predictor> make_best_predictor(Session& session);
std::unique_ptr<Predictor> make_sweep_predictor(Session& session);
/// The same method, but it follows the catalogue's `prefer` lines.
std::unique_ptr<Predictor> with_preferences(Session& session, std::unique_ptr<Predictor> method);

// What Configuration's calls do, one file each. Choices come oldest first.

/// Throws an Error that asks for the open contexts on which a wish, or the price, depends.
void require_contexts(Session& session, RowView choices, bool turns_on_price = false);
/// Fills in the product's totals and lines, and appends to `notes` what they leave out.
void add_quote(Session& session, Product& product, std::vector<std::string>& notes);
/// Each value's own price, and its lowest price.
void add_prices(Session& session, RowView choices, Recommendations& result);

/// A conflict without its rules and repairs.
std::optional<Conflict> find_clash(Session& session, std::span<const Choice> choices);
std::optional<Conflict> find_conflict(Session& session, std::span<const Choice> choices);
Answer<Completion> complete(Session& session, std::span<const Choice> choices,
                            const CompleteOptions& options);
/// Leaves the wishes set aside.
std::vector<Reason> explain(Session& session, std::span<const Choice> choices, RowView product,
                            const CompleteOptions& options);
Answer<Recommendations> rank_values(Session& session, std::span<const Choice> choices,
                                    const RecommendOptions& options);

}  // namespace conet
