// Reads CP-nets and dominance queries in the XML of GenCPnet and CRISNER.
#include <algorithm>

#include "base/text.hpp"
#include "conet/xml.hpp"
#include "net/co/conditions.hpp"
#include "net/co/rows.hpp"
#include "xml/statements.hpp"
#include "xml/xml_document.hpp"

namespace conet {
namespace {

/// The one split of `text` whose parts `is_valid` takes. Failing that it is the first, so that
/// looking its parts up says what is wrong.
template <typename IsValid>
Split split_once(std::string_view text, char separator, std::string_view form,
                 const IsValid& is_valid) {
  const auto splits = split_at_each(text, separator);
  if (splits.empty()) fail("{} should have the form {}", quote(text), form);
  if (splits.size() == 1) return splits.front();
  const auto valid = std::find_if(splits.begin(), splits.end(), is_valid);
  if (valid == splits.end()) return splits.front();
  if (std::any_of(valid + 1, splits.end(), is_valid)) {
    fail("{} can be read as {} in more than one way", quote(text), form);
  }
  return *valid;
}

Condition parse_condition(std::string_view text, const Schema& schema) {
  const auto [name, value] = split_once(
      text, '=', "NAME=VALUE", [&](const auto& split) { return is_condition(schema, split); });
  const AttributeId attribute = schema.require(name);
  return {attribute, {schema.require(attribute, value)}};
}

Preference parse_preference(std::string_view text, AttributeId owner, const Schema& schema) {
  const auto [better, worse] = split_once(text, ':', "BETTER:WORSE", [&](const auto& split) {
    return is_preference(schema, owner, split);
  });
  return {schema.require(owner, better), schema.require(owner, worse)};
}

SchemaPtr read_variables(const XmlDocument& document) {
  std::vector<Attribute> attributes;
  for (const pugi::xml_node variable : document.root().children("PREFERENCE-VARIABLE")) {
    document.allow_only(variable, {"VARIABLE-NAME", "DOMAIN-VALUE"});
    attributes.push_back({document.text(document.only_child(variable, "VARIABLE-NAME")), {}});
    for (const pugi::xml_node value : variable.children("DOMAIN-VALUE")) {
      attributes.back().values.push_back(document.text(value));
    }
  }
  if (attributes.empty()) fail("the net has no <PREFERENCE-VARIABLE>");
  return make_schema(std::move(attributes));
}

AttributeId read_attribute(const XmlDocument& document, pugi::xml_node parent,
                           const Schema& schema) {
  return document.with_text(document.only_child(parent, "PREFERENCE-VARIABLE"),
                            [&](const std::string& name) { return schema.require(name); });
}

XmlStatement read_statement(const XmlDocument& document, pugi::xml_node element, AttributeId owner,
                            const Schema& schema) {
  for (const pugi::xml_node regardless : element.children("REGARDLESS-OF")) {
    if (document.text(regardless).empty()) continue;
    fail(
        "{}: REGARDLESS-OF makes one attribute more important than another, which is beyond "
        "CP-nets",
        document.line_of(regardless));
  }
  XmlStatement statement;
  for (const pugi::xml_node condition : element.children("CONDITION")) {
    document.with_text(condition, [&](const std::string& text) {
      if (!text.empty()) statement.when.push_back(parse_condition(text, schema));
    });
  }
  std::ranges::sort(statement.when, {}, &Condition::attribute);
  at_place([&] { return document.line_of(element); },
           [&] { normalise_when(statement.when, owner, schema); });
  for (const pugi::xml_node preference : element.children("PREFERENCE")) {
    document.with_text(preference, [&](const std::string& text) {
      statement.pairs.push_back(parse_preference(text, owner, schema));
    });
  }
  return statement;
}

Row read_outcome(const XmlDocument& document, pugi::xml_node outcome, const Schema& schema) {
  Row row = schema.open_row();
  for (const pugi::xml_node assignment : outcome.children("ASSIGNMENT")) {
    document.allow_only(assignment, {"PREFERENCE-VARIABLE", "VALUATION"});
    const AttributeId attribute = read_attribute(document, assignment, schema);
    document.with_text(document.only_child(assignment, "VALUATION"), [&](const std::string& text) {
      if (row[attribute] != open_value) fail("{} is given twice", quote(schema.name(attribute)));
      row[attribute] = schema.require(attribute, text);
    });
  }
  at_place([&] { return document.line_of(outcome); }, [&] { check_alternative(row, schema); });
  return row;
}

}  // namespace

CpNet read_cp_net_xml(std::string_view text) {
  const XmlDocument document(text, "PREFERENCE-SPECIFICATION");
  document.allow_only(document.root(),
                      {"PREFERENCE-VARIABLE", "PREFERENCE-STATEMENT", "prefSpecFileName"});
  const SchemaPtr schema = read_variables(document);

  std::vector<std::vector<XmlStatement>> statements(schema->size());
  std::size_t count = 0;
  for (const pugi::xml_node element : document.root().children("PREFERENCE-STATEMENT")) {
    document.allow_only(element, {"STATEMENT-ID", "PREFERENCE-VARIABLE", "CONDITION", "PREFERENCE",
                                  "REGARDLESS-OF"});
    const AttributeId owner = read_attribute(document, element, *schema);
    const std::string id = document.text(element.child("STATEMENT-ID"));
    ++count;
    statements[owner].push_back(read_statement(document, element, owner, *schema));
    statements[owner].back().name = "statement " + (id.empty() ? std::to_string(count) : quote(id));
  }

  std::vector<OrderTable> tables(schema->size());
  RuleBudget budget;
  for (const AttributeId owner : schema->ids()) {
    tables[owner].rules = at_attribute(*schema, owner, [&] {
      return rules_from_statements(statements[owner], owner, *schema, budget);
    });
  }
  return {schema, std::move(tables)};
}

DominanceQuery read_query_xml(std::string_view text, const Schema& schema) {
  const XmlDocument document(text, "PREFERENCE-QUERY");
  document.allow_only(document.root(),
                      {"PREFERENCE-SPECIFICATION-FILENAME", "QUERY-FILE", "QUERY-TYPE", "OUTCOME"});
  document.with_text(
      document.only_child(document.root(), "QUERY-TYPE"), [](const std::string& type) {
        if (spelling_key(type) == spelling_key("DOMINANCE")) return;
        fail("only DOMINANCE queries can be answered, and this one is {}", quote(type));
      });

  DominanceQuery query;
  for (const pugi::xml_node outcome : document.root().children("OUTCOME")) {
    document.allow_only(outcome, {"LABEL", "ASSIGNMENT"});
    const std::string label = spelling_key(document.text(document.only_child(outcome, "LABEL")));
    const bool is_better = label == spelling_key("BETTER");
    Row& row = is_better ? query.better : query.worse;
    if (!row.empty() || (!is_better && label != spelling_key("WORSE"))) {
      fail("{}: the labels of the two outcomes must be BETTER and WORSE",
           document.line_of(outcome));
    }
    row = read_outcome(document, outcome, schema);
  }
  if (query.better.empty() || query.worse.empty()) {
    fail("a query needs an <OUTCOME> labelled BETTER and one labelled WORSE");
  }
  return query;
}

DominanceQuery read_query_xml(Source& source, const Schema& schema) {
  const std::string text = read_text(source);
  return at_place([&] { return source.name(); }, [&] { return read_query_xml(text, schema); });
}

}  // namespace conet
