// Answers about a feature model, laid out as its tree and not as hundreds of yes-or-no lines. A
// product is its selected features. Recommendations are the groups under what is settled.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/text.hpp"
#include "catalogue/catalogue_data.hpp"
#include "conet/report.hpp"
#include "net/co/rows.hpp"
#include "report/wording.hpp"

namespace conet {
namespace {

/// As many as `recommend` lists of an attribute's values.
constexpr std::size_t most_members = 8;

std::span<const TreeFeature> tree_of(const Model& model) {
  if (model.catalogue() == nullptr) return {};
  return CatalogueData::of(*model.catalogue()).tree;
}

std::vector<std::string> indents_of(std::span<const TreeFeature> tree) {
  std::vector<std::string> indents;
  for (const TreeFeature& feature : tree) {
    indents.push_back(feature.parent == TreeFeature::none ? "" : indents[feature.parent] + "  ");
  }
  return indents;
}

/// Whether it is selected or not, and has no number or text.
bool is_plain(const TreeFeature& feature, const Schema& schema) {
  return schema.domain_size(feature.attribute) <= 2;
}

/// By position: the features that `row` selects, and their ancestors, which it may leave open.
std::vector<bool> selected_in(std::span<const TreeFeature> tree, RowView row) {
  std::vector<bool> selected(tree.size());
  for (std::size_t position = tree.size(); position-- > 0;) {
    const auto [attribute, first, parent] =
        std::tie(tree[position].attribute, tree[position].selected, tree[position].parent);
    const ValueId value = attribute < row.size() ? row[attribute] : open_value;
    if (value == first || (value != open_value && value > 1)) selected[position] = true;
    if (selected[position] && parent != TreeFeature::none) selected[parent] = true;
  }
  return selected;
}

std::string group_words(const TreeFeature& member) {
  if (member.group == TreeFeature::none) return "optional";
  if (member.least == member.most) return fmt::format("{} of", member.most);
  return member.least == 1 ? "1 or more of" : fmt::format("{} to {} of", member.least, member.most);
}

/// "Intel Core i5 (chosen)" or "Intel Core i5 34%", and its place among its siblings.
std::pair<double, std::string> describe_member(const std::string& name, const RankedValue* ranked,
                                               bool is_selected, Method method) {
  if (is_selected) return {2, name + (ranked != nullptr ? " (forced)" : " (chosen)")};
  if (ranked == nullptr || !ranked->allowed) return {};
  std::string text = method == Method::best ? name + " " + percent(ranked->probability) : name;
  if (ranked->lowest_price) text += " from " + describe(*ranked->lowest_price);
  return {ranked->probability, text};
}

}  // namespace

std::vector<AttributeId> features_of(const Model& model) {
  std::vector<AttributeId> features;
  for (const TreeFeature& feature : tree_of(model)) {
    if (is_plain(feature, model.schema())) features.push_back(feature.attribute);
  }
  std::ranges::sort(features);
  return features;
}

std::string show_features(const Model& model, const Completion& completion) {
  const std::span<const TreeFeature> tree = tree_of(model);
  const std::vector<bool> selected = selected_in(tree, completion.products.front().row);
  const std::vector<std::string> indents = indents_of(tree);
  std::map<AttributeId, std::string> reasons;
  for (const Reason& reason : completion.reasons) reasons[reason.attribute] = "  # " + reason.text;
  std::string text;
  for (std::size_t position = 0; position < tree.size(); ++position) {
    const AttributeId attribute = tree[position].attribute;
    if (!selected[position]) continue;
    text +=
        indents[position] + printable(model.schema().name(attribute)) + reasons[attribute] + '\n';
  }
  return text;
}

std::string show_features(const Model& model, std::span<const Choice> choices,
                          const Recommendations& recommendations) {
  const std::span<const TreeFeature> tree = tree_of(model);
  const Schema& schema = model.schema();
  Row settled = row_with(choices, schema);
  std::vector<std::span<const RankedValue>> rankings(schema.size());
  for (const Recommendation& entry : recommendations.attributes) {
    rankings[entry.attribute] = entry.values;
    if (entry.forced) settled[entry.attribute] = entry.values.front().value;
  }
  const std::vector<bool> selected = selected_in(tree, settled);

  // By parent, and then by the group's first member.
  using Members = std::vector<std::pair<double, std::string>>;
  std::vector<std::map<std::uint32_t, Members>> groups(tree.size());
  for (std::size_t position = 0; position < tree.size(); ++position) {
    const TreeFeature& feature = tree[position];
    const bool is_given = feature.is_mandatory && feature.group == TreeFeature::none;
    if (feature.parent == TreeFeature::none || !selected[feature.parent] || is_given) continue;
    const std::span<const RankedValue> ranking = rankings[feature.attribute];
    const auto ranked = std::ranges::find(ranking, feature.selected, &RankedValue::value);
    auto member = describe_member(printable(schema.name(feature.attribute)),
                                  ranked == ranking.end() ? nullptr : &*ranked, selected[position],
                                  recommendations.method);
    if (!member.second.empty()) groups[feature.parent][feature.group].push_back(std::move(member));
  }

  const std::vector<std::string> indents = indents_of(tree);
  std::string text;
  for (std::size_t position = 0; position < tree.size(); ++position) {
    const bool is_heading = position + 1 < tree.size() && tree[position + 1].parent == position;
    if (!selected[position] || !is_heading) continue;
    text += indents[position] + printable(schema.name(tree[position].attribute)) + '\n';
    for (auto& [first, members] : groups[position]) {
      std::ranges::stable_sort(members, std::greater(), &Members::value_type::first);
      std::vector<std::string> words;
      for (const auto& [rank, each] : members) words.push_back(each);
      text += fmt::format("{}  {}: {}\n", indents[position],
                          group_words(first == TreeFeature::none ? TreeFeature() : tree[first]),
                          report::list_some(words, most_members));
    }
  }
  return text;
}

}  // namespace conet
