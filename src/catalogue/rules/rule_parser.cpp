// Recursive descent over this grammar. Sums are in rule_sums.cpp.
//
//   statement   = name ":" items | equivalence
//   equivalence = implication [ "<->" implication ]
//   implication = "if" either "then" implication | either [ "->" implication ]
//   either      = both { "or" both }
//   both        = factor { "and" factor }
//   factor      = "not" factor | "(" equivalence ")" | name ( "=" | "!=" ) ( value | name )
//               | name [ "not" ] "in" ( "{" items "}" | range ) | comparison
//
// Names and values may hold spaces and arithmetic signs, so the vocabulary settles what the grammar
// leaves open: `a = 7-speed` is a test if that is a value of a, and only otherwise a sum.
#include "catalogue/rules/rule_parser.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "catalogue/rules/number_range.hpp"

namespace conet {
namespace {

bool is_number_or_none(const std::string& text) {
  return text == none_text || parse_number(text);
}

}  // namespace

std::optional<std::size_t> find_total(std::span<const NamedSum> totals, std::string_view name) {
  for (std::size_t index = 0; index < totals.size(); ++index) {
    if (spelling_key(totals[index].name) == spelling_key(name)) return index;
  }
  return std::nullopt;
}

const Token& RuleParser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool RuleParser::advance_if(bool matches) {
  if (matches && peek().kind != Kind::end) ++next_;
  return matches;
}

void RuleParser::expect(Kind kind, std::string_view expected) {
  if (!accept(kind)) refuse(expected);
}

void RuleParser::refuse(std::string_view expected) const {
  if (peek().kind == Kind::unsupported) {
    fail(
        "{} is not supported; rules use and, or, not, -> and <->, and quotes around a value with "
        "other signs",
        quote(peek().text));
  }
  const bool is_in_number = peek().kind == Kind::comma && parse_number(peek(1).text);
  fail("expected {}, but found {}{}", expected,
       peek().kind == Kind::end ? "the end of the line" : quote(peek().text),
       is_in_number ? "; write numbers without commas, as in 45000 or 2.5" : "");
}

void RuleParser::check_depth(std::size_t depth) {
  if (depth > limits::nesting_depth) {
    fail("the rule is nested more than {} deep", limits::nesting_depth);
  }
}

bool RuleParser::at_membership() const {
  const std::size_t in = peek().is("not") ? 1 : 0;
  if (!peek(in).is("in")) return false;
  const Token& after = peek(in + (peek(in + 1).kind == Kind::minus ? 2 : 1));
  return after.kind == Kind::open_list || after.kind == Kind::open_group ||
         (after.kind == Kind::word && after.text.find("..") != after.text.npos);
}

/// Whether a bracket opens a sum, as in `(a + b) * 2 < 9`, and not a condition.
bool RuleParser::at_sum() const {
  std::size_t ahead = 0;
  for (int open = 0; (ahead == 0 || open > 0) && peek(ahead).kind != Kind::end; ++ahead) {
    if (peek(ahead).kind == Kind::open_group) ++open;
    if (peek(ahead).kind == Kind::close_group) --open;
  }
  return peek(ahead).is_relation() || peek(ahead).is_arithmetic();
}

bool RuleParser::continues(Phrase part) const {
  if (peek().kind == Kind::colon) return part != Phrase::name;
  if (!peek().is_wordlike()) return false;
  if (part == Phrase::name) return !at_membership();
  return part == Phrase::item || !(peek().is("and") || peek().is("or") || peek().is("then"));
}

/// Quoted text, or words on one line, with the spaces between them as written.
std::string RuleParser::phrase(Phrase part) {
  const Token& first = peek();
  if (accept(Kind::quoted)) return first.unquoted();
  if (!advance_if(first.is_wordlike())) {
    refuse(part == Phrase::name ? "the name of an attribute" : "a value");
  }
  while (continues(part) && peek().line == first.line) ++next_;
  return {first.text.begin(), tokens_[next_ - 1].text.end()};
}

std::vector<RuleParser::Item> RuleParser::items() {
  std::vector<Item> found;
  do {
    const bool is_quoted = peek().kind == Kind::quoted;
    found.push_back({phrase(Phrase::item), is_quoted});
  } while (accept(Kind::comma) && peek().kind != Kind::close_list && peek().kind != Kind::end);
  return found;
}

void RuleParser::mention(AttributeId attribute) {
  if (source_ == Source::question || vocabulary_.is_mentioned(attribute)) return;
  fill_number_range(attribute, vocabulary_);
  vocabulary_.mention(attribute);
}

void RuleParser::refuse_name(const std::string& name) const {
  std::vector<std::string> names = vocabulary_.names();
  for (const NamedSum& total : totals_) names.push_back(total.name);
  std::string advice;
  if (source_ == Source::catalogue) {
    advice = fmt::format(" A new attribute needs a line with its values, as in '{}: yes, no'.",
                         printable(name));
  }
  if (totals_.empty()) advice += " A total, such as price, needs an options table.";
  fail("unknown attribute {}; {}{}{}", quote(name), suggest(name, names), names.empty() ? "." : "",
       advice);
}

ValueId RuleParser::known_value(AttributeId attribute, const std::string& text) const {
  if (const auto value = vocabulary_.find(attribute, text)) return *value;
  const Attribute& known = vocabulary_.attributes()[attribute];
  const std::string message = fmt::format("unknown value {} of {}; {}", quote(text),
                                          quote(known.name), suggest(text, known.values));
  if (source_ == Source::question) throw Error(message);
  fail("{} A new value needs a line with all the values, as in '{}: {}, …'", message,
       printable(known.name), printable(text));
}

AttributeId RuleParser::parse_declaration() {
  const AttributeId attribute = vocabulary_.add(phrase(Phrase::name));
  expect(Kind::colon, "':'");
  const bool has_braces = accept(Kind::open_list);
  std::vector<std::string> texts;
  std::vector<NumberRange> ranges;
  for (const auto& [text, is_quoted] : items()) {
    const bool is_value = is_quoted || vocabulary_.find(attribute, text);
    if (const auto range = is_value ? std::nullopt : NumberRange::parse(text)) {
      ranges.push_back(*range);
    } else {
      texts.push_back(text);
    }
  }
  if (has_braces) expect(Kind::close_list, "',' or '}'");
  if (peek().kind != Kind::end) {
    refuse("a declaration's ',' or its end (to name a rule, use a # comment)");
  }
  std::vector<ValueId> values = vocabulary_.add_all(attribute, texts);
  for (const NumberRange& range : ranges) {
    const std::vector<ValueId> in_range = range.add_to(attribute, vocabulary_);
    values.insert(values.end(), in_range.begin(), in_range.end());
  }
  if (!ranges.empty() && !vocabulary_.base() && std::ranges::all_of(texts, is_number_or_none)) {
    vocabulary_.make_number(attribute);
  }
  vocabulary_.declare(attribute, std::move(values));
  return attribute;
}

GateId RuleParser::parse_rule() {
  const GateId rule = equivalence(0);
  expect(Kind::end, "'and', 'or', '->' or the end of the rule");
  return rule;
}

std::optional<GateId> RuleParser::parse_plain_rule() {
  may_stand_ = true;
  const GateId rule = parse_rule();
  return is_standing_ ? std::nullopt : std::optional(rule);
}

std::vector<Conjunct> RuleParser::parse_conjuncts() {
  std::vector<Conjunct> conjuncts;
  if (conjunction(conjuncts, 0) && peek().kind == Kind::end) return conjuncts;
  next_ = 0;
  return {{text_of(tokens_), parse_rule()}};
}

/// Reads factors that are joined by "and", also inside brackets. False if they turn out to be a
/// part of something else.
bool RuleParser::conjunction(std::vector<Conjunct>& conjuncts, std::size_t depth) {
  check_depth(depth);
  if (peek().is("if")) return false;
  do {
    const std::size_t start = next_;
    const std::size_t before = conjuncts.size();
    if (peek().kind == Kind::open_group && !at_sum()) {
      ++next_;
      if (conjunction(conjuncts, depth + 1) && accept(Kind::close_group)) continue;
      conjuncts.resize(before);
      next_ = start;
    }
    const GateId gate = factor(depth);
    conjuncts.push_back({text_of(std::span(tokens_).subspan(start, next_ - start)), gate});
  } while (accept("and"));
  return true;
}

GateId RuleParser::membership(AttributeId attribute) {
  const bool is_negated = accept("not");
  accept("in");
  std::vector<Item> listed;
  if (const Kind opening = peek().kind; accept(Kind::open_list) || accept(Kind::open_group)) {
    listed = items();
    expect(opening == Kind::open_list ? Kind::close_list : Kind::close_group,
           "',' or the end of the list");
  } else {
    listed.push_back({phrase(Phrase::value), false});
  }
  const Attribute& known = vocabulary_.attributes()[attribute];
  std::vector<std::uint32_t> values;
  for (const auto& [text, is_quoted] : listed) {
    const bool is_value = is_quoted || vocabulary_.find(attribute, text);
    if (const auto range = is_value ? std::nullopt : NumberRange::parse(text)) {
      amounts_of(known);  // Refuses an attribute of words.
      for (const ValueId value : range->values_in(known)) values.push_back(value);
    } else {
      values.push_back(known_value(attribute, text));
    }
  }
  const GateId gate = gates_.test(attribute, std::move(values));
  return is_negated ? gates_.negation(gate) : gate;
}

GateId RuleParser::same_value(AttributeId left, AttributeId right) {
  mention(right);
  const std::vector<Attribute>& attributes = vocabulary_.attributes();
  std::vector<GateId> pairs;
  for (const ValueId value : IdRange<ValueId>(attributes[left].values.size())) {
    if (const auto other = vocabulary_.find(right, attributes[left].values[value])) {
      pairs.push_back(gates_.all({gates_.test(left, {value}), gates_.test(right, {*other})}));
    }
  }
  if (pairs.empty() && !vocabulary_.is_number(left)) {
    fail("{} and {} have no value in common", quote(attributes[left].name),
         quote(attributes[right].name));
  }
  return gates_.any(std::move(pairs));
}

/// What follows `=`. Nothing if that can only be a sum.
std::optional<GateId> RuleParser::equality(AttributeId attribute) {
  const std::size_t start = next_;
  if (peek().kind == Kind::open_group) return std::nullopt;
  const std::string text = phrase(Phrase::value);
  if (peek().kind == Kind::open_group || peek().is_arithmetic()) return std::nullopt;
  if (!vocabulary_.find(attribute, text)) {
    if (const auto other = vocabulary_.find(text)) return same_value(attribute, *other);
    const bool may_be_sum = next_ - start > 1 || find_total(totals_, text) ||
                            (source_ == Source::question && vocabulary_.is_number(attribute));
    if (may_be_sum &&
        std::ranges::all_of(vocabulary_.attributes()[attribute].values, is_number_or_none)) {
      return std::nullopt;
    }
  }
  return gates_.test(attribute, {known_value(attribute, text)});
}

GateId RuleParser::test(std::size_t depth) {
  const std::size_t start = next_;
  if (peek().kind == Kind::open_group) return comparison(depth);
  const std::string name = phrase(Phrase::name);
  const std::optional<AttributeId> attribute = vocabulary_.find(name);
  if (at_membership()) {
    if (!attribute) refuse_name(name);
    mention(*attribute);
    return membership(*attribute);
  }
  if (!peek().is_relation() && !peek().is_arithmetic() && peek().kind != Kind::open_group &&
      peek().kind != Kind::quoted) {
    refuse(fmt::format("'=', '!=', a comparison or 'in {{…}}' after {}", quote(name)));
  }
  const bool is_negated = peek().kind == Kind::differs;
  if (attribute && (accept(Kind::equals) || accept(Kind::differs))) {
    mention(*attribute);
    if (const auto gate = equality(*attribute)) return is_negated ? gates_.negation(*gate) : *gate;
  }
  next_ = start;
  return comparison(depth);
}

GateId RuleParser::factor(std::size_t depth) {
  check_depth(depth);
  if (accept("not")) return gates_.negation(factor(depth + 1));
  if (peek().kind != Kind::open_group || at_sum()) return test(depth);
  ++next_;
  const GateId inner = equivalence(depth + 1);
  expect(Kind::close_group, "')'");
  return inner;
}

GateId RuleParser::both(std::size_t depth) {
  std::vector<GateId> inputs{factor(depth)};
  while (accept("and")) inputs.push_back(factor(depth));
  return gates_.all(std::move(inputs));
}

GateId RuleParser::either(std::size_t depth) {
  std::vector<GateId> inputs{both(depth)};
  while (accept("or")) inputs.push_back(both(depth));
  return gates_.any(std::move(inputs));
}

GateId RuleParser::implication(std::size_t depth) {
  const bool has_if = accept("if");
  const GateId premise = either(depth);
  if (accept(Kind::implies) || (has_if && accept("then"))) {
    return gates_.implies(premise, implication(depth + 1));
  }
  if (has_if) refuse("'then'");
  return premise;
}

GateId RuleParser::equivalence(std::size_t depth) {
  const GateId left = implication(depth);
  return accept(Kind::equivalent) ? gates_.equivalent(left, implication(depth)) : left;
}

}  // namespace conet
