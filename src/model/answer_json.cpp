// Answers as JSON; docs/commands.md has the shapes. They are written straight to text, because
// building a tree of values takes longer than finding the answer, and would round money to doubles.
#include <algorithm>
#include <array>
#include <charconv>

#include "base/json.hpp"
#include "conet/configuration.hpp"

namespace conet {
namespace {

std::string_view kind_name(Reason::Kind kind) {
  constexpr std::array<std::string_view, 7> names{"chosen", "forced", "rule",     "buildable",
                                                  "moved",  "usual",  "preferred"};
  return names[static_cast<std::size_t>(kind)];
}

/// Every value ends with a comma, which the bracket after the last one replaces.
class Writer {
 public:
  Writer(const Schema& schema, std::string& out) : schema_(schema), out_(out) {}

  template <typename Result>
  void answer(const Answer<Result>& answer, std::span<const std::string> of_choices) {
    std::vector<std::string> notes(of_choices.begin(), of_choices.end());
    object([&] {
      std::visit([&](const auto& result) { members(result); }, answer);
      if (const Result* result = std::get_if<Result>(&answer)) {
        notes.insert(notes.end(), result->notes.begin(), result->notes.end());
      }
      texts("notes", notes);
    });
    out_.pop_back();
  }

  void quote(std::span<const QuoteLine> quoted) {
    lines(quoted);
    out_.pop_back();
  }

 private:
  void raw(std::string_view json) { out_.append(json).push_back(','); }

  void text(std::string_view text) {
    const auto is_plain = [](char byte) {
      return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    };
    if (!std::ranges::all_of(text, is_plain)) return raw(dump_json(text));
    out_ += '"';
    out_.append(text).append("\",");
  }

  void number(double number) {
    std::array<char, 32> digits{};
    raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }

  Writer& key(std::string_view name) {
    text(name);
    out_.back() = ':';
    return *this;
  }

  template <typename Body>
  void enclose(char open, char close, const Body& body) {
    out_ += open;
    body();
    if (out_.back() == ',') out_.pop_back();
    out_ += close;
    out_ += ',';
  }

  template <typename Body>
  void object(const Body& body) {
    enclose('{', '}', body);
  }

  /// An object for which `write` gives each item's member.
  template <typename Items, typename Write>
  void map(const Items& items, const Write& write) {
    object([&] {
      for (const auto& item : items) write(item);
    });
  }

  template <typename Items, typename Write>
  void list(const Items& items, const Write& write) {
    enclose('[', ']', [&] {
      for (const auto& item : items) write(item);
    });
  }

  /// Left out if there are none.
  void texts(std::string_view name, std::span<const std::string> items) {
    if (!items.empty()) key(name).list(items, [&](const std::string& item) { text(item); });
  }

  void choices(std::span<const Choice> choices) {
    map(choices, [&](Choice choice) {
      key(schema_.name(choice.attribute)).text(schema_.text(choice.attribute, choice.value));
    });
  }

  void names(std::span<const AttributeId> attributes) {
    list(attributes, [&](AttributeId attribute) { text(schema_.name(attribute)); });
  }

  /// Left out if there are none.
  void rules(std::span<const Citation> citations) {
    if (citations.empty()) return;
    key("rules").list(citations, [&](const Citation& citation) {
      object([&] {
        key("file").text(citation.file);
        key("line").raw(std::to_string(citation.line));
        key("text").text(citation.text);
      });
    });
  }

  void lists(RowView row) {
    map(schema_.lists(), [&](const std::string& name) {
      const auto is_open = [&](AttributeId item) { return row[item] == open_value; };
      if (std::ranges::all_of(schema_.items_of(name), is_open)) return;
      key(name).list(schema_.items_of(name), [&](AttributeId item) {
        if (row[item] == schema_.find(item, "yes")) text(schema_.item_name(item));
      });
    });
  }

  void lines(std::span<const QuoteLine> quoted) {
    list(quoted, [&](const QuoteLine& line) {
      object([&] {
        if (line.option) {
          key("attribute").text(schema_.name(line.option->attribute));
          key("value").text(schema_.text(line.option->attribute, line.option->value));
        } else {
          key("rule").text(line.rule.empty() ? "base price" : line.rule);
          if (line.rule.empty()) key("base").raw("true");
        }
        key("amount").raw(line.amount.text());
      });
    });
  }

  void members(const Product& product) {
    key("completion").choices(choices_of(product.row));
    if (!schema_.lists().empty()) key("lists").lists(product.row);
    if (product.probability) key("probability").number(*product.probability);
    if (!product.needs.empty()) key("needs").names(product.needs);
    if (product.totals.empty()) return;
    for (const Total& total : product.totals) {
      if (total.name != "price") continue;
      key("price").raw(total.amount.text());
      key("currency");
      product.currency.empty() ? raw("null") : text(product.currency);
      key("lines").lines(product.lines);
    }
    key("totals").map(product.totals,
                      [&](const Total& total) { key(total.name).raw(total.amount.text()); });
  }

  void members(const Reason& reason) {
    key("reason").text(kind_name(reason.kind));
    key("text").text(reason.text);
    if (reason.rule) key("rule").raw(std::to_string(*reason.rule + 1));
    if (!reason.choices.empty()) key("choices").choices(reason.choices);
    rules(reason.rules);
  }

  void members(const Exactness& exactness) {
    key("exact").raw(exactness.is_exact ? "true" : "false");
    if (exactness.margin) key("margin").number(*exactness.margin);
  }

  void members(const Completion& completion) {
    members(completion.products.front());
    if (completion.exactness) members(*completion.exactness);
    key("method").text(method_name(completion.method));
    if (completion.products.size() > 1 || completion.products.front().probability) {
      key("runners_up")
          .list(std::span(completion.products).subspan(1),
                [&](const Product& product) { object([&] { members(product); }); });
    }
    if (completion.reasons.empty()) return;
    key("why").map(completion.reasons, [&](const Reason& reason) {
      key(schema_.name(reason.attribute)).object([&] { members(reason); });
    });
  }

  void members(AttributeId attribute, const RankedValue& ranked) {
    key("value").text(schema_.text(attribute, ranked.value));
    key("probability").number(ranked.probability);
    key("allowed").raw(ranked.allowed ? "true" : "false");
    if (ranked.ruled_out_by) key("ruled_out_by").choices(*ranked.ruled_out_by);
    texts("wishes", ranked.wishes);
    rules(ranked.rules);
    if (ranked.is_preferred) key("preferred").raw("true");
    if (ranked.is_off_sale) key("off_sale").raw("true");
    if (!ranked.forces.empty()) key("forces").choices(ranked.forces);
    if (ranked.price) key("price").raw(ranked.price->text());
    if (ranked.lowest_price) key("lowest_price").raw(ranked.lowest_price->text());
    if (ranked.base) key("base").number(*ranked.base);
  }

  void members(const Recommendations& recommendations) {
    std::vector<Choice> forced;
    key("recommendations").map(recommendations.attributes, [&](const Recommendation& entry) {
      if (entry.forced) forced.push_back({entry.attribute, entry.values.front().value});
      key(schema_.name(entry.attribute)).list(entry.values, [&](const RankedValue& ranked) {
        object([&] { members(entry.attribute, ranked); });
      });
    });
    key("forced").choices(forced);
    if (recommendations.next) key("next").text(schema_.name(*recommendations.next));
    if (!recommendations.currency.empty()) key("currency").text(recommendations.currency);
    if (!recommendations.needs.empty()) key("needs").names(recommendations.needs);
    key("method").text(method_name(recommendations.method));
    members(recommendations.exactness);
  }

  void members(const Repair& repair) {
    key("drop").choices(repair.dropped);
    key("instead").choices(repair.replacements);
    texts("drop_wishes", repair.dropped_wishes);
  }

  void members(const Conflict& conflict) {
    key("error").text(describe(conflict, schema_));
    key("conflict").choices(conflict.choices);
    texts("wishes", conflict.wishes);
    if (conflict.lowest_price) key("lowest_price").raw(conflict.lowest_price->text());
    rules(conflict.rules);
    key("repairs").list(conflict.repairs,
                        [&](const Repair& repair) { object([&] { members(repair); }); });
  }

  void members(const Stuck& stuck) {
    key("error").text(describe(stuck, schema_));
    key("stuck").object([&] {
      key("waiting").map(stuck.waiting, [&](const Stuck::Wait& wait) {
        key(schema_.name(wait.attribute)).names(wait.on);
      });
      key("without_best").names(stuck.without_best);
      key("settled").choices(stuck.settled);
    });
  }

  const Schema& schema_;
  std::string& out_;
};

}  // namespace

std::string to_json(std::span<const QuoteLine> lines, const Schema& schema) {
  std::string json;
  Writer(schema, json).quote(lines);
  return json;
}

std::string Configuration::to_json(const Answer<Completion>& answer) const {
  std::string json;
  Writer(schema(), json).answer(answer, notes());
  return json;
}

std::string Configuration::to_json(const Answer<Recommendations>& answer) const {
  std::string json;
  Writer(schema(), json).answer(answer, notes());
  return json;
}

}  // namespace conet
