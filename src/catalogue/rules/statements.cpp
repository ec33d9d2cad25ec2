// Cuts a statement into the parts that RuleParser reads:
//
//   statement = ( rule | change [ "when" rule ] ) [ "from" day ] [ "until" day ]
//   change    = name ( sum | number "%" ) | "prefer" name "=" value
#include "catalogue/rules/statements.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/options/options_table.hpp"

namespace conet {
namespace {

using Kind = Token::Kind;

bool is_sign(const Token& token) {
  return token.kind == Kind::plus || token.kind == Kind::minus;
}

/// Digits in two or three groups, as no value after "from" or "until" is likely to be.
bool is_meant_as_date(const std::string& text) {
  constexpr std::size_t shortest = std::string_view("1.1.27").size();
  return text.size() >= shortest && text.find_first_not_of("0123456789-./") == text.npos &&
         (!parse_number(text) || text.find('.') == text.npos);
}

/// Where "when" is, or else the end. Nothing if a test comes first.
std::optional<std::size_t> end_of_amount(const std::vector<Token>& tokens) {
  int depth = 0;
  for (std::size_t index = 0;; ++index) {
    const Token& token = tokens[index];
    if (token.kind == Kind::end || (depth == 0 && token.is("when"))) return index;
    depth += token.kind == Kind::open_group ? 1 : 0;
    const bool is_in_sum = (token.is_wordlike() && !token.is("in")) || token.kind == Kind::quoted ||
                           token.kind == Kind::comma;
    if (depth == 0 && !is_in_sum) return std::nullopt;
    depth -= token.kind == Kind::close_group ? 1 : 0;
  }
}

std::vector<Token> part_of(const std::vector<Token>& tokens, std::size_t first, std::size_t end) {
  const auto part = std::span(tokens).subspan(first, end - first);
  std::vector<Token> whole(part.begin(), part.end());
  whole.push_back(tokens.back());
  return whole;
}

}  // namespace

Statement::Statement(const Document& document, std::vector<Token> all) : tokens(std::move(all)) {
  at_place([&] { return document.place(tokens.back().line); }, [&] { cut_dates(); });
}

Statement::Statement(const Citation& rule) : document_{rule.file, rule.text} {
  tokens = StatementReader(document_).next();
  if (tokens.empty()) fail("a stored rule is empty");
  cut_dates();
}

void Statement::cut_dates() {
  const auto is_keyword = [](const Token& token) { return token.is("from") || token.is("until"); };
  while (true) {
    const auto keyword = std::find_if(tokens.rbegin(), tokens.rend() - 1, is_keyword);
    if (keyword == tokens.rend() - 1) break;
    std::string day;
    for (auto token = keyword.base(); token != tokens.end(); ++token) day += token->text;
    if (!is_meant_as_date(day)) break;
    if (!is_iso_date(day)) fail("{} is not a day such as 2027-03-01", quote(day));
    std::string& bound = keyword->is("from") ? from : until;
    if (!bound.empty()) fail("the rule has {} twice", quote(keyword->text));
    bound = day;
    tokens.erase(keyword.base() - 1, tokens.end() - 1);
  }
  if (!covers(from)) fail("the rule ends before it starts");
}

bool is_price_rule(const std::vector<Token>& tokens) {
  const auto sign = std::ranges::find_if(tokens, [](const Token& token) {
    return is_sign(token) || !(token.is_wordlike() || token.kind == Kind::quoted);
  });
  const std::optional<std::size_t> end = end_of_amount(tokens);
  if (!end || sign == tokens.begin() || !is_sign(*sign) || sign >= tokens.begin() + *end)
    return false;
  // A stray value, such as 7-speed, is none.
  return tokens[*end].kind != Kind::end ||
         std::ranges::adjacent_find(tokens, [](const Token& left, const Token& right) {
           return is_sign(right) && left.written.end() != right.written.begin();
         }) != tokens.end();
}

PriceRule parse_price_rule(const std::vector<Token>& tokens, RuleParser::Source source,
                           Vocabulary& vocabulary, Conditions& gates,
                           std::span<const NamedSum> totals) {
  const std::size_t end = end_of_amount(tokens).value_or(0);
  std::string name;
  std::size_t sign = end;
  std::optional<std::size_t> total;
  // A total's name may have signs of its own, so the longest one counts.
  for (std::size_t index = end; index-- > 1 && !total;) {
    if (!is_sign(tokens[index])) continue;
    sign = index;
    name = sign == 1 ? std::string(tokens[0].text) : text_of(std::span(tokens).first(sign));
    total = find_total(totals, name);
  }
  if (!total) {
    fail(
        "a discount or surcharge on {} needs an options table with that column of numbers; name "
        "one with --options",
        quote(name));
  }

  PriceRule rule{.total = *total};
  rule.is_percentage = tokens[end - 1].kind == Kind::word && tokens[end - 1].text.ends_with('%');
  if (rule.is_percentage) {
    const std::string digits = text_of(std::span(tokens).subspan(sign + 1, end - sign - 1));
    const std::optional<Decimal> rate = Decimal::parse(tidy(digits.substr(0, digits.size() - 1)));
    if (!rate) fail("{} is not a percentage such as 7.5%", quote(digits));
    rule.amount.constant = tokens[sign].kind == Kind::minus ? -rate->millionths : rate->millionths;
    if (rule.amount.constant < -100 * Decimal::one) fail("a discount cannot be over 100%");
  } else {
    rule.amount =
        RuleParser(part_of(tokens, sign, end), source, vocabulary, gates, totals).parse_sum();
  }
  if (tokens[end].kind != Kind::end)
    rule.condition =
        RuleParser(part_of(tokens, end + 1, tokens.size() - 1), source, vocabulary, gates, totals)
            .parse_rule();
  return rule;
}

bool is_preference(const std::vector<Token>& tokens) {
  return tokens[0].is("prefer") &&
         (tokens[1].kind == Kind::word || tokens[1].kind == Kind::quoted) && !tokens[1].is("in") &&
         !tokens[1].is("not");
}

std::pair<Choice, GateId> parse_preference(const std::vector<Token>& tokens,
                                           RuleParser::Source source, Vocabulary& vocabulary,
                                           Conditions& gates, std::span<const NamedSum> totals) {
  const auto parse = [&](std::size_t first, std::size_t end) {
    return RuleParser(part_of(tokens, first, end), source, vocabulary, gates, totals).parse_rule();
  };
  const std::size_t end = tokens.size() - 1;
  const std::size_t when = std::find_if(tokens.begin(), tokens.end() - 1,
                                        [](const Token& token) { return token.is("when"); }) -
                           tokens.begin();
  const GateId preferred = parse(1, when);
  const Formula::Gate test = gates.formula().gates[preferred];
  if (test.kind != Formula::Kind::test || test.size != 1 || test.attribute == Conditions::compared)
    fail("'prefer' takes one value, as in 'prefer colour = cream when line = cargo'");
  const Attribute& attribute = vocabulary.attributes()[test.attribute];
  if (attribute.role == Role::context ||
      (vocabulary.base() && vocabulary.is_hidden(test.attribute)))
    fail("{} is never suggested, so no value of it can be preferred", quote(attribute.name));
  const Choice value{test.attribute, static_cast<ValueId>(gates.formula().operands_of(test)[0])};
  return {value, when == end ? FormulaBuilder::always : parse(when + 1, end)};
}

}  // namespace conet
