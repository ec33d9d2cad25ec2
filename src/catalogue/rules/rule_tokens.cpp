// The tokeniser of the rule language. It takes the signs and quotes that word processors write, and
// lets a statement go on in the next line if a bracket is open or an operator joins the two.
#include "catalogue/rules/rule_tokens.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/schema.hpp"

namespace conet {
namespace {

using Kind = Token::Kind;

// A statement's tokens are all kept, at 56 bytes each.
constexpr std::size_t most_tokens = 1'000'000;

struct Sign {
  std::string_view text;
  Kind kind;
};

// Longer signs come before their beginnings. Word processors turn -> and -- into arrows and dashes.
constexpr auto signs = std::to_array<Sign>({
    {none_text, Kind::word},   {"<->", Kind::equivalent}, {"<=>", Kind::equivalent},
    {"↔", Kind::equivalent},   {"⇔", Kind::equivalent},   {"-->", Kind::implies},
    {"->", Kind::implies},     {"–>", Kind::implies},     {"=>", Kind::implies},
    {"→", Kind::implies},      {"⇒", Kind::implies},      {"!=", Kind::differs},
    {"<>", Kind::differs},     {"≠", Kind::differs},      {"==", Kind::equals},
    {"=", Kind::equals},       {"(", Kind::open_group},   {")", Kind::close_group},
    {"{", Kind::open_list},    {"}", Kind::close_list},   {"[", Kind::open_list},
    {"]", Kind::close_list},   {",", Kind::comma},        {":", Kind::colon},
    {";", Kind::end},          {"<=", Kind::at_most},     {">=", Kind::at_least},
    {"<", Kind::less},         {">", Kind::greater},      {"≤", Kind::at_most},
    {"≥", Kind::at_least},     {"+", Kind::plus},         {"-", Kind::minus},
    {"−", Kind::minus},        {"–", Kind::minus},        {"*", Kind::times},
    {"×", Kind::times},        {"/", Kind::divided},      {"&&", Kind::unsupported},
    {"||", Kind::unsupported}, {"|", Kind::unsupported},  {"!", Kind::unsupported},
});

constexpr auto quotes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"„", "“"}, {"‘", "’"}, {"«", "»"}});

constexpr auto blanks =
    std::to_array<std::string_view>({" ", "\t", "\n", "\r", "\u00A0", "\u202F"});

const Sign* sign_at(std::string_view text) {
  if (std::isalnum(static_cast<unsigned char>(text[0])) != 0) return nullptr;
  const auto* found =
      std::ranges::find_if(signs, [&](const Sign& sign) { return text.starts_with(sign.text); });
  return found == signs.end() ? nullptr : found;
}

std::size_t blank_at(std::string_view text) {
  for (const std::string_view blank : blanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

bool joins(const Token& token) {
  return token.kind == Kind::implies || token.kind == Kind::equivalent || token.is("and") ||
         token.is("or") || token.is("then") || token.is("when") ||
         (token.kind == Kind::plus && !token.is_joined) ||
         (token.kind >= Kind::less && token.kind <= Kind::greater);
}

bool touch(const Token& left, const Token& right) {
  return left.written.data() + left.written.size() == right.written.data();
}

void mark_joined(Token& left, Token& right) {
  if (touch(left, right) && left.is_wordlike() && right.is_wordlike() &&
      (left.is_arithmetic() || right.is_arithmetic())) {
    left.is_joined = right.is_joined = true;
  }
}

bool awaits_value(const Token& token) {
  return token.kind == Kind::equals || token.kind == Kind::differs || token.kind == Kind::comma ||
         token.kind == Kind::colon || token.kind == Kind::open_list;
}

}  // namespace

std::string Document::place(std::size_t line) const {
  return name.empty() ? "in the wishes" : fmt::format("{}, line {}", printable(name), line);
}

std::string text_of(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && !token.written.empty() && !touch(*(&token - 1), token)) text += ' ';
    text += token.written;
  }
  return text;
}

bool Token::is(std::string_view keyword) const {
  const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
  return kind == Kind::word && !is_joined && std::ranges::equal(text, keyword, {}, lower);
}

std::string Token::unquoted() const {
  std::string plain(text);
  if (written.starts_with('"')) boost::replace_all(plain, "\"\"", "\"");
  return plain;
}

bool is_declaration(const std::vector<Token>& statement) {
  const auto is_text = [](const Token& token) {
    return token.is_wordlike() || token.kind == Kind::quoted;
  };
  return std::ranges::find_if_not(statement, is_text)->kind == Kind::colon;
}

void StatementReader::skip_blanks(bool value_may_follow) {
  while (!rest_.empty()) {
    if (rest_.starts_with('#')) {
      // A value may start with the comment sign, as colours do.
      if (value_may_follow && rest_.size() > 1 && blank_at(rest_.substr(1)) == 0) return;
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      continue;
    }
    const std::size_t size = blank_at(rest_);
    if (size == 0) return;
    if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) {
      ++line_;
      value_may_follow = false;
    }
    rest_.remove_prefix(size);
  }
}

Token StatementReader::read_quoted(std::string_view opening, std::string_view closing) {
  std::size_t end = rest_.find(closing, opening.size());
  while (opening == "\"" && end != rest_.npos && rest_.substr(end).starts_with("\"\""))
    end = rest_.find(closing, end + 2);
  if (end == rest_.npos || rest_.substr(0, end).find_first_of("\r\n") != rest_.npos) {
    fail("{}: a quote is not closed", document_.place(line_));
  }
  const Token token{Kind::quoted, rest_.substr(opening.size(), end - opening.size()), line_,
                    rest_.substr(0, end + closing.size())};
  rest_.remove_prefix(token.written.size());
  return token;
}

Token StatementReader::read_token() {
  if (rest_.empty()) return {Kind::end, {}, line_};
  for (const auto& [opening, closing] : quotes) {
    if (rest_.starts_with(opening)) return read_quoted(opening, closing);
  }
  const Sign* sign = sign_at(rest_);
  std::size_t size = sign != nullptr ? sign->text.size() : 1;
  while (sign == nullptr && size < rest_.size() && blank_at(rest_.substr(size)) == 0 &&
         sign_at(rest_.substr(size)) == nullptr) {
    ++size;
  }
  const Token token{sign != nullptr ? sign->kind : Kind::word, rest_.substr(0, size), line_};
  rest_.remove_prefix(size);
  return token;
}

std::vector<Token> StatementReader::next() {
  std::vector<Token> tokens;
  int open_brackets = 0;
  while (true) {
    const bool is_waiting = !tokens.empty() && awaits_value(tokens.back());
    const bool is_in_word =
        !tokens.empty() && tokens.back().is_arithmetic() && rest_.starts_with('#');
    skip_blanks(is_waiting || is_in_word);
    const std::string_view before = rest_;
    Token token = read_token();
    if (!tokens.empty()) mark_joined(tokens.back(), token);
    if (token.kind == Kind::end) {
      if (!tokens.empty() || rest_.empty()) break;
      continue;
    }
    if (!tokens.empty() && token.line > tokens.back().line && open_brackets <= 0 && !is_waiting &&
        !joins(tokens.back()) && !joins(token) && token.kind != Kind::open_list) {
      rest_ = before;
      break;
    }
    if (token.kind == Kind::open_group || token.kind == Kind::open_list) ++open_brackets;
    if (token.kind == Kind::close_group || token.kind == Kind::close_list) --open_brackets;
    if (tokens.size() == most_tokens) {
      fail("{}: the statement has more than {} words and signs", document_.place(tokens[0].line),
           with_commas(most_tokens));
    }
    tokens.push_back(token);
  }
  if (!tokens.empty()) tokens.push_back({Kind::end, {}, tokens.back().line});
  return tokens;
}

}  // namespace conet
