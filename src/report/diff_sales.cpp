// Differences in what sells. They are read from the nets' counts, which are facts about the two
// histories, and not from the rules, which may differ much between two samples of one population.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "report/diff.hpp"
#include "report/figures.hpp"
#include "report/significance.hpp"
#include "report/wording.hpp"

namespace conet::report {
namespace {

/// A line names this many of an attribute's values.
constexpr std::size_t most_values = 4;

/// Finds what one model offers and the other does not.
class MissingOptions {
 public:
  MissingOptions(ModelPair& pair, bool is_new)
      : pair_(pair),
        is_new_(is_new),
        own_(pair.side(is_new)),
        other_(pair.side(!is_new)),
        schema_(own_.schema()) {
    for (const AttributeId attribute : schema_.ids()) {
      for (const double count : own_.counts(attribute)) {
        if (count > 0) counts_.push_back(count);
      }
    }
    std::sort(counts_.begin(), counts_.end());
  }

  void add_changes() {
    for (const AttributeId attribute : schema_.ids()) {
      const auto other = other_.schema().find(schema_.name(attribute));
      const Attribute& named = schema_.attributes()[attribute];
      if (!other && named.kind == AttributeKind::item) {
        add_values(attribute, {*schema_.find(attribute, "yes")}, other_.orders(AttributeId{0}));
      } else if (!other) {
        pair_.changes.push_back({is_new_ ? "new_attribute" : "retired_attribute",
                                 1,
                                 fmt::format("{} attribute: {}", word(), printable(named.name)),
                                 {{"attribute", named.name}}});
      } else {
        add_values(attribute, missing_values(attribute), other_.orders(*other));
      }
    }
  }

 private:
  [[nodiscard]] const char* word() const { return is_new_ ? "New" : "Retired"; }

  [[nodiscard]] std::vector<ValueId> missing_values(AttributeId attribute) const {
    // Any number in range can be chosen, whether or not it is among the values.
    const bool is_number = schema_.attributes()[attribute].kind == AttributeKind::number;
    std::vector<ValueId> values;
    for (const ValueId value : schema_.value_ids(attribute)) {
      const auto other = pair_.id_in(!is_new_, {attribute, value});
      if (own_.overall().allows({attribute, value}) &&
          (other ? !other_.overall().allows(*other) : !is_number)) {
        values.push_back(value);
      }
    }
    return values;
  }

  /// With dates, a value that sold only long ago is left without a count.
  [[nodiscard]] bool has_sold(Choice choice) const {
    const Model& model = own_.model();
    return own_.counts(choice.attribute)[choice.value] > 0 ||
           (!model.history().first_date.empty() && own_.is_learnt() &&
            choice.value < model.net().schema().domain_size(choice.attribute));
  }

  /// Whether all of a value's orders may have fallen into one of the two histories by chance. The
  /// more values are about as rare, with up to twice its count, the likelier that is for one of
  /// them.
  [[nodiscard]] bool may_be_chance(Tally tally, double other_orders) const {
    if (other_orders == 0) return false;
    const auto as_rare = std::upper_bound(counts_.begin(), counts_.end(), 2 * tally.count);
    const double p = std::pow(tally.orders / (tally.orders + other_orders), tally.count);
    return !is_significant(p, std::max<std::ptrdiff_t>(1, as_rare - counts_.begin()));
  }

  void add_values(AttributeId attribute, std::vector<ValueId> values, double other_orders) {
    const std::vector<double>& counts = own_.counts(attribute);
    const double orders = own_.orders(attribute);
    pair_.rare_values += std::erase_if(values, [&](ValueId value) {
      return !pair_.id_in(!is_new_, {attribute, value}) && has_sold({attribute, value}) &&
             may_be_chance({counts[value], orders}, other_orders);
    });
    if (values.empty()) return;
    std::ranges::stable_sort(values, std::greater(), [&](ValueId value) { return counts[value]; });
    double affected = 0;
    std::vector<std::string> texts;
    Json listed = Json::array();
    for (const ValueId value : values) {
      const double share = Tally{counts[value], orders}.share();
      affected += share;
      listed.push_back({{"value", schema_.text(attribute, value)}, {"share", share}});
      texts.push_back(printable(schema_.text(attribute, value)) +
                      (share > 0 ? " (" + percent(share) + " of orders)" : ""));
    }
    // It stands before the move in take rates that it causes, and matters even if it never sold.
    pair_.changes.push_back(
        {is_new_ ? "new_options" : "retired_options",
         std::min(1.0, affected + 2 * least_move),
         fmt::format("{} in {}: {}", word(), printable(schema_.name(attribute)),
                     list_some(texts, most_values)),
         {{"attribute", schema_.name(attribute)}, {"values", std::move(listed)}}});
  }

  ModelPair& pair_;
  bool is_new_;
  const ShareCache& own_;
  const ShareCache& other_;
  const Schema& schema_;
  /// Of all values that have sold, sorted.
  std::vector<double> counts_;
};

struct Move {
  [[nodiscard]] double size() const { return now.share() - before.share(); }

  std::string value;
  Tally before;
  Tally now;
};

std::vector<Move> moves_of_values(const ModelPair& pair, AttributeId before, AttributeId now) {
  std::vector<Move> moves;
  const Tally none_before = {0, pair.before.orders(before)};
  const Tally none_now = {0, pair.now.orders(now)};
  for (const ValueId value : pair.now.schema().value_ids(now)) {
    const auto old = pair.old_id(Choice{now, value});
    moves.push_back({pair.now.schema().text(now, value), none_before, none_now});
    moves.back().now.count = pair.now.counts(now)[value];
    if (old) moves.back().before.count = pair.before.counts(before)[old->value];
  }
  for (const ValueId value : pair.before.schema().value_ids(before)) {
    if (pair.new_id({before, value})) continue;
    moves.push_back({pair.before.schema().text(before, value), none_before, none_now});
    moves.back().before.count = pair.before.counts(before)[value];
  }
  return moves;
}

/// Two histories seldom have the same numbers. So this is the one threshold, as in "at least 900",
/// at which they differ most, after Kolmogorov and Smirnov.
std::vector<Move> move_of_numbers(std::vector<Move> values) {
  std::erase_if(values, [](const Move& move) { return !parse_number(move.value); });
  std::sort(values.begin(), values.end(),
            [](const Move& a, const Move& b) { return natural_less(b.value, a.value); });
  std::vector<Move> largest;
  double before = 0;
  double now = 0;
  for (const Move& move : values) {
    before += move.before.count;
    now += move.now.count;
    const Move sum{"at least " + move.value, {before, move.before.orders}, {now, move.now.orders}};
    if (largest.empty() || std::abs(sum.size()) > std::abs(largest.front().size())) largest = {sum};
  }
  return largest;
}

Change describe_moves(const std::string& name, std::vector<Move> moves) {
  std::ranges::stable_sort(moves, std::greater(),
                           [](const Move& move) { return std::abs(move.size()); });
  double gained = 0;
  double lost = 0;
  std::vector<std::string> texts;
  Json listed = Json::array();
  for (const Move& move : moves) {
    (move.size() > 0 ? gained : lost) += std::abs(move.size());
    texts.push_back(fmt::format("{} {} -> {}", printable(move.value), percent(move.before.share()),
                                percent(move.now.share())));
    listed.push_back({{"value", move.value},
                      {"old_share", move.before.share()},
                      {"new_share", move.now.share()}});
  }
  return {"take_rates",
          std::max(gained, lost),
          fmt::format("Take rates of {}: {}", printable(name), list_some(texts, most_values)),
          {{"attribute", name}, {"values", std::move(listed)}}};
}

}  // namespace

void add_option_changes(ModelPair& pair) {
  for (const bool is_new : {false, true}) MissingOptions(pair, is_new).add_changes();
}

void add_take_rate_changes(ModelPair& pair) {
  const Schema& schema = pair.now.schema();
  double tests = 0;
  for (const AttributeId attribute : schema.ids()) tests += schema.domain_size(attribute);
  for (const AttributeId attribute : schema.ids()) {
    const auto before = pair.old_id(attribute);
    if (!before || pair.before.orders(*before) == 0 || pair.now.orders(attribute) == 0) continue;
    std::vector<Move> moves = moves_of_values(pair, *before, attribute);
    if (schema.attributes()[attribute].kind == AttributeKind::number) {
      moves = move_of_numbers(std::move(moves));
    }
    std::erase_if(moves, [&](const Move& move) {
      return std::abs(move.size()) < least_move ||
             !is_significant(p_value(move.before, move.now), tests);
    });
    if (!moves.empty()) pair.changes.push_back(describe_moves(schema.name(attribute), moves));
  }
}

}  // namespace conet::report
