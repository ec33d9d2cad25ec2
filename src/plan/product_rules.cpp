#include "plan/product_rules.hpp"

namespace conet {

ProductRules::ProductRules(const Model& model, const SchemaPtr& spelling, const std::string& on)
    : words_(spelling),
      prices_(model.catalogue() != nullptr ? *model.catalogue() : Catalogue(model.shared_schema()),
              on.empty() ? today() : on, gates) {}

GateId ProductRules::parse(const std::string& rule) {
  const Document document{"", rule};
  StatementReader reader(document);
  std::vector<GateId> statements;
  for (std::vector<Token> tokens; !(tokens = reader.next()).empty();) {
    statements.push_back(
        RuleParser(tokens, RuleParser::Source::question, words_, gates, prices_.totals())
            .parse_rule());
  }
  return gates.all(statements);
}

LinearSum ProductRules::parse_sum(const std::string& sum) {
  const Document document{"", sum};
  const std::vector<Token> tokens = StatementReader(document).next();
  return before_percentages(
      RuleParser(tokens, RuleParser::Source::question, words_, gates, prices_.totals()).parse_sum(),
      prices_.totals());
}

}  // namespace conet
