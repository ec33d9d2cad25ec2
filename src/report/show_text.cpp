// A net's rules in words. docs/reports.md says how to read them.
#include <fmt/core.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "conet/any_net.hpp"
#include "net/co/conditions.hpp"
#include "net/co/rule_text.hpp"
#include "net/rankings/rule_counts.hpp"
#include "report/findings.hpp"
#include "report/tree_branches.hpp"
#include "report/wording.hpp"

namespace conet {
namespace report {
namespace {

// What a brief text lists before it sums up: about a third of a screen for each attribute, and a
// few screens for a tree.
constexpr std::size_t brief_rules = 8;
constexpr std::size_t brief_shares = 5;
constexpr std::size_t brief_parents = 6;
constexpr std::size_t brief_nodes = 60;
/// A hand-written list has no strongest rules, so any of them may be the one that matters.
constexpr std::size_t brief_rules_by_hand = 4 * brief_rules;

Length length_of(const ShowOptions& options) {
  return options.all || !options.only.empty() ? Length::full : Length::brief;
}

std::string heading(AttributeId attribute, const std::vector<AttributeId>& parents,
                    const Schema& schema, Length length) {
  const std::string name = printable(schema.name(attribute));
  if (schema.is_context(attribute)) return name + " (a context)\n";
  if (parents.empty()) return name + '\n';
  const bool is_cut = length == Length::brief && parents.size() > brief_parents + 1;
  std::vector<std::string> names;
  names.reserve(parents.size());
  for (const AttributeId parent : parents) names.push_back(printable(schema.name(parent)));
  return fmt::format("{} (depends on {})\n", name,
                     is_cut ? list_some(names, brief_parents) : join_words(names, "and"));
}

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += "  " + line + '\n';
  return text;
}

/// One attribute of a CO-net.
class TableText {
 public:
  TableText(const CoNet& net, AttributeId attribute, const Findings& found, Length length)
      : schema_(net.schema()),
        table_(net.table(attribute)),
        attribute_(attribute),
        found_(found),
        length_(length) {}

  std::string write() {
    text_ = heading(attribute_, table_.parents, schema_, length_);
    if (found_.orders > 0) add_shares();
    if (found_.orders > 0 && table_.rules.size() == 1 && is_commonest(table_.rules.front())) {
      return text_;
    }
    const std::size_t most = length_ == Length::full ? table_.rules.size()
                             : found_.orders > 0     ? brief_rules
                                                     : brief_rules_by_hand;
    const std::span<const Finding> in_turn = first_of(found_.in_turn, most);
    for (const Finding& finding : in_turn) add_in_turn(finding);
    add_summary(std::span(found_.in_turn).subspan(in_turn.size()), 1);
    if (found_.independent.empty()) return text_;

    const std::size_t depth = in_turn.empty() ? 1 : 2;
    if (!in_turn.empty()) add_line(1, "otherwise");
    const std::span<const Finding> strongest = first_of(found_.independent, most);
    add_tree({strongest.begin(), strongest.end()}, 0, depth);
    add_summary(std::span(found_.independent).subspan(strongest.size()), depth);
    return text_;
  }

 private:
  /// A line that sums up a single rule would save nothing.
  static std::span<const Finding> first_of(std::span<const Finding> all, std::size_t most) {
    return all.size() > most + 1 ? all.first(most) : all;
  }

  static bool is_commonest(const Rule& rule) {
    return support_of(rule).agreeing >= runner_up(rule).count;
  }

  void add_line(std::size_t depth, const std::string& line) {
    text_ += std::string(2 * depth, ' ') + line + '\n';
  }

  void add_shares() {
    std::vector<ValueId> sold = commonest_first(found_.shares);
    std::erase_if(sold, [&](ValueId value) { return found_.shares[value] == 0; });
    std::vector<std::string> shares;
    shares.reserve(sold.size());
    for (const ValueId value : sold) {
      const std::string& text = schema_.text(attribute_, value);
      const std::string share = percent(found_.shares[value]);
      // "28 7%" would read as one number.
      shares.push_back(printable(text) + (parse_number(text) ? " (" + share + ")" : " " + share));
    }
    add_line(
        1, "overall: " + list_some(shares, length_ == Length::full ? shares.size() : brief_shares));
  }

  /// "motor = hub, 62% of 812 orders (+30); then mid-drive, 38% (-4)"
  [[nodiscard]] std::string outcome(const Rule& rule) const {
    std::string text = describe_outcome(rule, attribute_, schema_);
    const auto [orders, agreeing] = support_of(rule);
    if (orders == 0 || rule.best == open_value) return text;
    const auto change = [&, all = static_cast<double>(orders)](ValueId value, double count) {
      return " (" + points(count / all - found_.shares[value]) + ")";
    };
    text += change(rule.best, agreeing);
    const auto [second, count] = runner_up(rule);
    if (second == open_value) return text;
    return fmt::format("{}; {} {}, {}{}", text, is_commonest(rule) ? "then" : "but more chose",
                       printable(schema_.text(attribute_, second)),
                       percent(static_cast<double>(count) / orders), change(second, count));
  }

  void add_in_turn(const Finding& finding) {
    const std::size_t position = finding.rule - table_.rules.data();
    std::string context = position == 0 ? "always" : "otherwise";
    if (!finding.when.empty()) {
      context = (finding.stands_alone ? "when " : "else when ") +
                describe(finding.when, schema_, length_);
    }
    add_line(1, context + ": " + outcome(*finding.rule));
  }

  /// `rules` agree on their first `known` conditions, which the lines above have said.
  void add_tree(std::vector<Finding> rules, std::size_t known, std::size_t depth) {
    for (auto group = rules.begin(); group != rules.end();) {
      const When first = group->when;
      const auto continues_as_first = [&](std::size_t place) {
        return [&first, place](const Finding& other) {
          return place < std::min(first.size(), other.when.size()) &&
                 other.when[place] == first[place];
        };
      };
      const auto end = std::stable_partition(group + 1, rules.end(), continues_as_first(known));
      std::size_t shared = known;
      while (std::all_of(group, end, continues_as_first(shared))) ++shared;
      std::string line = table_.rules.size() == 1 ? "always" : "otherwise";
      if (!first.empty()) {
        line = (known == 0 ? "when " : "and ") +
               describe(When(first.begin() + known, first.begin() + shared), schema_, length_);
      }
      add_line(depth, end == group + 1 ? line + ": " + outcome(*group->rule) : line);
      if (end != group + 1) add_tree({group, end}, shared, depth + 1);
      group = end;
    }
  }

  void add_summary(std::span<const Finding> rest, std::size_t depth) {
    if (rest.empty()) return;
    double orders = 0;
    for (const Finding& finding : rest) orders += support_of(*finding.rule).orders;
    std::string line = "… and " + count_of(rest.size(), "more rule");
    if (orders > 0) line += ", for " + percent(orders / found_.orders) + " of the orders";
    add_line(depth, line);
  }

  const Schema& schema_;
  const RuleTable& table_;
  AttributeId attribute_;
  const Findings& found_;
  Length length_;
  std::string text_;
};

std::vector<std::string> paragraphs(const CoNet& net, const ShowOptions& options) {
  const std::vector<Findings> findings = findings_of(net);
  std::vector<std::string> texts;
  for (const AttributeId attribute :
       options.only.empty() ? strongest_first(net, findings) : options.only) {
    texts.push_back(TableText(net, attribute, findings[attribute], length_of(options)).write());
  }
  return texts;
}

bool is_wanted(AttributeId attribute, const ShowOptions& options) {
  return options.only.empty() ||
         std::count(options.only.begin(), options.only.end(), attribute) > 0;
}

std::vector<std::string> paragraphs(const CpNet& net, const ShowOptions& options) {
  std::vector<std::string> texts;
  for (const AttributeId attribute : net.schema().ids()) {
    if (!is_wanted(attribute, options)) continue;
    const OrderTable& table = net.table(attribute);
    texts.push_back(heading(attribute, table.parents, net.schema(), length_of(options)) +
                    indented(describe(table.rules, attribute, net.schema(), length_of(options))));
  }
  return texts;
}

std::vector<std::string> paragraphs(const LpTree& tree, const ShowOptions& options) {
  const Schema& schema = tree.schema();
  const Length length = length_of(options);
  std::vector<std::string> texts;
  for (const LpNode& node : tree.nodes()) {
    if (length == Length::brief && texts.size() == brief_nodes) {
      texts.push_back("… and " + count_of(tree.nodes().size() - brief_nodes, "more node") + '\n');
      break;
    }
    if (!is_wanted(node.attribute, options)) continue;
    std::vector<std::string> lines = describe(node.rules, node.attribute, schema, length);
    for (const auto& [child, condition] : branches_of(node)) {
      lines.push_back(
          fmt::format("if {}, then node {}", describe({condition}, schema, length), child + 1));
    }
    if (node.children.size() == 1) {
      lines.push_back(fmt::format("then node {}", node.children.front() + 1));
    }
    texts.push_back(fmt::format("Node {}: {}\n{}", &node - tree.nodes().data() + 1,
                                printable(schema.name(node.attribute)), indented(lines)));
  }
  return texts;
}

}  // namespace
}  // namespace report

std::string show_text(const AnyNet& net, const ShowOptions& options) {
  for (const AttributeId attribute : options.only) {
    if (attribute >= schema_of(net)->size()) fail("only the net's own attributes have rules");
  }
  return join(std::visit([&](const auto& kind) { return report::paragraphs(kind, options); }, net),
              "\n");
}

}  // namespace conet
