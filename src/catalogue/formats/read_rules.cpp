// Files of rules. Declarations are read first, then discounts and surcharges, which complete the
// totals, and last the rules, which may use those totals.
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/formats/readers.hpp"
#include "catalogue/options/options_table.hpp"
#include "catalogue/rules/rule_parser.hpp"

namespace conet {
namespace {

using Statement = std::vector<Token>;

bool is_rule(const Statement& statement) {
  return !is_declaration(statement) && !is_surcharge(statement);
}

/// Calls `read(parser, statement)` for the statements that are wanted.
template <typename Read>
void for_each_statement(const Document& document, bool (*is_wanted)(const Statement&),
                        ParsedCatalogue& parsed, std::span<const NamedSum> totals,
                        const Monitor& monitor, const Read& read) {
  StatementReader reader(document);
  Statement statement = reader.next();
  if (statement.empty()) fail("{} has only comments", printable(document.name));
  for (; !statement.empty(); statement = reader.next()) {
    monitor.throw_if_stopped();
    if (!is_wanted(statement)) continue;
    RuleParser parser(statement, RuleParser::Source::catalogue, parsed.vocabulary, parsed.gates,
                      totals);
    at_place([&] { return document.place(parser.line()); }, [&] { read(parser, statement); });
  }
}

std::vector<NamedSum> totals_in(ParsedCatalogue& parsed) {
  if (!parsed.options) return {};
  return totals_of(*parsed.options, parsed.vocabulary.attributes(), parsed.gates);
}

}  // namespace

void read_declarations(const Document& document, ParsedCatalogue& parsed, const Monitor& monitor) {
  std::set<AttributeId> declared;
  for_each_statement(
      document, is_declaration, parsed, {}, monitor, [&](RuleParser& parser, const Statement&) {
        const AttributeId attribute = parser.parse_declaration();
        if (!declared.insert(attribute).second) {
          fail("{} is declared twice", quote(parsed.vocabulary.attributes()[attribute].name));
        }
      });
}

void read_rules(std::span<const Document> documents, ParsedCatalogue& parsed,
                const Monitor& monitor) {
  std::vector<NamedSum> totals = totals_in(parsed);
  FormulaBuilder conditions;
  std::vector<GateId> roots;
  for (const Document& document : documents) {
    for_each_statement(document, is_surcharge, parsed, totals, monitor,
                       [&](RuleParser& parser, const Statement&) {
                         const auto [total, amount, condition] = parser.parse_surcharge();
                         parsed.options->surcharges.push_back({total, amount});
                         roots.push_back(conditions.copy(parsed.gates.formula(), condition));
                       });
  }
  if (!roots.empty()) {
    parsed.options->conditions = conditions.with_roots(std::move(roots));
    totals = totals_in(parsed);
  }
  for (const Document& document : documents) {
    for_each_statement(document, is_rule, parsed, totals, monitor,
                       [&](RuleParser& parser, const Statement& statement) {
                         parsed.add_rule(parser.parse_rule(),
                                         {document.name, statement[0].line, text_of(statement)});
                       });
  }
}

std::vector<std::string> names_in_rules(const Document& document) {
  const auto is_in_name = [](const Token& token) {
    return token.is_wordlike() && !token.is("and") && !token.is("or") && !token.is("not") &&
           !token.is("if") && !token.is("then") && !token.is("when");
  };
  std::vector<std::string> names;
  StatementReader reader(document);
  for (Statement tokens; !(tokens = reader.next()).empty();) {
    for (std::size_t index = 1; index + 1 < tokens.size(); ++index) {
      const bool is_list = tokens[index].is("in") && !tokens[index + 1].is_wordlike();
      if (!tokens[index].is_relation() && !is_list) continue;
      const std::size_t end = index > 1 && tokens[index - 1].is("not") ? index - 1 : index;
      std::size_t first = end - 1;
      while (first > 0 && is_in_name(tokens[first]) && is_in_name(tokens[first - 1])) --first;
      names.emplace_back(tokens[first].text.begin(), tokens[end - 1].text.end());
    }
  }
  return names;
}

}  // namespace conet
