// An independent judge of what an XCSP catalogue of supports allows: its own reading of the file,
// and a backtracking search with arc consistency. It shares no code with the library.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace conet::test {

struct XcspProblem {
  struct Table {
    std::vector<int> scope;
    /// Positions in the variables' domains.
    std::vector<std::vector<int>> tuples;
  };

  explicit XcspProblem(const std::string& path) {
    pugi::xml_document xml;
    if (!xml.load_file(path.c_str())) throw std::runtime_error("cannot read " + path);
    const pugi::xml_node instance = xml.child("instance");
    const auto named = [&](const char* section, pugi::xml_attribute name) {
      return instance.child(section).find_child_by_attribute("name", name.value());
    };
    for (const pugi::xml_node variable : instance.child("variables").children()) {
      variables.emplace(variable.attribute("name").value(), domains.size());
      auto& domain = domains.emplace_back();
      std::istringstream values(named("domains", variable.attribute("domain")).child_value());
      for (std::string value; values >> value;) domain.emplace(value, domain.size());
    }
    for (const pugi::xml_node constraint : instance.child("constraints").children()) {
      Table& table = tables.emplace_back();
      std::istringstream scope(constraint.attribute("scope").value());
      for (std::string name; scope >> name;) table.scope.push_back(variables.at(name));
      read_tuples(named("relations", constraint.attribute("reference")), table);
    }
  }

  std::map<std::string, int> variables;
  std::vector<std::map<std::string, int>> domains;
  std::vector<Table> tables;

 private:
  void read_tuples(pugi::xml_node relation, Table& table) const {
    if (relation.attribute("semantics").value() != std::string("supports")) {
      throw std::runtime_error("the oracle reads only supports");
    }
    std::string text = relation.child_value();
    std::replace(text.begin(), text.end(), '|', ' ');
    std::istringstream values(text);
    std::vector<int> tuple;
    for (std::string value; values >> value;) {
      tuple.push_back(domains[table.scope[tuple.size()]].at(value));
      if (tuple.size() == table.scope.size()) table.tuples.push_back(std::exchange(tuple, {}));
    }
  }
};

class XcspOracle {
 public:
  explicit XcspOracle(const std::string& path) : problem_(path), starts_{0} {
    std::ranges::sort(problem_.tables, {}, [](const Table& table) { return table.tuples.size(); });
    for (const auto& domain : problem_.domains) starts_.push_back(starts_.back() + domain.size());
    tables_on_.resize(problem_.domains.size());
    for (const Table& table : problem_.tables) {
      for (const int variable : table.scope) tables_on_[variable].push_back(tuples_with_.size());
      auto& tuples_with = tuples_with_.emplace_back(starts_.back() + 1);
      for (const auto& tuple : table.tuples) {
        tuples_with.back().push_back(&tuple);
        for (std::size_t column = 0; column < tuple.size(); ++column) {
          tuples_with[starts_[table.scope[column]] + tuple[column]].push_back(&tuple);
        }
      }
    }
  }

  /// Whether some solution has all these values. Names that the file lacks are free.
  [[nodiscard]] bool allows(const std::map<std::string, std::string>& choices) const {
    Flags possible(starts_.back(), 1);
    for (const auto& [name, text] : choices) {
      const auto variable = problem_.variables.find(name);
      if (variable == problem_.variables.end()) continue;
      const auto& domain = problem_.domains[variable->second];
      if (!domain.contains(text)) return false;
      assign(possible, variable->second, domain.at(text));
    }
    return search(possible, Flags(problem_.tables.size(), 1));
  }

 private:
  using Table = XcspProblem::Table;
  using Flags = std::vector<char>;
  using Tuples = std::vector<const std::vector<int>*>;

  void assign(Flags& possible, int variable, std::size_t value) const {
    for (std::size_t at = starts_[variable]; at < starts_[variable + 1]; ++at) {
      possible[at] = static_cast<char>(at == starts_[variable] + value);
    }
  }

  [[nodiscard]] const char* first_possible(const Flags& possible, std::size_t from,
                                           int variable) const {
    return static_cast<const char*>(
        std::memchr(possible.data() + from, 1, starts_[variable + 1] - from));
  }

  /// The position in `possible` of the variable's value, if it has just one.
  [[nodiscard]] std::optional<std::size_t> fixed(const Flags& possible, int variable) const {
    const std::size_t at = first_possible(possible, starts_[variable], variable) - possible.data();
    return first_possible(possible, at + 1, variable) == nullptr ? std::optional(at) : std::nullopt;
  }

  /// Few tuples, among which are all that are still possible.
  [[nodiscard]] const Tuples& candidates(std::size_t index, const Flags& possible) const {
    const Tuples* fewest = &tuples_with_[index].back();
    for (const int variable : problem_.tables[index].scope) {
      const auto at = fixed(possible, variable);
      if (at && tuples_with_[index][*at].size() < fewest->size())
        fewest = &tuples_with_[index][*at];
    }
    return *fewest;
  }

  /// Removes the values that no possible tuple of the table has. False if there is no such tuple.
  bool revise(std::size_t index, Flags& possible, Flags& is_due) const {
    const std::vector<int>& scope = problem_.tables[index].scope;
    Flags supported(possible.size());
    bool has_tuple = false;
    for (const std::vector<int>* tuple : candidates(index, possible)) {
      const auto at = [&](std::size_t column) { return starts_[scope[column]] + (*tuple)[column]; };
      std::size_t column = 0;
      while (column < scope.size() && possible[at(column)] != 0) ++column;
      if (column < scope.size()) continue;
      has_tuple = true;
      for (column = 0; column < scope.size(); ++column) supported[at(column)] = 1;
    }
    for (const int variable : scope) {
      const std::size_t start = starts_[variable];
      const std::size_t size = starts_[variable + 1] - start;
      if (std::memcmp(&possible[start], &supported[start], size) == 0) continue;
      std::memcpy(&possible[start], &supported[start], size);
      for (const std::size_t other : tables_on_[variable]) is_due[other] = 1;
    }
    is_due[index] = 0;
    return has_tuple;
  }

  [[nodiscard]] bool search(Flags possible, Flags is_due) const {
    while (std::ranges::find(is_due, 1) != is_due.end()) {
      for (std::size_t table = 0; table < is_due.size(); ++table) {
        if (is_due[table] != 0 && !revise(table, possible, is_due)) return false;
      }
    }
    for (int variable = 0; variable < std::ssize(tables_on_); ++variable) {
      if (fixed(possible, variable)) continue;
      for (const std::size_t table : tables_on_[variable]) is_due[table] = 1;
      for (std::size_t value = 0; value < problem_.domains[variable].size(); ++value) {
        if (possible[starts_[variable] + value] == 0) continue;
        Flags narrowed = possible;
        assign(narrowed, variable, value);
        if (search(std::move(narrowed), is_due)) return true;
      }
      return false;
    }
    return true;
  }

  XcspProblem problem_;
  /// Where each variable's values start in a Flags.
  std::vector<std::size_t> starts_;
  std::vector<std::vector<std::size_t>> tables_on_;
  /// By table and value; the last entry has all the table's tuples.
  std::vector<std::vector<Tuples>> tuples_with_;
};

}  // namespace conet::test
