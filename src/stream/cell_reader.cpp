// What the cells of a table of queries choose. Files and data frames are both read here.
#include <set>

#include "base/text.hpp"
#include "conet/batch.hpp"
#include "model/choice_reader.hpp"
#include "table/cells/words.hpp"
#include "table/fields.hpp"

namespace conet {

namespace {

ChoiceReader reader_for(const Model& model, const BatchOptions& options) {
  // Codes are about the net alone.
  Session session(batch_schema(model, options.task) == model.shared_schema()
                      ? model
                      : model.with_catalogue({}));
  session.set_wishes(options.where, {});
  return ChoiceReader(session);
}

}  // namespace

struct CellReader::Rules {
  Rules(const Model& model, const StreamOptions& options)
      : schema(batch_schema(model, options.batch.task)),
        task(options.batch.task),
        as_history(options.as_history),
        decimal(options.csv.decimal),
        choices(reader_for(model, options.batch)),
        defaults(choices.read(options.defaults)),
        matching{.visible = model.visible_schema()->size(),
                 .needs_all = task == Task::encode,
                 .ignore = options.ignore,
                 .remembered = model.history(),
                 .on_note = options.csv.on_note} {
    for (const std::string& text : model.history().unknown) unrecorded.insert(spelling_key(text));
  }

  SchemaPtr schema;
  Task task;
  bool as_history;
  std::string decimal;
  ChoiceReader choices;
  Choices defaults;
  MatchOptions matching;
  std::set<std::string> unrecorded;
};

CellReader::CellReader(const Model& model, const StreamOptions& options)
    : rules_(std::make_shared<Rules>(model, options)) {
  if (options.csv.on_note) std::ranges::for_each(defaults().notes, options.csv.on_note);
}

std::vector<Field> CellReader::fields(const std::vector<std::string>& header) const {
  std::vector<Field> fields = match_fields(header, *rules_->schema, rules_->matching);
  // A context is never filled in, so a column that was added for it would stay empty.
  std::erase_if(fields, [&](const Field& field) {
    return !field.column && rules_->schema->is_context(field.attributes.front());
  });
  return fields;
}

Choices CellReader::read(const Field& field, std::string_view cell, bool is_typed) const {
  const Rules& rules = *rules_;
  if (!rules.unrecorded.empty() && rules.unrecorded.contains(spelling_key(clean_cell(cell))))
    return {};
  if (reading::is_spreadsheet_error(cell)) return {};
  const AttributeId attribute = field.attributes.front();
  std::string text = is_typed && field.is_list
                         ? std::string(cell)
                         : plain_cell(*rules.schema, field, cell, rules.decimal, is_typed);
  // In a past order, as in one that is encoded, an empty cell says that nothing was chosen.
  if (text.empty() &&
      (rules.task == Task::encode || (rules.as_history && may_be_none(*rules.schema, field))))
    text = none_text;
  if (text.empty()) return {};
  if (field.is_list) return {rules.choices.read_list(field.name, text)};
  // A code must decode to the very order, so no value may stand for another.
  if (rules.task == Task::encode || rules.task == Task::decode) {
    return {.values = {{attribute, rules.schema->require(attribute, text)}}};
  }
  Reading reading = rules.choices.read(attribute, text);
  Choices choices;
  if (reading.value != open_value) choices.values.push_back({attribute, reading.value});
  if (reading.is_nearest) choices.numbers.emplace_back(choices.values.front(), std::move(text));
  if (!reading.note.empty()) choices.notes.push_back(std::move(reading.note));
  return choices;
}

const Choices& CellReader::defaults() const {
  return rules_->defaults;
}

}  // namespace conet
