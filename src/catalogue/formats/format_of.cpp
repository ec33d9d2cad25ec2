// Tells the formats apart by their content.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/formats/readers.hpp"
#include "catalogue/rules/statements.hpp"

namespace conet {
namespace {

constexpr std::string_view supported =
    "a catalogue is a text of rules, a CSV table, UVL, DIMACS, FeatureIDE XML or XCSP 2.1";

/// Whether it starts with a name and a colon, or has a test.
bool looks_like_statement(const std::vector<Token>& tokens) {
  using Kind = Token::Kind;
  const auto is_empty_cell = [](const Token& left, const Token& right) {
    return left.kind == Kind::comma && right.kind == Kind::comma;
  };
  if (std::ranges::adjacent_find(tokens, is_empty_cell) != tokens.end()) return false;
  for (std::size_t index = 1; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    const bool opens = token.kind == Kind::open_list || token.kind == Kind::open_group ||
                       token.text.find("..") != token.text.npos;
    const bool starts_cell = tokens[index - 1].kind == Kind::comma;
    if ((token.is_relation() && !starts_cell) || token.kind == Kind::implies ||
        (opens && tokens[index - 1].is("in"))) {
      return true;
    }
  }
  const auto is_comma = [](const Token& token) { return token.kind == Kind::comma; };
  return is_declaration(tokens) ||
         (tokens[0].is("price") && is_price_rule(tokens) && std::ranges::none_of(tokens, is_comma));
}

/// Rules with a mistake and tables with a title both look a little like the other. The file's name
/// decides if the first statement agrees with it, and otherwise the first statements vote.
Format table_or_rules(const Document& document) {
  // Some hundreds of lines settle the vote, and a large table need not be read as rules.
  constexpr std::size_t sample_bytes = 1 << 14;
  const std::string_view text = document.text;
  if (text.starts_with("sep=") || text.starts_with("\"sep=")) return Format::table;
  const Document sample{{}, std::string(text.substr(0, sample_bytes))};
  StatementReader reader(sample);
  // How many more statements look like rules than do not.
  int lead = 0;
  std::optional<bool> starts_as_rules;
  try {
    for (std::vector<Token> tokens; !(tokens = reader.next()).empty();) {
      const bool is_statement = looks_like_statement(tokens);
      lead += is_statement ? 1 : -1;
      starts_as_rules = starts_as_rules.value_or(is_statement);
    }
  } catch (const Error&) {
    // An unclosed quote is a mistake in a rule, or a cell of several lines.
    if (!starts_as_rules) lead = sample.text.find('=') == text.npos ? -1 : 1;
  }
  const std::string name = spelling_key(document.name);
  const bool is_named_table = name.ends_with(".csv") || name.ends_with(".tsv");
  const bool is_named_rules = name.ends_with(".txt") || name.ends_with(".rules");
  if (is_named_table && starts_as_rules == false) return Format::table;
  if (is_named_rules && starts_as_rules == true && lead >= -1) return Format::rules;
  return lead > 0 || (lead == 0 && starts_as_rules.value_or(true)) ? Format::rules : Format::table;
}

/// UVL has the line "features", and DIMACS a header, before which it has only comments.
std::optional<Format> feature_format(const Document& document) {
  std::optional<Format> format;
  bool has_only_comments = true;
  bool is_after_features = false;
  for_each_line(document.text, [&](std::string_view line, std::size_t /*number*/) {
    if (format) return;
    std::vector<std::string_view> words;
    for_each_word(line.substr(0, std::min(line.find("//"), line.find("/*"))),
                  [&](std::string_view word) {
                    if (words.size() < 3) words.push_back(word);
                  });
    if (words.empty()) return;
    if (has_only_comments && words[0] == "p" && words.size() == 3 && parse_integer(words[2])) {
      format = Format::dimacs;
    }
    if (is_after_features && words[0].data() != line.data()) format = Format::uvl;
    has_only_comments = has_only_comments && words[0].starts_with('c');
    is_after_features = words.size() == 1 && words[0] == "features";
  });
  return format;
}

}  // namespace

Format format_of(const Document& document) {
  const std::string_view text = document.text;
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == text.npos) fail("{} is empty", printable(document.name));
  if (text[start] == '<') return Format::xml;
  if (text[start] == '{' || text[start] == '[') {
    fail("{} looks like JSON; {}", printable(document.name), supported);
  }
  if (const auto format = feature_format(document)) return *format;
  const std::string name = spelling_key(document.name);
  if (name.ends_with(".uvl")) return Format::uvl;
  if (name.ends_with(".dimacs") || name.ends_with(".cnf")) {
    fail("{} does not start with the DIMACS header 'p cnf VARIABLES CLAUSES'",
         printable(document.name));
  }
  for (const std::string_view ending :
       {".afm", ".cfr", ".tvl", ".velvet", ".smt2", ".opb", ".mzn", ".nnf"}) {
    if (name.ends_with(ending)) {
      fail("{}: the format {} is not supported; {}", printable(document.name), ending, supported);
    }
  }
  return table_or_rules(document);
}

}  // namespace conet
