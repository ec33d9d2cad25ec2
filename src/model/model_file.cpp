// The model file, which docs/model-file.md describes, and its migration from version 1.
#include <algorithm>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "catalogue/catalogue_json.hpp"
#include "conet/model.hpp"
#include "model/model_parts.hpp"
#include "net/co/net_json.hpp"
#include "net/rankings/any_net_json.hpp"
#include "recommend/file/section.hpp"

namespace conet {
namespace {

/// Version 1 kept the types of a data frame's columns under a key of Python's: for each attribute
/// one type, or one for each value.
void migrate_python_types(Json& document) {
  const Json types = as_object(document["python_types"], "\"python_types\"");
  document.erase("python_types");
  if (!member(document, "attributes").is_array()) return;
  for (Json& attribute : document["attributes"]) {
    const Json* name = find_member(attribute, "name");
    const Json* type = name == nullptr ? nullptr : find_member(types, as_text(*name, "\"name\""));
    if (type == nullptr || type->empty()) continue;
    const Json& first = type->front();
    if (std::all_of(type->begin(), type->end(), [&](const Json& one) { return one == first; })) {
      attribute["type"] = as_string(first, "each of the \"python_types\"");
    }
  }
}

/// Sections migrate themselves as they are read.
void migrate(Json& document) {
  const Json current = start_document(read_kind(document));
  if (document.contains("python_types")) migrate_python_types(document);
  // Version 1 left this key to its users, whose entry must neither be misread nor lost.
  if (document["version"] == 1 && document.contains("history")) {
    Json theirs = std::move(document["history"]);
    document.erase("history");
    document["history_comment"] = std::move(theirs);
  }
  document["version"] = current["version"];
}

/// Calls `visit(key, field)` for each field of the "history" section.
template <typename Summary, typename Visit>
void for_each_field(Summary& history, const Visit& visit) {
  visit("orders", history.orders);
  visit("first_date", history.first_date);
  visit("last_date", history.last_date);
  visit("count", history.count);
  visit("date", history.date);
  visit("date_order", history.date_order);
  visit("customer", history.customer);
  visit("unknown", history.unknown);
  visit("long", history.long_form);
  visit("features", history.features);
  visit("count_as", history.count_as);
  visit("rows", history.rows);
  visit("ignore", history.ignore);
  visit("keep", history.keep);
  visit("context", history.context);
  visit("numeric", history.numeric);
  visit("multi", history.multi);
  visit("renamed", history.renamed);
}

void read_field(const Json& json, std::string_view what, std::uint64_t& field) {
  field = as_count(json, what);
}

void read_field(const Json& json, std::string_view what, std::string& field) {
  field = as_text(json, what);
}

void read_field(const Json& json, std::string_view what,
                std::pair<std::string, std::string>& field) {
  if (as_array(json, what).size() != 2) fail("{} must be a list of pairs", what);
  field = {as_text(json[0], what), as_text(json[1], what)};
}

void read_field(const Json& json, std::string_view what, Renaming& field) {
  if (as_array(json, what).size() != field.size()) fail("{} must be a list of triples", what);
  for (std::size_t index = 0; index < field.size(); ++index)
    field[index] = as_text(json[index], what);
}

template <typename Item>
void read_field(const Json& json, std::string_view what, std::vector<Item>& field) {
  for (const Json& item : as_array(json, what)) read_field(item, what, field.emplace_back());
}

HistorySummary read_history_summary(const Json& section) {
  as_object(section, "it");
  HistorySummary history;
  for_each_field(history, [&](std::string_view key, auto& field) {
    if (const Json* json = find_member(section, key)) read_field(*json, quote(key), field);
  });
  return history;
}

Json history_json(const HistorySummary& history) {
  Json section = Json::object();
  for_each_field(history, [&]<typename Field>(const char* key, const Field& field) {
    if (field != Field{}) section[key] = field;
  });
  return section;
}

/// Reads the section, if there is one, and takes it out of the document.
template <typename Read>
void take_section(Json& document, const std::string& key, const Read& read) {
  if (const Json* section = find_member(document, key)) {
    at_place([&] { return '"' + key + '"'; }, [&] { read(*section); });
    document.erase(key);
  }
}

}  // namespace

Model Model::parse(std::string_view json, Compilation compilation) {
  const auto document = std::make_shared<Json>(parse_json(json));
  migrate(*document);
  Parts parts{.net = read_net(*document, compilation),
              .document = document,
              .file_hash = std::hash<std::string_view>()(json)};
  take_section(*document, "catalogue", [&](const Json& section) {
    parts.catalogue = read_catalogue(section, schema_of(parts.net));
  });
  take_section(*document, "recommender", [&](const Json& section) {
    if (!std::holds_alternative<CoNet>(parts.net)) fail("only a CO-net has one");
    parts.recommender = read_recommender(section, std::get<CoNet>(parts.net),
                                         parts.catalogue ? &*parts.catalogue : nullptr);
  });
  take_section(*document, "history",
               [&](const Json& section) { parts.history = read_history_summary(section); });
  return Model(std::move(parts));
}

std::string Model::to_json() const {
  Json document = parts_->document ? *parts_->document : net_json(any_net());
  if (history() != HistorySummary{}) document["history"] = history_json(history());
  if (recommender() != nullptr) document["recommender"] = recommender_json(*recommender());
  if (catalogue() != nullptr) document["catalogue"] = catalogue_json(*catalogue());
  std::string text = format_document(document);
  // What is written must open again.
  if (text.size() > limits::document_bytes) {
    fail("the model file would be larger than the limit of {} MiB", limits::document_bytes >> 20);
  }
  return text;
}

void Model::save(const std::filesystem::path& path, const Readers& readers) const {
  write_file(path, to_json(), readers);
}

}  // namespace conet
