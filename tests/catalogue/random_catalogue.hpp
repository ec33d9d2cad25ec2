// Small random catalogues in all three formats, with their products found by brute force.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "conet/schema.hpp"

namespace conet::test {

/// Attribute a is called x<a>, and value v is called v<v>, as in numbered_schema(). The base lacks
/// the last attributes and some last values; the declarations lack some of the base's values.
class RandomCatalogue {
 public:
  RandomCatalogue(Random& random, std::vector<std::size_t> base_sizes, std::size_t hidden)
      : sizes(std::move(base_sizes)), random_(random) {
    const std::size_t visible = sizes.size();
    sizes.resize(visible + hidden, 0);
    std::string text;
    for (std::size_t attribute = 0; attribute < sizes.size(); ++attribute) {
      if (attribute >= visible || random.chance(0.3)) text += declaration(attribute);
    }
    for (std::size_t rules = 1 + random.below(3); rules > 0; --rules) {
      const Formula rule = join(formula(1), formula(2), 2);
      text += rule.text + "\n";
      checks_.push_back(rule.holds);
    }
    files.push_back(text + "x0 = v0 or x0 != v0\n");
    if (random.chance(0.5)) files.push_back(csv_table());
    if (random.chance(0.5)) files.push_back(xcsp_table());
    Row row(sizes.size());
    enumerate(row, 0);
  }

  std::vector<std::size_t> sizes;
  std::vector<std::string> files;
  std::vector<Row> products;

 private:
  using Check = std::function<bool(const Row&)>;
  struct Formula {
    std::string text;
    Check holds;
  };

  static std::string name(std::size_t attribute) { return "x" + std::to_string(attribute); }
  static std::string listed(const std::vector<int>& values, const std::string& separator) {
    std::string text;
    for (const int value : values)
      text += (text.empty() ? "" : separator) + "v" + std::to_string(value);
    return text;
  }
  static Check has_one_of(std::size_t attribute, const std::vector<int>& values) {
    return [=](const Row& row) { return std::ranges::count(values, row[attribute]) > 0; };
  }
  static std::vector<int> values_between(std::size_t first, std::size_t end) {
    std::vector<int> values;
    for (; first < end; ++first) values.push_back(static_cast<int>(first));
    return values;
  }

  std::string declaration(std::size_t attribute) {
    const std::size_t first = sizes[attribute] > 1 ? random_.below(2) : 0;
    sizes[attribute] += sizes[attribute] == 0 ? 2 : random_.below(2);
    const auto values = values_between(first, sizes[attribute]);
    checks_.push_back(has_one_of(attribute, values));
    return name(attribute) + ": " + listed(values, ", ") + "\n";
  }

  std::vector<int> some_values(std::size_t attribute) {
    auto values = values_between(0, sizes[attribute]);
    random_.shuffle(values);
    values.resize(1 + random_.below((values.size() + 1) / 2));
    return values;
  }

  static Formula join(const Formula& left, const Formula& right, std::size_t kind) {
    const std::vector<std::string> words{" and ", " or ", " -> ", " <-> "};
    return {"(" + left.text + words[kind] + right.text + ")", [=](const Row& row) {
              const bool a = left.holds(row);
              const bool b = right.holds(row);
              return kind == 0 ? a && b : kind == 1 ? a || b : kind == 2 ? !a || b : a == b;
            }};
  }

  Formula formula(int depth) {
    if (random_.chance(0.2)) {
      const Formula inner = formula(depth);
      return {"not " + inner.text, [holds = inner.holds](const Row& row) { return !holds(row); }};
    }
    if (depth > 0 && random_.chance(0.5)) {
      const Formula left = formula(depth - 1);
      const Formula right = formula(depth - 1);
      return join(left, right, random_.below(4));
    }
    const std::size_t attribute = random_.below(sizes.size());
    const auto values = some_values(attribute);
    return {name(attribute) + " in {" + listed(values, ", ") + "}", has_one_of(attribute, values)};
  }

  std::vector<int> some_attributes(std::size_t count) {
    auto attributes = values_between(0, sizes.size());
    random_.shuffle(attributes);
    attributes.resize(count);
    return attributes;
  }

  std::string csv_table() {
    const auto scope = some_attributes(3);
    std::string text = name(scope[0]) + "," + name(scope[1]) + "," + name(scope[2]) + "\n";
    std::vector<std::vector<Check>> rows(3 + random_.below(8));
    for (auto& cells : rows) {
      for (const int attribute : scope) {
        const auto values = some_values(attribute);
        const bool is_any = random_.chance(0.25);
        if (!is_any) cells.push_back(has_one_of(attribute, values));
        text += (is_any ? "*" : listed(values, "|")) + (attribute == scope.back() ? "\n" : ",");
      }
    }
    checks_.emplace_back([=](const Row& row) {
      return std::ranges::any_of(rows, [&](const auto& cells) {
        return std::ranges::all_of(cells, [&](const Check& cell) { return cell(row); });
      });
    });
    return text;
  }

  std::string xcsp_table() {
    const auto scope = some_attributes(2);
    const bool supports = random_.chance(0.5);
    std::string domains;
    std::string variables;
    for (const int attribute : scope) {
      domains += "<domain name='" + name(attribute) + "'>" +
                 listed(values_between(0, sizes[attribute]), " ") + "</domain>";
      variables += "<variable name='" + name(attribute) + "' domain='" + name(attribute) + "'/>";
    }
    std::vector<std::vector<int>> pairs;
    std::string tuples;
    for (const int first : values_between(0, sizes[scope[0]])) {
      for (const int second : values_between(0, sizes[scope[1]])) {
        if (!random_.chance(supports ? 0.7 : 0.3)) continue;
        pairs.push_back({first, second});
        tuples += listed(pairs.back(), " ") + "|";
      }
    }
    checks_.emplace_back([=](const Row& row) {
      const std::vector<int> pair{row[scope[0]], row[scope[1]]};
      return (std::ranges::find(pairs, pair) != pairs.end()) == supports;
    });
    return "<instance><domains>" + domains + "</domains><variables>" + variables +
           "</variables><relations><relation name='r' arity='2' semantics='" +
           (supports ? "supports'>" : "conflicts'>") + tuples +
           "</relation></relations><constraints><constraint reference='r' scope='" +
           name(scope[0]) + " " + name(scope[1]) + "'/></constraints></instance>";
  }

  void enumerate(Row& row, std::size_t attribute) {
    if (attribute == row.size()) {
      if (std::ranges::all_of(checks_, [&](const Check& check) { return check(row); }))
        products.push_back(row);
      return;
    }
    for (const ValueId value : IdRange<ValueId>(sizes[attribute])) {
      row[attribute] = value;
      enumerate(row, attribute + 1);
    }
  }

  Random& random_;
  std::vector<Check> checks_;
};

}  // namespace conet::test
