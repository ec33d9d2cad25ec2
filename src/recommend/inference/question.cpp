#include "recommend/inference/question.hpp"

#include <algorithm>

namespace conet::recommend {
namespace {

/// The most nodes of one lattice: some tens of milliseconds of work.
constexpr std::size_t most_nodes = 1 << 17;
/// A node costs about as much again for this many words of state.
constexpr std::size_t words_per_node = 128;
constexpr std::size_t least_widest = 16;
constexpr double most_listed_cells = 1 << 19;
/// Each costs as much as finding a question's valid values.
constexpr std::size_t most_checked_rules = 64;

}  // namespace

Question::Question(const Distribution& model, const Options& options, Feasibility* feasibility)
    : distribution(model),
      evidence(options),
      lattices(model.parts.size()),
      feasibility_(feasibility) {}

bool Question::can_follow(const Rule& rule, AttributeId attribute, RowView choices) {
  Row wanted(choices.begin(), choices.end());
  wanted[attribute] = rule.best;
  for (const auto& [parent, values] : rule.when) {
    if (values.size() == 1 && wanted[parent] == open_value) wanted[parent] = values.front();
  }
  const ValueSet& valid = feasibility_->valid_values(wanted);
  return valid.count(attribute) > 0 &&
         std::ranges::all_of(rule.when, [&](const Condition& condition) {
           return std::ranges::any_of(condition.values, [&](ValueId value) {
             return valid.contains(condition.attribute, value);
           });
         });
}

void Question::find_unbuildable_rules(RowView choices) {
  evidence.unbuildable_rules.clear();
  if (feasibility_ == nullptr) return;
  std::size_t checks_left = most_checked_rules;
  for (const AttributeId attribute : IdRange<AttributeId>(distribution.by_hand.size())) {
    if (choices[attribute] != open_value || !feasibility_->constrains(attribute)) continue;
    const std::vector<Rule>& rules = distribution.net.table(attribute).rules;
    for (std::uint32_t rule = 0; rule < rules.size() && checks_left > 0; ++rule) {
      if (distribution.by_hand[attribute][rule] == open_value) continue;
      --checks_left;
      if (!can_follow(rules[rule], attribute, choices))
        evidence.unbuildable_rules.emplace_back(attribute, rule);
    }
  }
}

bool Question::pose(RowView choices) {
  find_unbuildable_rules(choices);
  const ValueSet* valid = feasibility_ == nullptr ? nullptr : &feasibility_->valid_values(choices);
  if (valid != nullptr && valid->count(AttributeId{0}) == 0) return false;
  narrow_to(choices, valid);
  return true;
}

void Question::pose_freely(RowView choices) {
  evidence.unbuildable_rules.clear();
  narrow_to(choices, nullptr);
}

void Question::narrow_to(RowView choices, const ValueSet* valid) {
  evidence.assign(choices, valid);
  const auto is_bound = [&](AttributeId attribute) { return feasibility_->constrains(attribute); };
  is_constrained = valid != nullptr && std::ranges::count_if(evidence.open(), is_bound) > 1;
  const std::size_t node_cost = 1 + distribution.shown().words() / words_per_node;
  widest_ = std::max(least_widest, most_nodes / node_cost / (evidence.open().size() + 1));
}

bool Question::can_list() const {
  return evidence.combinations() * static_cast<double>(evidence.size()) <= most_listed_cells;
}

void Question::list(const std::function<void(RowView)>& visit) {
  const std::vector<AttributeId>& open = evidence.open();
  std::vector<std::size_t> digits(open.size());
  Row product = evidence.fixed();
  for (const AttributeId attribute : open)
    product[attribute] = evidence.options(attribute)[0].value;
  for (bool has_more = true; has_more;) {
    if (is_buildable(product)) visit(product);
    has_more = false;
    for (std::size_t place = open.size(); !has_more && place-- > 0;) {
      const std::span<const Option> options = evidence.options(open[place]);
      has_more = ++digits[place] < options.size();
      if (!has_more) digits[place] = 0;
      product[open[place]] = options[digits[place]].value;
    }
  }
}

void Question::lay_out(std::size_t part, Breadth breadth) {
  breadth.width = std::min(breadth.width, widest_);
  distribution.parts[part].part->lay_out(evidence, breadth, workspace, lattices[part]);
}

bool Question::repair(RowView kept, RowSpan product) {
  if (feasibility_ != nullptr && !feasibility_->start(kept, product)) return false;
  evidence.write_bases(product, wanted_bases_);
  bases_ = wanted_bases_;
  for (const ShareTable& table : distribution.shown().tables()) {
    const AttributeId attribute = table.attribute;
    if (table.is_check) continue;
    const auto give = [&](ValueId value) {
      product[attribute] = value;
      bases_[attribute] = evidence.option(attribute, value).base;
    };
    if (kept[attribute] != open_value) {
      give(kept[attribute]);
      continue;
    }
    const auto takes = [&](ValueId value) {
      give(value);
      return feasibility_ == nullptr || feasibility_->try_choose({attribute, value});
    };
    const std::size_t leaf = table.leaf_of(bases_);
    if (leaf == table.leaf_of(wanted_bases_) && takes(product[attribute])) continue;
    ranked_.clear();
    for (const Option& option : evidence.options(attribute)) {
      ranked_.emplace_back(-option.share(table.shares_of(leaf, evidence)), option.value);
    }
    std::ranges::sort(ranked_);
    for (const auto& [share, value] : ranked_) {
      if (takes(value)) break;
    }
  }
  return true;
}

}  // namespace conet::recommend
