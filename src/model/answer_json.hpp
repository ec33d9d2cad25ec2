// Answers as the JSON that the program, the service and Python all give. docs/commands.md has the
// shapes. It is written straight to text, since a tree of values would cost more than the answer.
#pragma once

#include <string>
#include <vector>

#include "conet/answers.hpp"

namespace conet {

/// Immutable: it holds the schema's names already escaped.
class AnswerWriter {
 public:
  explicit AnswerWriter(SchemaPtr schema);

  /// Appends one object, in ASCII.
  void write(const Answer<Completion>& answer, std::string& out) const;
  void write(const Answer<Recommendations>& answer, std::string& out) const;

 private:
  void write_object(const Completion& completion, std::string& out) const;
  void write_object(const Recommendations& recommendations, std::string& out) const;
  void write_object(const Conflict& conflict, std::string& out) const;
  void write_object(const Stuck& stuck, std::string& out) const;
  void write_product(const Product& product, std::string& out) const;
  void write_reason(const Reason& reason, std::string& out) const;
  void write_choices(const std::vector<Choice>& choices, std::string& out) const;
  void write_names(const std::vector<AttributeId>& attributes, std::string& out) const;

  SchemaPtr schema_;
  /// Each attribute's name in quotes.
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> values_;
};

}  // namespace conet
