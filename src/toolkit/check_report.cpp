// The result of `check`, in words and as JSON.
#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "conet/check.hpp"
#include "net/co/conditions.hpp"
#include "net/co/net_json.hpp"
#include "net/co/rows.hpp"
#include "net/rankings/any_net_json.hpp"
#include "net/rankings/order_rules.hpp"
#include "toolkit/net_tables.hpp"

namespace conet {
namespace {

/// A cycle may join thousands of attributes. The JSON has them all.
constexpr std::size_t most_named = 12;

std::string in_words(NetClass net_class) {
  std::string words(name_of(net_class));
  std::replace(words.begin(), words.end(), '-', ' ');
  return words;
}

std::string what_row_says(const AnyNet& net, AttributeId attribute, RowView row) {
  const Attribute& names = schema_of(net)->attributes()[attribute];
  if (const auto* cp_net = std::get_if<CpNet>(&net)) {
    return describe(cp_net->order(attribute, row), names);
  }
  const ValueId best = std::get<CoNet>(net).best_value(attribute, row);
  return best == open_value ? "no single best value" : printable(names.values[best]) + " is best";
}

/// Leaves out the values that the two rows' rules never look at.
std::string describe_witness(const Witness& witness, const AnyNet& net) {
  const NetTables tables(net);
  const Schema& schema = tables.schema();
  Row context = schema.open_row();
  std::vector<AttributeId> waiting;
  std::string lines;
  for (const auto& [attribute, pair] : witness.undetermined) {
    waiting.push_back(attribute);
    lines += fmt::format("  {}\n", printable(schema.name(attribute)));
    const RuleDiagram& diagram = tables.diagram(attribute);
    for (const std::vector<Choice>& parents : pair) {
      const Row row = row_with(parents, schema);
      Row supposed = schema.open_row();
      for (RuleDiagram::Link link = diagram.root(); !RuleDiagram::is_leaf(link);) {
        const RuleDiagram::Node& node = diagram.nodes()[link];
        const bool is_open = witness.assignment[node.attribute] == open_value;
        (is_open ? supposed : context)[node.attribute] = row[node.attribute];
        link = diagram.links(node)[row[node.attribute]];
      }
      lines += fmt::format("    if {}: {}\n", describe(choices_of(supposed), schema),
                           what_row_says(net, attribute, row));
    }
  }
  const std::vector<Choice> given = choices_of(context);
  return fmt::format("\n{}, {} wait on each other:\n{}",
                     given.empty() ? "In every sweep" : "Given " + describe(given, schema),
                     list_names(waiting, schema, most_named), lines);
}

std::string describe_tree(const TreeClasses& classes) {
  if (classes.linear()) return "The tree is linear: UP and UI.\n";
  if (classes.unconditional_preferences) return "The tree is UP, but not UI.\n";
  if (classes.unconditional_importance) return "The tree is UI, but not UP.\n";
  return "The tree is neither UP nor UI.\n";
}

/// A row of a table, in the form of a rule.
Json table_row_json(const AnyNet& net, AttributeId attribute, std::span<const Choice> parents) {
  const Schema& schema = *schema_of(net);
  const Row row = row_with(parents, schema);
  Json rule = {{"when", row_json(row, schema)}};
  if (const auto* cp_net = std::get_if<CpNet>(&net)) {
    add_order(rule, cp_net->order(attribute, row), schema.attributes()[attribute]);
  } else {
    const ValueId best = std::get<CoNet>(net).best_value(attribute, row);
    rule["best"] = best == open_value ? Json() : Json(schema.text(attribute, best));
  }
  return rule;
}

Json witness_json(const Witness& witness, const AnyNet& net) {
  const Schema& schema = *schema_of(net);
  std::vector<AttributeId> attributes;
  Json rows = Json::object();
  for (const auto& [attribute, pair] : witness.undetermined) {
    attributes.push_back(attribute);
    rows[schema.name(attribute)] = Json::array(
        {table_row_json(net, attribute, pair[0]), table_row_json(net, attribute, pair[1])});
  }
  return {{"attributes", names_json(attributes, schema)},
          {"assignment", row_json(witness.assignment, schema)},
          {"rows", std::move(rows)}};
}

}  // namespace

std::string describe(const NetCheck& check, const AnyNet& net) {
  const Schema& schema = *schema_of(net);
  std::string text = check.tree_classes ? describe_tree(*check.tree_classes) : "";
  const bool is_cp_net = std::holds_alternative<CpNet>(net);
  text +=
      fmt::format("The {} is {}: {}, {}.\n",
                  check.tree_classes ? "CP-net that it induces" : (is_cp_net ? "CP-net" : "CO-net"),
                  in_words(check.net_class), count_of(schema.size(), "attribute"),
                  count_of(check.dependencies, "edge"));
  if (check.co_net_class && check.co_net_class != check.net_class) {
    text += fmt::format("Its CO-net, which is all that completing needs, is {}.\n",
                        in_words(*check.co_net_class));
  }
  if (check.redundant_parents > 0) {
    text += fmt::format("Not counted, as they make no difference: {}.\n",
                        count_of(check.redundant_parents, "listed parent"));
  }
  if (!check.is_complete) text += "It is incomplete: some cases leave values unranked.\n";
  for (const auto& group : check.cyclic_groups) {
    text += fmt::format("Cycles join {}.\n", list_names(group, schema, most_named));
  }
  return check.witness ? text + describe_witness(*check.witness, net) : text;
}

std::string to_json(const NetCheck& check, const AnyNet& net) {
  const Schema& schema = *schema_of(net);
  Json result = {{"class", name_of(check.net_class)},
                 {"witness", check.witness ? witness_json(*check.witness, net) : Json()},
                 {"kind", kind_of(net)},
                 {"attributes", schema.size()},
                 {"dependencies", check.dependencies},
                 {"redundant_parents", check.redundant_parents},
                 {"complete", check.is_complete},
                 {"cyclic_groups", Json::array()}};
  for (const auto& group : check.cyclic_groups) {
    result["cyclic_groups"].push_back(names_json(group, schema));
  }
  if (check.co_net_class) result["co_net_class"] = name_of(*check.co_net_class);
  if (const auto& classes = check.tree_classes) {
    result["tree_classes"] = {{"UP", classes->unconditional_preferences},
                              {"UI", classes->unconditional_importance},
                              {"linear", classes->linear()}};
  }
  return dump_json(result);
}

}  // namespace conet
