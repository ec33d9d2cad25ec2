// Changes of discounts, surcharges, prices and dates. Each is somebody's decision or somebody's
// slip, so every one is listed, however few orders it affects.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "catalogue/options/options_table.hpp"
#include "report/diff.hpp"
#include "report/significance.hpp"

namespace conet::report {
namespace {

/// A rule of the price list, as "price -650" and the rest, or any other stored rule whole.
struct StoredRule {
  [[nodiscard]] std::string text() const { return amount + condition + dates; }
  [[nodiscard]] std::string noun() const {
    if (amount.empty()) return dates.empty() ? "Rule" : "Dated rule";
    if (!spelling_key(amount).starts_with("price")) return "Adjustment";
    return amount.find('-') == std::string::npos ? "Surcharge" : "Discount";
  }
  bool operator==(const StoredRule&) const = default;

  std::string amount;
  std::string condition;
  std::string dates;
};

StoredRule split(std::string text) {
  StoredRule rule;
  for (const char* word : {" until ", " from ", " until "}) {
    const std::size_t start = text.rfind(word);
    if (start == text.npos || !is_iso_date(text.substr(text.find(' ', start + 1) + 1))) continue;
    rule.dates.insert(0, text.substr(start));
    text.resize(start);
  }
  const std::string head = text.substr(0, text.find(" when "));
  if (head.find_first_of("=<>{") == head.npos && head.find_first_of("+-") != head.npos) {
    rule.amount = head;
  }
  rule.condition = text.substr(rule.amount.size());
  return rule;
}

/// Where a model file has only the amounts of its discounts, only those can be compared.
std::vector<StoredRule> rules_of(const OptionsTable& table, bool has_texts) {
  std::vector<StoredRule> rules;
  for (const Citation& citation : table.rules) {
    const StoredRule rule = split(printable(citation.text));
    rules.push_back(has_texts || rule.amount.empty() ? rule : StoredRule{rule.amount, "", ""});
  }
  for (const auto [quantity, amount] : table.surcharges) {
    rules.push_back({fmt::format("{} {}{}", printable(table.quantities[quantity]),
                                 amount < 0 ? "" : "+", Decimal{amount}.text()),
                     "", ""});
  }
  return rules;
}

void add_stored_rule_changes(ModelPair& pair, const OptionsTable& old_table,
                             const OptionsTable& table) {
  const bool has_texts = old_table.surcharges.empty() && table.surcharges.empty();
  std::vector<StoredRule> gone = rules_of(old_table, has_texts);
  std::vector<StoredRule> added;
  for (const StoredRule& rule : rules_of(table, has_texts)) {
    const auto same = std::ranges::find(gone, rule);
    same == gone.end() ? added.push_back(rule) : void(gone.erase(same));
  }
  const auto add = [&](std::string text, Json old, Json now) {
    pair.changes.push_back(
        {"price_rule", 1, std::move(text), {{"old", std::move(old)}, {"new", std::move(now)}}});
  };
  for (const StoredRule& old : gone) {
    const auto now = std::ranges::find(added, old.condition, &StoredRule::condition);
    if (now == added.end()) {
      add(fmt::format("{} dropped: {}", old.noun(), old.text()), old.text(), nullptr);
      continue;
    }
    add(fmt::format("{} changed: {}, which was {}", now->noun(), now->text(),
                    old.amount + (old.dates.empty() && old.amount.empty() ? "undated" : old.dates)),
        old.text(), now->text());
    added.erase(now);
  }
  for (const StoredRule& rule : added) {
    add(fmt::format("{} added: {}", rule.noun(), rule.text()), nullptr, rule.text());
  }
}

struct Cell {
  /// "price", "last day" and so on.
  std::string column;
  std::string option;
  std::string text;
  std::optional<Decimal> amount;
};

/// By column, option, and the row's place among that option's periods.
using Cells = std::map<std::tuple<std::string, std::size_t, std::string>, Cell>;

Cells cells_of(const OptionsTable& table, const Schema& schema) {
  std::vector<const OptionRow*> rows;
  rows.reserve(table.rows.size());
  for (const OptionRow& row : table.rows) rows.push_back(&row);
  std::ranges::stable_sort(rows, {}, &OptionRow::from);
  std::map<std::pair<std::string, std::string>, std::size_t> periods;
  Cells cells;
  for (const OptionRow* row : rows) {
    const std::string name = printable(describe(*row, schema));
    const auto add = [&](const std::string& column, std::string text,
                         std::optional<Decimal> amount) {
      if (text.empty()) return;
      const std::size_t period = periods[{name, column}]++;
      const std::string since = amount && period > 0 ? " from " + row->from : "";
      cells[{name, period, column}] = {column, name + since, std::move(text), amount};
    };
    const std::string unit = (row->currency.empty() ? "" : " " + row->currency);
    const std::string per = row->per ? " per " + printable(schema.name(*row->per)) : "";
    for (std::size_t quantity = 0; quantity < row->amounts.size(); ++quantity) {
      const std::optional<Decimal>& amount = row->amounts[quantity];
      const bool is_price = quantity == table.price();
      if (!amount) continue;
      add(is_price ? "price" : printable(table.quantities[quantity]),
          amount->text() + (is_price ? unit : "") + per, amount);
    }
    add("first day", row->from, {});
    add("last day", row->until, {});
  }
  return cells;
}

/// Either may be null.
void add_cell_change(ModelPair& pair, const Cell* old, const Cell* now) {
  const Cell& cell = now != nullptr ? *now : *old;
  const std::string before = old != nullptr ? old->text : "none";
  const std::string after = now != nullptr ? now->text : "none";
  if (before == after) return;
  std::string move = fmt::format("was {}, and is now {}", before, after);
  if (old != nullptr && now != nullptr && old->amount > Decimal() && old->amount != now->amount) {
    const double factor =
        now->amount.value_or(Decimal()).to_double() / old->amount.value_or(Decimal()).to_double();
    move = fmt::format("{} from {} to {} ({:+.1f}%)", factor > 1 ? "rises" : "falls", before, after,
                       100 * (factor - 1));
  }
  const bool leads = cell.column == "price" || !cell.amount;
  const std::string name = cell.column + " of " + cell.option;
  pair.changes.push_back({"options_table",
                          leads ? 1 : least_move,
                          fmt::format("The {} {}", name, move),
                          {{"entries", {fmt::format("{} {} -> {}", name, before, after)}}}});
}

}  // namespace

void add_price_changes(ModelPair& pair) {
  const auto table_of = [](const ShareCache& side) -> const OptionsTable& {
    static const OptionsTable none;
    const Catalogue* catalogue = side.model().catalogue();
    const OptionsTable* table = catalogue == nullptr ? nullptr : options_of(*catalogue);
    return table == nullptr ? none : *table;
  };
  add_stored_rule_changes(pair, table_of(pair.before), table_of(pair.now));
  const Cells before = cells_of(table_of(pair.before), pair.before.model().schema());
  const Cells now = cells_of(table_of(pair.now), pair.now.model().schema());
  for (const auto& [key, cell] : before) {
    const auto same = now.find(key);
    add_cell_change(pair, &cell, same == now.end() ? nullptr : &same->second);
  }
  for (const auto& [key, cell] : now) {
    if (!before.contains(key)) add_cell_change(pair, nullptr, &cell);
  }
}

}  // namespace conet::report
