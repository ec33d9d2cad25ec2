// Gathers the changes between two models. Lost options, prices and dates lead, and the rest follow
// by how many orders they affect.
#include "report/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "conet/report.hpp"
#include "report/figures.hpp"
#include "report/significance.hpp"
#include "report/wording.hpp"

namespace conet {
namespace report {
namespace {

/// After the changes that lead, the text ends with a screenful. The JSON has every change.
constexpr std::size_t most_lines = 30;

std::string history_line(std::string_view name, const HistorySummary& history) {
  if (history.orders == 0) return {};
  const std::string period = ", " + history.first_date + " to " + history.last_date;
  return fmt::format("{}: {}{}\n", name, count_of(history.orders, "order"),
                     history.first_date.empty() ? "" : printable(period));
}

}  // namespace

std::optional<AttributeId> ModelPair::old_id(AttributeId attribute) const {
  return before.schema().find(now.schema().name(attribute));
}

std::optional<Choice> ModelPair::id_in(bool is_new, Choice choice) const {
  const Schema& from = (is_new ? before : now).schema();
  const Schema& to = (is_new ? now : before).schema();
  const auto attribute = to.find(from.name(choice.attribute));
  if (!attribute) return std::nullopt;
  const std::string& text = from.text(choice.attribute, choice.value);
  const auto value = to.find(*attribute, text);
  // "Red" may have become "red", but not where the model has both.
  if (!value || from.find(choice.attribute, to.text(*attribute, *value)) != choice.value) {
    return std::nullopt;
  }
  return Choice{*attribute, *value};
}

void add_list_change(ModelPair& pair, const std::string& kind, const std::string& title,
                     const std::set<std::string>& before, const std::set<std::string>& now,
                     Json details) {
  // Enough to recognise a rule or two, on one line.
  constexpr std::size_t most_named = 2;
  constexpr std::size_t most_bytes = 100;
  std::vector<std::string> parts;
  const auto add = [&](const std::string& key, const auto& own, const auto& other) {
    details[key] = Json::array();
    std::vector<std::string> quoted;
    for (const std::string& text : own) {
      if (other.contains(text)) continue;
      details[key].push_back(text);
      quoted.push_back("'" + shorten(text, most_bytes) + "'");
    }
    if (!quoted.empty()) parts.push_back(key + " " + list_some(quoted, most_named));
  };
  add("added", now, before);
  add("removed", before, now);
  if (parts.empty()) return;
  pair.changes.push_back({kind, least_move, title + ": " + join(parts, "; "), std::move(details)});
}

}  // namespace report

Diff diff(const Model& old_model, const Model& new_model, const Monitor& monitor) {
  report::ModelPair pair{{old_model, monitor}, {new_model, monitor}, {}};
  if (new_model.catalogue() != nullptr) {
    add_lost_options(pair);
    if (old_model.catalogue() != nullptr) add_price_changes(pair);
  }
  const std::size_t most_lines =
      report::most_lines + std::ranges::count(pair.changes, 1.0, &report::Change::importance);
  add_option_changes(pair);
  add_take_rate_changes(pair);
  add_suggestion_changes(pair);
  add_rule_changes(pair);
  add_catalogue_changes(pair);
  std::ranges::stable_sort(pair.changes, std::greater(), &report::Change::importance);

  Json changes = Json::array();
  std::string text = report::history_line("Old", old_model.history()) +
                     report::history_line("New", new_model.history());
  if (!text.empty()) text += '\n';
  for (const report::Change& change : pair.changes) {
    changes.push_back(
        {{"kind", change.kind}, {"importance", change.importance}, {"text", change.text}});
    changes.back().update(change.details);
    if (changes.size() <= most_lines) text += change.text + '\n';
  }
  if (changes.empty()) text += "No changes beyond chance.\n";
  if (changes.size() > most_lines) {
    text += "… and " + count_of(changes.size() - most_lines, "smaller change") + '\n';
  }
  if (pair.rare_values > 0) {
    text += fmt::format("Not listed: {} that only one of the histories has, as chance allows.\n",
                        count_of(pair.rare_values, "rare value"));
  }
  return {dump_json({{"changes", std::move(changes)},
                     {"rare_values", pair.rare_values},
                     {"old", report::history_json(old_model.history())},
                     {"new", report::history_json(new_model.history())}}),
          std::move(text)};
}

}  // namespace conet
