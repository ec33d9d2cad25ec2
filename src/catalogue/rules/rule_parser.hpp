// One statement of the rule language, in a catalogue's file or in a question.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalogue/rules/linear_sum.hpp"
#include "catalogue/rules/rule_tokens.hpp"
#include "catalogue/rules/vocabulary.hpp"

namespace conet {

/// A quantity of the options table, added up over a product.
struct NamedSum {
  std::string name;
  LinearSum sum;
};

/// The position of the total of that name, in any letter case.
std::optional<std::size_t> find_total(std::span<const NamedSum> totals, std::string_view name);

/// `price -500 when nav = yes`
struct Surcharge {
  std::size_t total;
  Amount amount;
  GateId condition;
};

/// One of the parts of a rule that must all hold.
struct Conjunct {
  std::string text;
  GateId gate = FormulaBuilder::always;
  /// Each must be at most zero. A limit on a total stays a sum, since its gates would be many.
  std::vector<LinearSum> budgets;
};

bool is_surcharge(const std::vector<Token>& statement);

class RuleParser {
 public:
  /// A catalogue's rules may give a number attribute more values. A question's may not.
  enum class Source { catalogue, question };

  /// All must outlive it. `gates` is the formula that the totals' gates are in.
  RuleParser(const std::vector<Token>& tokens, Source source, Vocabulary& vocabulary,
             FormulaBuilder& gates, std::span<const NamedSum> totals)
      : tokens_(tokens), source_(source), vocabulary_(vocabulary), gates_(gates), totals_(totals) {}

  // Each of these takes the whole statement, and throws an Error that has no place in it.
  AttributeId parse_declaration();
  Surcharge parse_surcharge();
  GateId parse_rule();
  std::vector<Conjunct> parse_conjuncts();

  /// The line of the last token that was taken.
  [[nodiscard]] std::size_t line() const { return tokens_[next_ > 0 ? next_ - 1 : 0].line; }

 private:
  using Kind = Token::Kind;
  enum class Part { name, value, item };
  struct Item {
    std::string text;
    bool is_quoted;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  bool advance_if(bool matches);
  bool accept(Kind kind) { return advance_if(peek().kind == kind); }
  bool accept(std::string_view keyword) { return advance_if(peek().is(keyword)); }
  void expect(Kind kind, std::string_view expected);
  [[noreturn]] void refuse(std::string_view expected) const;
  static void check_depth(std::size_t depth);

  [[nodiscard]] bool at_membership() const;
  [[nodiscard]] bool at_sum() const;
  [[nodiscard]] bool continues(Part part) const;
  std::string phrase(Part part);
  std::vector<Item> items();
  void mention(AttributeId attribute);
  [[noreturn]] void refuse_name(const std::string& name) const;
  [[nodiscard]] ValueId known_value(AttributeId attribute, const std::string& text) const;

  GateId membership(AttributeId attribute);
  GateId same_value(AttributeId left, AttributeId right);
  std::optional<GateId> equality(AttributeId attribute);
  GateId test(std::size_t depth);
  GateId factor(std::size_t depth);
  GateId both(std::size_t depth);
  GateId either(std::size_t depth);
  GateId implication(std::size_t depth);
  GateId equivalence(std::size_t depth);
  bool conjunction(std::vector<Conjunct>& conjuncts, std::size_t depth);

  // rule_sums.cpp
  std::optional<LinearSum> named_operand();
  LinearSum operand(std::size_t depth);
  LinearSum product(std::size_t depth);
  LinearSum sum(std::size_t depth);
  GateId comparison(std::size_t depth);

  const std::vector<Token>& tokens_;
  Source source_;
  Vocabulary& vocabulary_;
  FormulaBuilder& gates_;
  std::span<const NamedSum> totals_;
  std::size_t next_ = 0;
  bool has_total_ = false;
  /// A comparison with a total that starts at this token goes into `budgets_`, and into no gate.
  std::optional<std::size_t> budget_start_;
  std::vector<LinearSum> budgets_;
};

}  // namespace conet
