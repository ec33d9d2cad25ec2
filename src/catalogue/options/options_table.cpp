// Small facts about an options table: its rows in words, its chains of 'like', and its dates.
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
namespace {

std::chrono::year_month_day date_of(std::string_view text) {
  const auto part = [&](std::size_t first, std::size_t size) {
    return std::stoi(std::string(text.substr(first, size)));
  };
  return std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
}

std::string describe(AttributeId attribute, std::span<const ValueId> values, const Schema& schema) {
  constexpr std::size_t most_listed = 3;
  std::vector<std::string> texts;
  for (const ValueId value : values) texts.push_back(schema.text(attribute, value));
  const std::string& name = schema.name(attribute);
  if (texts.size() == 1) return name + " = " + texts[0];
  if (texts.size() <= most_listed || !std::ranges::all_of(texts, [](const std::string& text) {
        return parse_number(text).has_value();
      })) {
    return name + " in {" + join(texts, ", ") + "}";
  }
  const auto [least, most] = std::ranges::minmax(texts, natural_less);
  return name + " in " + least + ".." + most;
}

}  // namespace

std::span<const ValueId> OptionRow::values() const {
  if (!option || is_for_attribute() || !band.empty()) return band;
  return {&option->value, 1};
}

std::optional<std::span<const ValueId>> OptionRow::values_of(AttributeId attribute) const {
  if (option && option->attribute == attribute) return values();
  const auto test = std::ranges::find(when, attribute, &OneOf::attribute);
  if (test == when.end()) return std::nullopt;
  return test->values;
}

std::optional<std::size_t> OptionsTable::price() const {
  const auto found = std::ranges::find(quantities, "price");
  if (found == quantities.end()) return std::nullopt;
  return found - quantities.begin();
}

const OptionsTable* options_of(const Catalogue& catalogue) {
  return CatalogueData::of(catalogue).options.get();
}

std::vector<std::string> Catalogue::quantities() const {
  return data_->options ? data_->options->quantities : std::vector<std::string>();
}

bool has_standing_rules(const Catalogue& catalogue) {
  const OptionsTable* table = options_of(catalogue);
  return table != nullptr && table->has_standing_rules;
}

std::string period_key(const OptionsTable& table, const std::string& day) {
  const auto next = std::ranges::upper_bound(table.changes, day);
  return next == table.changes.begin() ? "" : next[-1];
}

std::string describe(const OptionRow& row, const Schema& schema) {
  std::string text = "the base product";
  if (row.option) {
    text = row.is_for_attribute() ? schema.name(row.option->attribute)
                                  : describe(row.option->attribute, row.values(), schema);
  }
  for (const OneOf& test : row.when) {
    text += (&test == row.when.data() ? " when " : " and ") +
            describe(test.attribute, test.values, schema);
  }
  return text;
}

std::vector<Like> likes_in(const OptionsTable& options) {
  std::map<std::pair<AttributeId, ValueId>, ValueId> older_of;
  for (const OptionRow& row : options.rows) {
    if (!row.option || row.like == open_value) continue;
    for (const ValueId value : row.values()) older_of[{row.option->attribute, value}] = row.like;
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

bool is_currency_code(std::string_view text) {
  return text.size() == 3 && text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == text.npos;
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("{:04}-{:02}-{:02}", local.tm_year + 1900, local.tm_mon + 1, local.tm_mday);
}

std::string day_after(const std::string& day) {
  if (day == "9999-12-31") return day;
  const std::chrono::year_month_day next =
      std::chrono::sys_days(date_of(day)) + std::chrono::days(1);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(next.year()),
                     static_cast<unsigned>(next.month()), static_cast<unsigned>(next.day()));
}

bool is_iso_date(std::string_view text) {
  const auto shape = [](char byte) { return byte >= '0' && byte <= '9' ? '0' : byte; };
  return std::ranges::equal(text, std::string_view("0000-00-00"), {}, shape) && date_of(text).ok();
}

}  // namespace conet
