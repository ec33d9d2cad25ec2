// A number that the model has not seen is read as the nearest value below it, and the answer gives
// the user's own number back: with widths of 600 and 800 in the history, 641 is treated as 600.
// That would be wrong where a rule, a price or a sale date tells the widths apart, so there only
// the listed numbers can be chosen.
#include "model/choice_reader.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/lists.hpp"
#include "table/cells/numbers.hpp"

namespace conet {
namespace {

/// Why `text` cannot be read as the nearest value of a number; empty if it can.
std::string number_fault(const Schema& schema, AttributeId attribute, const std::string& text,
                         bool is_exact) {
  const std::span<const ValueId> rising = schema.rising(attribute);
  const std::string name = quote(schema.name(attribute));
  const std::optional<double> number = parse_number(text);
  if (!number || number < schema.number(attribute, rising.front()) ||
      number > schema.number(attribute, rising.back())) {
    return fmt::format("{} takes a number from {} to {}, not {}", name,
                       schema.text(attribute, rising.front()),
                       schema.text(attribute, rising.back()), quote(text));
  }
  const auto above = std::ranges::lower_bound(
      rising, number, {}, [&](ValueId value) { return schema.number(attribute, value); });
  if (!is_exact || schema.number(attribute, *above) == number) return {};
  return fmt::format("{} is not offered as {}; the nearest are {} and {}", name, quote(text),
                     schema.text(attribute, above[-1]), schema.text(attribute, *above));
}

bool is_list(std::string_view name, const Schema& schema) {
  return !schema.lists().empty() && !schema.find(name) && !schema.items_of(name).empty();
}

AttributeId require_item(const Schema& schema, const std::string& list, const std::string& item) {
  const std::optional<AttributeId> found = schema.find(list + "/" + item);
  if (found && schema.attributes()[*found].list == list) return *found;
  std::vector<std::string> names;
  for (const AttributeId id : schema.items_of(list)) names.emplace_back(schema.item_name(id));
  fail("{} has no item {}; {}", quote(list), quote(item), suggest(item, names));
}

}  // namespace

ChoiceReader::ChoiceReader(Session& session)
    : schema_(session.model.shared_schema()), is_exact_(schema_->size()) {
  for (const AttributeId attribute : schema_->ids()) {
    const bool may_be_loose = !schema_->rising(attribute).empty() || schema_->is_context(attribute);
    is_exact_[attribute] = may_be_loose && session.is_judged(attribute);
  }
}

Reading ChoiceReader::read(AttributeId attribute, std::string_view text) const {
  const Schema& schema = *schema_;
  if (const std::optional<ValueId> value = schema.find(attribute, text)) return {.value = *value};
  const std::string tidied = reading::plain_number(schema, attribute, tidy(text));
  if (tidied.empty()) return {};
  const std::string fault = schema.rising(attribute).empty()
                                ? schema.describe_unknown(attribute, text)
                                : number_fault(schema, attribute, tidied, is_exact_[attribute]);
  if (fault.empty()) {
    const double number = parse_number(tidied).value_or(0);
    const ValueId nearest = schema.nearest(attribute, number);
    return {.value = nearest, .is_nearest = schema.number(attribute, nearest) != number};
  }
  if (!schema.is_context(attribute) || is_exact_[attribute]) throw Error(fault);
  return {.note = "an unknown context counts as left out: " + fault};
}

std::vector<Choice> ChoiceReader::read_list(std::string_view list, std::string_view text) const {
  const Schema& schema = *schema_;
  const std::span<const AttributeId> items = schema.items_of(list);
  if (items.empty()) fail("{} is no list", quote(list));
  if (tidy(text).empty()) return {};
  std::vector<AttributeId> listed;
  for (const std::string& item : reading::split_list(text, ';')) {
    if (item != none_text)
      listed.push_back(require_item(schema, schema.attributes()[items.front()].list, item));
  }
  std::ranges::sort(listed);
  std::vector<Choice> choices;
  for (const bool is_listed : {false, true}) {
    for (const AttributeId item : items) {
      if (std::ranges::binary_search(listed, item) != is_listed) continue;
      choices.push_back({item, schema.require(item, is_listed ? "yes" : "no")});
    }
  }
  return choices;
}

Choices ChoiceReader::read(std::span<const NamedChoice> named, const PublicView* view) const {
  if (view == nullptr || view->schema() == schema_) return read_all(named);
  ChoiceReader shown = *this;
  shown.schema_ = view->schema();
  for (const AttributeId id : view->schema()->ids())
    shown.is_exact_[id] = is_exact_[view->in_model(id)];
  Choices choices = shown.read_all(named);
  for (Choice& choice : choices.values) choice = view->in_model(choice);
  for (auto& [choice, number] : choices.numbers) choice = view->in_model(choice);
  return choices;
}

Choices ChoiceReader::read_all(std::span<const NamedChoice> named) const {
  const Schema& schema = *schema_;
  Choices choices;
  Row row = schema.open_row();
  // `number` is the text of a number that `choice` only stands for, or else empty.
  const auto add = [&](Choice choice, const std::string& number) {
    if (row[choice.attribute] == open_value) {
      row[choice.attribute] = choice.value;
      choices.values.push_back(choice);
      if (!number.empty()) choices.numbers.emplace_back(choice, number);
      return;
    }
    const auto earlier =
        std::ranges::find(choices.numbers, choice, [](auto& at) { return at.first; });
    if (row[choice.attribute] != choice.value ||
        number != (earlier == choices.numbers.end() ? "" : earlier->second)) {
      fail("{} is given two values", quote(schema.name(choice.attribute)));
    }
  };
  for (const auto& [name, text] : named) {
    if (is_list(name, schema)) {
      for (const Choice choice : read_list(name, text)) add(choice, "");
      continue;
    }
    const AttributeId attribute = schema.require(name);
    Reading found = read(attribute, text);
    if (!found.note.empty()) choices.notes.push_back(std::move(found.note));
    if (found.value == open_value) continue;
    add({attribute, found.value},
        found.is_nearest ? reading::plain_number(schema, attribute, tidy(text)) : "");
  }
  return choices;
}

}  // namespace conet
