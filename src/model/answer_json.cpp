#include "model/answer_json.hpp"

#include <array>
#include <charconv>

#include "base/json.hpp"

namespace conet {
namespace {

template <typename Items, typename Write>
void write_all(std::string_view brackets, const Items& items, std::string& out,
               const Write& write) {
  out += brackets.front();
  const std::size_t start = out.size();
  for (const auto& item : items) {
    write(item);
    if (out.size() > start && out.back() != ',') out += ',';
  }
  if (out.size() > start) out.pop_back();
  out += brackets.back();
}

void write_number(double number, std::string& out) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

std::string_view kind_name(Reason::Kind kind) {
  constexpr std::array<std::string_view, 6> names{"chosen",    "forced", "rule",
                                                  "buildable", "moved",  "usual"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace

AnswerWriter::AnswerWriter(SchemaPtr schema) : schema_(std::move(schema)) {
  for (const Attribute& attribute : schema_->attributes()) {
    names_.push_back(dump_json(attribute.name));
    values_.emplace_back();
    for (const std::string& value : attribute.values) values_.back().push_back(dump_json(value));
  }
}

void AnswerWriter::write(const Answer<Completion>& answer, std::string& out) const {
  std::visit([&](const auto& result) { write_object(result, out); }, answer);
}

void AnswerWriter::write(const Answer<Recommendations>& answer, std::string& out) const {
  std::visit([&](const auto& result) { write_object(result, out); }, answer);
}

void AnswerWriter::write_choices(const std::vector<Choice>& choices, std::string& out) const {
  write_all("{}", choices, out, [&](Choice choice) {
    out.append(names_[choice.attribute])
        .append(":")
        .append(values_[choice.attribute][choice.value]);
  });
}

void AnswerWriter::write_names(const std::vector<AttributeId>& attributes, std::string& out) const {
  write_all("[]", attributes, out, [&](AttributeId attribute) { out += names_[attribute]; });
}

void AnswerWriter::write_product(const Product& product, std::string& out) const {
  out += R"("completion":)";
  write_all("{}", schema_->ids(), out, [&](AttributeId attribute) {
    if (product.row[attribute] == open_value) return;
    out += names_[attribute];
    out += ':';
    out += values_[attribute][product.row[attribute]];
  });
  if (product.probability) write_number(*product.probability, out += R"(,"probability":)");
}

void AnswerWriter::write_reason(const Reason& reason, std::string& out) const {
  out.append(names_[reason.attribute]).append(R"(:{"reason":")").append(kind_name(reason.kind));
  out.append(R"(","text":)").append(dump_json(reason.text));
  if (reason.rule) out.append(R"(,"rule":)").append(std::to_string(*reason.rule + 1));
  if (!reason.choices.empty()) write_choices(reason.choices, out += R"(,"choices":)");
  out += '}';
}

void AnswerWriter::write_object(const Completion& completion, std::string& out) const {
  write_product(completion.products.front(), out += '{');
  out.append(R"(,"method":")").append(method_name(completion.method)).append("\"");
  if (completion.products.size() > 1 || completion.products.front().probability) {
    write_all("[]", std::span(completion.products).subspan(1), out += R"(,"runners_up":)",
              [&](const Product& product) {
                write_product(product, out += '{');
                out += '}';
              });
  }
  if (!completion.reasons.empty()) {
    write_all("{}", completion.reasons, out += R"(,"why":)",
              [&](const Reason& reason) { write_reason(reason, out); });
  }
  out += '}';
}

void AnswerWriter::write_object(const Recommendations& recommendations, std::string& out) const {
  std::vector<Choice> forced;
  out += R"({"recommendations":)";
  write_all("{}", recommendations.attributes, out, [&](const Recommendation& entry) {
    if (entry.forced) forced.push_back({entry.attribute, entry.values.front().value});
    out.append(names_[entry.attribute]).append(":");
    write_all("[]", entry.values, out, [&](const RankedValue& ranked) {
      out.append(R"({"value":)").append(values_[entry.attribute][ranked.value]);
      write_number(ranked.probability, out += R"(,"probability":)");
      out += ranked.allowed ? R"(,"allowed":true)" : R"(,"allowed":false)";
      if (ranked.ruled_out_by) write_choices(*ranked.ruled_out_by, out += R"(,"ruled_out_by":)");
      out += '}';
    });
  });
  write_choices(forced, out += R"(,"forced":)");
  out.append(R"(,"method":")").append(method_name(recommendations.method)).append("\"}");
}

void AnswerWriter::write_object(const Conflict& conflict, std::string& out) const {
  out.append(R"({"error":)").append(dump_json(describe(conflict, *schema_)));
  write_choices(conflict.choices, out += R"(,"conflict":)");
  write_all("[]", conflict.repairs, out += R"(,"repairs":)", [&](const Repair& repair) {
    write_choices(repair.dropped, out += R"({"drop":)");
    write_choices(repair.replacements, out += R"(,"instead":)");
    out += '}';
  });
  out += '}';
}

void AnswerWriter::write_object(const Stuck& stuck, std::string& out) const {
  out.append(R"({"error":)").append(dump_json(describe(stuck, *schema_)));
  write_all("{}", stuck.waiting, out += R"(,"stuck":{"waiting":)", [&](const Stuck::Wait& wait) {
    write_names(wait.on, out.append(names_[wait.attribute]).append(":"));
  });
  write_names(stuck.without_best, out += R"(,"without_best":)");
  out += "}}";
}

}  // namespace conet
