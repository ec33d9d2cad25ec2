// Splits UVL into lines of words and signs, and reads a constraint from them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalogue/formats/feature_model.hpp"

namespace conet::uvl {

struct Word {
  enum class Kind { name, quoted_name, number, text, sign, end };

  [[nodiscard]] bool is(std::string_view keyword_or_sign) const {
    return written == keyword_or_sign;
  }
  [[nodiscard]] bool is_name() const { return kind == Kind::name || kind == Kind::quoted_name; }

  Kind kind;
  /// With its quotes.
  std::string_view written;
  std::size_t line;
};

/// It goes on while a bracket is open.
struct Line {
  std::size_t indent = 0;
  std::vector<Word> words;
};

/// Without comments and empty lines.
std::vector<Line> split_lines(const Document& document);
std::string without_comments(const Document& document);

class Cursor {
 public:
  explicit Cursor(std::span<const Word> words) : rest_(words) {}

  [[nodiscard]] const Word& peek(std::size_t ahead = 0) const;
  [[nodiscard]] std::span<const Word> rest() const { return rest_; }
  const Word& take();
  bool accept(std::string_view keyword_or_sign);
  void expect(std::string_view sign);
  void expect_end() const;
  [[noreturn]] void refuse(std::string_view expected) const;
  /// Names with dots between them, without their quotes.
  std::string reference();

 private:
  std::span<const Word> rest_;
};

/// The features must be declared.
GateId parse_constraint(std::span<const Word> words, const FeatureModel& model,
                        FormulaBuilder& gates);

}  // namespace conet::uvl
