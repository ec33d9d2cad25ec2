// What follows from an options table: its totals, its chains of 'like', and its dates.
#include "catalogue/options/options_table.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/catalogue_data.hpp"

namespace conet {

std::optional<std::size_t> OptionsTable::price() const {
  const auto found = std::ranges::find(quantities, "price", spelling_key);
  if (found == quantities.end()) return std::nullopt;
  return found - quantities.begin();
}

const OptionsTable* options_of(const Catalogue& catalogue) {
  return CatalogueData::of(catalogue).options.get();
}

std::vector<std::string> Catalogue::quantities() const {
  return data_->options ? data_->options->quantities : std::vector<std::string>();
}

std::vector<NamedSum> totals_of(const OptionsTable& table, std::span<const Attribute> attributes,
                                FormulaBuilder& gates) {
  std::vector<NamedSum> totals;
  totals.reserve(table.quantities.size());
  for (const std::string& name : table.quantities) totals.push_back({name, {}});
  for (const OptionRow& row : table.rows) {
    for (std::size_t quantity = 0; quantity < totals.size(); ++quantity) {
      const Amount amount = row.amounts[quantity].value_or(Decimal()).millionths;
      if (amount == 0) continue;
      LinearSum& sum = totals[quantity].sum;
      if (!row.option) {
        sum.constant = amount;
      } else {
        std::vector<Amount>& amounts = sum.by_value[row.option->attribute];
        amounts.resize(attributes[row.option->attribute].values.size());
        amounts[row.option->value] = amount;
      }
    }
  }
  for (std::size_t index = 0; index < table.surcharges.size(); ++index) {
    const GateId condition = gates.copy(table.conditions, table.conditions.roots[index]);
    const auto [quantity, amount] = table.surcharges[index];
    totals[quantity].sum.add({.by_gate = {{condition, amount}}});
  }
  for (const NamedSum& total : totals) total.sum.check_size();
  return totals;
}

std::vector<Like> likes_in(const OptionsTable& options) {
  std::map<std::pair<AttributeId, ValueId>, ValueId> older_of;
  for (const OptionRow& row : options.rows) {
    if (row.option && row.like != open_value)
      older_of[{row.option->attribute, row.option->value}] = row.like;
  }
  std::vector<Like> found;
  for (auto& [option, older] : older_of) {
    for (std::size_t steps = 0; older_of.contains({option.first, older}); ++steps) {
      if (steps == older_of.size()) fail("the column 'like' leads in a circle");
      older = older_of.at({option.first, older});
    }
    found.push_back({option.first, option.second, older});
  }
  return found;
}

bool means_nothing(std::string_view value) {
  const std::string key = spelling_key(value);
  return key == none_text || key == "no" || key == "false";
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("{:04}-{:02}-{:02}", local.tm_year + 1900, local.tm_mon + 1, local.tm_mday);
}

bool is_iso_date(std::string_view text) {
  const auto shape = [](char byte) { return byte >= '0' && byte <= '9' ? '0' : byte; };
  if (!std::ranges::equal(text, std::string_view("0000-00-00"), {}, shape)) return false;
  const auto part = [&](std::size_t first, std::size_t size) {
    return std::stoi(std::string(text.substr(first, size)));
  };
  return (std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2)).ok();
}

}  // namespace conet
