#include "table/column_coder.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/history.hpp"

namespace conet {
namespace {

/// The spellings of one value, with the orders that use each.
using Variants = std::map<std::string_view, std::uint64_t>;

std::string_view commonest(const Variants& variants) {
  const auto is_rarer = [](const auto& left, const auto& right) {
    return left.second < right.second;
  };
  return std::max_element(variants.begin(), variants.end(), is_rarer)->first;
}

std::string describe_merges(const std::string& name,
                            const std::map<std::string, Variants>& values) {
  constexpr std::size_t listed = 3;
  std::vector<std::string> merges;
  for (const auto& [key, variants] : values) {
    const std::string_view kept = commonest(variants);
    for (const auto& [text, orders] : variants) {
      if (text != kept) merges.push_back(quote(text) + " as " + quote(kept));
    }
  }
  if (merges.empty()) return {};
  if (merges.size() > listed + 1) {
    merges[listed] = count_of(merges.size() - listed, "more spelling");
    merges.resize(listed + 1);
  }
  return fmt::format("column {}: read {}", quote(name), join_words(merges, "and"));
}

}  // namespace

bool is_identifier(std::uint64_t distinct, std::uint64_t filled) {
  // Customers come back, so a long column of their names is less than all distinct.
  return (filled >= 10 && 10 * distinct >= 9 * filled) ||
         (distinct >= 100 && 10 * distinct >= 6 * filled);
}

ValueId ColumnCoder::add_spelling(std::string_view cell) {
  if (overflowed_) return ValueId{0};
  if (spellings_.size() == limits::values_per_attribute) {
    if (keep_ || !is_identifier(spellings_.size(), filled_cells())) {
      fail("column {} has more values than the limit of {}; leave it out with --ignore",
           quote(name_), with_commas(limits::values_per_attribute));
    }
    *this = ColumnCoder(name_, keep_);
    overflowed_ = true;
    return ValueId{0};
  }
  const std::string cleaned = clean_cell(cell);
  index_.set(cell, static_cast<std::uint32_t>(spellings_.size()));
  spellings_.push_back(cleaned.empty() ? std::string(none_text) : cleaned);
  return static_cast<ValueId>(spellings_.size() - 1);
}

std::uint64_t ColumnCoder::filled_cells() const {
  std::vector<std::uint8_t> is_filled;
  is_filled.reserve(spellings_.size());
  for (const std::string& text : spellings_) is_filled.push_back(text != none_text ? 1 : 0);
  std::uint64_t filled = 0;
  for (const ValueId cell : cells_) filled += is_filled[cell];
  return filled;
}

ColumnCoder::Result ColumnCoder::left_out() const {
  if (name_.empty()) return {.note = "left out a column without a name"};
  return {.note = fmt::format(
              "left out column {}: its cells are nearly all distinct (--keep overrules this)",
              quote(name_))};
}

ColumnCoder::Result ColumnCoder::finish(std::span<const std::uint64_t> counts) {
  if (overflowed_) return left_out();
  std::vector<std::uint64_t> orders(spellings_.size());
  for (std::size_t row = 0; row < cells_.size(); ++row) orders[cells_[row]] += counts[row];

  std::map<std::string, Variants> values;
  std::vector<const Variants*> variants_of(spellings_.size());
  for (std::size_t spelling = 0; spelling < spellings_.size(); ++spelling) {
    if (orders[spelling] == 0) continue;
    Variants& variants = values[spelling_key(spellings_[spelling])];
    variants[spellings_[spelling]] += orders[spelling];
    variants_of[spelling] = &variants;
  }
  const std::size_t distinct = values.size() - values.count(std::string(none_text));
  if (name_.empty()) return distinct == 0 ? Result() : left_out();
  if (!keep_ && is_identifier(distinct, filled_cells())) return left_out();

  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto& [key, variants] : values) texts.emplace_back(commonest(variants));
  std::sort(texts.begin(), texts.end(), natural_less);
  std::vector<ValueId> value_of(spellings_.size());
  for (std::size_t spelling = 0; spelling < spellings_.size(); ++spelling) {
    if (variants_of[spelling] == nullptr) continue;
    const auto found = std::lower_bound(texts.begin(), texts.end(),
                                        commonest(*variants_of[spelling]), natural_less);
    value_of[spelling] = static_cast<ValueId>(found - texts.begin());
  }
  for (ValueId& cell : cells_) cell = value_of[cell];
  return {Attribute{name_, std::move(texts)}, std::move(cells_), describe_merges(name_, values)};
}

}  // namespace conet
