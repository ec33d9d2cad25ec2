#include "tables.hpp"

#include <fmt/core.h>

#include <array>

#include "codec/search/planner.hpp"

namespace conet::test {
namespace {

enum class Kind {
  constant,
  category,
  dependent,
  sorted,
  serial,
  price,
  reading,
  rare,
  quoted,
  noise,
  kinds
};

/// `last` is a small number that the row's earlier cells settled on.
std::string random_cell(Random& random, Kind kind, std::size_t row, std::uint64_t& last) {
  switch (kind) {
    case Kind::constant:
      return "same";
    case Kind::category:
      last = random.below(1 + random.below(9));
      return fmt::format("kind {}", last);
    case Kind::dependent:
      last = random.chance(0.02) ? random.below(4) : last * 7 % 4;
      return std::to_string(last);
    case Kind::sorted:
      return fmt::format("group{}", row / 37);
    case Kind::serial:
      return random.chance(0.01) ? "" : fmt::format("A-{:03}", 950 + row);
    case Kind::price:
      return fmt::format("{}{}.{:02}", random.chance(0.1) ? "-" : "", random.below(900 * last + 9),
                         random.below(100));
    case Kind::reading:
      return std::to_string(1'700'000'000'000 + row * 5000 + random.below(6000));
    case Kind::rare:
      return fmt::format("name{:x}", random.below(1 + random.below(1 + row)) * 2'654'435'761);
    case Kind::quoted:
      return '"' + random_bytes(random, random.below(9), "ab ,;\n\r") + R"(""x")";
    default:
      return random_bytes(random, random.below(4), std::string_view("\0\1\2\3\4\5\xFF=+-09", 12));
  }
}

codec::Context random_context(Random& random, std::size_t place, bool has_rules) {
  using codec::Feature;
  codec::Context context;
  for (std::size_t left = random.below(codec::max_features + 1); left > 0; --left) {
    const auto kind = static_cast<Feature::Kind>(random.below(Feature::kinds));
    const auto back =
        static_cast<std::uint32_t>(kind < Feature::two_above ? random.below(place + 1) : 0);
    if (kind == Feature::rule ? has_rules : back > 0 || kind >= Feature::above)
      context.push_back({kind, back});
  }
  return context;
}

}  // namespace

std::string random_table(Random& random, std::size_t rows, std::size_t columns) {
  const char delimiter = ",;\t| "[random.below(5)];
  const char* line_end = std::array{"\n", "\r\n", "\r"}[random.below(3)];
  const double blemishes = random.chance(0.5) ? 0 : 0.02;
  std::vector<Kind> kinds(columns);
  for (Kind& kind : kinds)
    kind = static_cast<Kind>(random.below(static_cast<std::uint64_t>(Kind::kinds)));
  std::string text = random.chance(0.2) ? "\xEF\xBB\xBF" : "";
  for (std::size_t row = 0; row < rows; ++row) {
    std::uint64_t last = 0;
    const std::size_t width = random.chance(blemishes) ? random.below(2 * columns) : columns;
    for (std::size_t column = 0; column < width; ++column) {
      if (column > 0) text += delimiter;
      text += random_cell(random, kinds[column % columns], row, last);
    }
    if (random.chance(blemishes / 4)) text += '"';
    if (row + 1 < rows || random.chance(0.5)) text += line_end;
  }
  return text;
}

std::string encode_with_random_plan(Random& random, std::string_view text) {
  const codec::Effort effort = codec::effort_for(CompressionLevel::fast, text.size());
  auto table = codec::plan_table(text, true, effort, {});
  if (!table) table = codec::plan_plain_text(text, {.plain_text_bytes = text.size()});
  for (std::size_t place = 0; place < table->plan.columns.size(); ++place) {
    codec::ColumnPlan& plan = table->plan.columns[place];
    const codec::ColumnForm& form = table->plan.forms[table->plan.sweep[place]];
    plan.shortcut = random.chance(0.5);
    plan.guess = random.chance(0.5);
    plan.announce_new = !form.sorted && random.chance(0.5);
    if (form.values > 2) plan.splits = {static_cast<codec::Symbol>(random.below(form.values))};
    plan.contexts.resize(1 + random.below(codec::max_contexts));
    for (codec::Context& context : plan.contexts)
      context = random_context(random, place, !plan.rules.empty());
  }
  return codec::encode_table(*std::move(table), text.size(), CompressionLevel::best, {});
}

}  // namespace conet::test
