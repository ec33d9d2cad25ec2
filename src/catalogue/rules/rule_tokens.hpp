// Splits a file of rules into words and signs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace conet {

/// A file as UTF-8, or the text of a question's wishes.
struct Document {
  /// "FILE, line 3", for messages.
  [[nodiscard]] std::string place(std::size_t line) const;

  std::string name;
  std::string text;
};

struct Token {
  enum class Kind {
    word,
    quoted,
    equals,
    differs,
    less,
    at_most,
    at_least,
    greater,
    // These four may also be parts of a name or a value, as in "7-speed".
    plus,
    minus,
    times,
    divided,
    implies,
    equivalent,
    open_group,
    close_group,
    open_list,
    close_list,
    comma,
    colon,
    /// A sign from another language, such as &&.
    unsupported,
    end
  };

  /// Whether this is the keyword, in any letter case.
  [[nodiscard]] bool is(std::string_view keyword) const;
  /// `text`, in which "" between double quotes stands for one.
  [[nodiscard]] std::string unquoted() const;
  [[nodiscard]] bool is_relation() const { return kind >= Kind::equals && kind <= Kind::greater; }
  [[nodiscard]] bool is_arithmetic() const { return kind >= Kind::plus && kind <= Kind::divided; }
  /// Whether it may be a part of a name without quotes.
  [[nodiscard]] bool is_wordlike() const { return kind == Kind::word || is_arithmetic(); }

  Kind kind;
  /// A part of the document.
  std::string_view text;
  std::size_t line;
  /// The same with its quotes.
  std::string_view written = text;
  /// No blank parts it from a word or an arithmetic sign beside it: "black-and-white" has no "and".
  bool is_joined = false;
};

/// Whether a statement starts with a name and a colon.
bool is_declaration(const std::vector<Token>& statement);

/// The tokens as they were written, on one line and without comments.
std::string text_of(std::span<const Token> tokens);

class StatementReader {
 public:
  explicit StatementReader(const Document& document) : document_(document), rest_(document.text) {}

  /// The next statement and an end token, or nothing at the end of the file. A statement ends at a
  /// semicolon, or with its line unless it plainly goes on.
  std::vector<Token> next();

 private:
  void skip_blanks(bool value_may_follow);
  Token read_token();
  Token read_quoted(std::string_view opening, std::string_view closing);

  const Document& document_;
  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace conet
