// Recursive descent. A name or a value runs to the next sign or keyword, so it may have spaces.
#include "table/history/row_rule.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace conet::reading {
namespace {

using Test = RowRule::Test;
using Facts = RowRule::Facts;

Test negation(Test test) {
  return [test = std::move(test)](const Facts& facts) { return !test(facts); };
}

class ConditionParser {
 public:
  explicit ConditionParser(std::string_view text) : rest_(text) {}

  RowRule parse() {
    Test test = implication(0);
    if (!tidy(rest_).empty()) refuse("'and', 'or' or the end");
    return {std::move(comparisons_), std::move(test)};
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail("expected {} {}", wanted, tidy(rest_).empty() ? "at the end" : "before " + quote(rest_));
  }

  /// Whether a sign, or a whole keyword in any letter case, comes next.
  bool is_next(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (token[0] < 'a' || token[0] > 'z') return rest_.starts_with(token);
    return spelling_key(rest_.substr(0, rest_.find_first_of(" \t\r\n{(\"'"))) == token;
  }

  bool take(std::string_view token) {
    if (!is_next(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void require(std::string_view token) {
    if (!take(token)) refuse(quote(token));
  }

  std::string phrase(bool is_name) {
    if (take(none)) return std::string(none);
    if (is_next("\"") || is_next("'")) {
      const std::size_t end = rest_.find(rest_[0], 1);
      if (end == std::string_view::npos) fail("the quote in {} is not closed", quote(rest_));
      std::string text = tidy(rest_.substr(1, end - 1));
      rest_.remove_prefix(end + 1);
      return text;
    }
    const std::string_view start = rest_;
    while (!is_next("and") && !is_next("or") && !is_next("->") &&
           !(is_name && (is_next("in") || is_next("not")))) {
      const std::size_t size = std::min(rest_.find_first_of(" \t\r\n=!<>(){},"), rest_.size());
      if (size == 0) break;
      rest_.remove_prefix(rest_.substr(size - 1).starts_with("->") ? size - 1 : size);
    }
    std::string text = tidy(start.substr(0, start.size() - rest_.size()));
    if (text.empty()) refuse(is_name ? "a column" : "a value");
    return text;
  }

  Test comparison() {
    CellTest next{phrase(true), "=", {}};
    bool is_negated = take("not");
    if (is_negated || is_next("in")) {
      require("in");
      require("{");
      next.values.push_back(phrase(false));
      while (take(",")) next.values.push_back(phrase(false));
      require("}");
    } else {
      const auto signs = {"!=", "<=", ">=", "<", ">", "="};
      const auto* sign = std::ranges::find_if(signs, [&](const char* each) { return take(each); });
      if (sign == signs.end()) refuse("a sign such as '=' or '>='");
      is_negated = sign == signs.begin();
      if (!is_negated) next.sign = *sign;
      next.values.push_back(phrase(false));
    }
    comparisons_.push_back(std::move(next));
    return [position = comparisons_.size() - 1, is_negated](const Facts& facts) {
      return facts(position) != is_negated;
    };
  }

  Test factor(std::size_t depth) {
    if (depth > limits::nesting_depth)
      fail("it is nested deeper than the limit of {}", limits::nesting_depth);
    if (take("not")) return negation(factor(depth + 1));
    if (!take("(")) return comparison();
    Test test = implication(depth + 1);
    require(")");
    return test;
  }

  Test junction(bool is_or, std::size_t depth) {
    std::vector<Test> parts;
    while (parts.empty() || take(is_or ? "or" : "and"))
      parts.push_back(is_or ? junction(false, depth) : factor(depth));
    return [parts = std::move(parts), is_or](const Facts& facts) {
      const auto decides = [&](const Test& part) { return part(facts) == is_or; };
      return std::ranges::any_of(parts, decides) == is_or;
    };
  }

  Test implication(std::size_t depth) {
    Test first = junction(true, depth);
    if (!take("->")) return first;
    return [first = std::move(first), second = implication(depth + 1)](const Facts& facts) {
      return !first(facts) || second(facts);
    };
  }

  static constexpr std::string_view none = "(none)";
  std::string_view rest_;
  std::vector<CellTest> comparisons_;
};

}  // namespace

RowRule parse_row_rule(std::string_view text) {
  if (tidy(text).empty()) return {{}, [](const Facts& /*facts*/) { return true; }};
  return ConditionParser(text).parse();
}

}  // namespace conet::reading
