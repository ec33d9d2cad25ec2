// Each independent part is compiled by itself, bottom-up (with the operations of Bryant, 1986): a
// diagram for each constraint, then the conjunction of neighbours in rounds. Three orders of its
// attributes are tried with a small budget. If none finishes, the one that got furthest has the
// rest of the budget; this portfolio is our own. The parts' diagrams are then chained, each one's
// terminal being the next one's root, so the size of the whole is the sum of theirs.
//
// Invariant: each part has a block of levels to itself, and the chain is filled from the bottom.
#include "catalogue/compile/compile_diagrams.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <limits>
#include <memory>
#include <unordered_map>
#include <utility>

#include "catalogue/compile/diagram_manager.hpp"
#include "catalogue/compile/parts.hpp"

namespace conet {
namespace {

using GateKind = Formula::Kind;
using Function = DiagramManager::Function;
using Operation = DiagramManager::Operation;

// Past this, a diagram would make the model file too large to read.
constexpr std::size_t most_listed_values = 8'000'000;
// Each order is tried with the budget divided by the first of these, and then by the second. Easy
// parts finish at once, and failed trials cost about a tenth of the budget: 3/256 + 3/32.
constexpr std::array<std::uint64_t, 2> trial_divisors{256, 32};

/// The manager numbers levels, and at each level only the values of the attribute's domain.
struct Levels {
  Levels(std::vector<AttributeId> attributes, const ValueSet& domains)
      : order(std::move(attributes)) {
    for (const AttributeId attribute : order) {
      level_of[attribute] = static_cast<std::uint16_t>(values.size());
      values.emplace_back();
      domains.for_each(attribute, [&](ValueId value) { values.back().push_back(value); });
    }
  }
  std::vector<AttributeId> order;
  std::unordered_map<AttributeId, std::uint16_t> level_of;
  std::vector<std::vector<std::uint32_t>> values;
};

/// How far an attempt got: the diagrams left to join, and then their nodes. Less is further.
using WorkLeft = std::pair<std::size_t, std::size_t>;

class PartCompiler {
 public:
  /// `functions` is working memory, by gate.
  PartCompiler(const Formula& formula, const Levels& levels, DiagramManager& manager,
               std::vector<Function>& functions)
      : formula_(formula), levels_(levels), manager_(manager), functions_(functions) {}

  Function compile(const Part& part, WorkLeft& left, const Monitor& monitor) {
    std::vector<Function> conjuncts;
    for (const GateId root : roots_by_deepest_level(part)) {
      for (const GateId id : formula_.cone(root)) functions_[id] = function_of(formula_.gates[id]);
      conjuncts.push_back(functions_[root]);
      manager_.collect_garbage(conjuncts);
    }
    while (conjuncts.size() > 1) {
      left = {conjuncts.size(), manager_.size()};
      monitor.report("combining the constraints",
                     1 - std::log(conjuncts.size()) / std::log(part.roots.size()));
      join_neighbours(conjuncts, Operation::conjunction);
      manager_.collect_garbage(conjuncts);
    }
    return conjuncts[0];
  }

 private:
  /// In this order, neighbours tend to be about the same attributes.
  [[nodiscard]] std::vector<GateId> roots_by_deepest_level(const Part& part) const {
    std::unordered_map<GateId, std::uint16_t> deepest;
    for (std::size_t index = 0; index < part.roots.size(); ++index) {
      std::uint16_t& level = deepest[part.roots[index]];
      for (const AttributeId attribute : part.scopes[index])
        level = std::max(level, levels_.level_of.at(attribute));
    }
    std::vector<GateId> roots = part.roots;
    std::ranges::stable_sort(roots, {}, [&](GateId root) { return deepest[root]; });
    return roots;
  }

  /// Halves the list. Joined in such rounds, large operands meet seldom.
  void join_neighbours(std::vector<Function>& parts, Operation operation) {
    for (std::size_t index = 0; index < parts.size(); index += 2) {
      const bool has_neighbour = index + 1 < parts.size();
      parts[index / 2] = has_neighbour ? manager_.combine(operation, parts[index], parts[index + 1])
                                       : parts[index];
    }
    parts.resize((parts.size() + 1) / 2);
  }

  Function test(AttributeId attribute, std::span<const std::uint32_t> passing) {
    const std::uint16_t level = levels_.level_of.at(attribute);
    const std::vector<std::uint32_t>& values = levels_.values[level];
    std::vector<DiagramManager::Run> runs;
    const auto extend_to = [&](std::size_t end, Function child) {
      if (end > (runs.empty() ? 0 : runs.back().end))
        runs.push_back({static_cast<std::uint32_t>(end), child});
    };
    for (const std::uint32_t value : passing) {
      const auto found = std::ranges::equal_range(values, value);
      extend_to(found.begin() - values.begin(), DiagramManager::never);
      extend_to(found.end() - values.begin(), DiagramManager::always);
    }
    extend_to(values.size(), DiagramManager::never);
    return manager_.make(level, runs);
  }

  Function function_of(const Formula::Gate& gate) {
    const auto operands = formula_.operands_of(gate);
    if (gate.kind == GateKind::test) return test(gate.attribute, operands);
    if (gate.kind == GateKind::negation)
      return manager_.combine(Operation::exclusive_or, DiagramManager::always,
                              functions_[operands[0]]);
    if (operands.empty())
      return gate.kind == GateKind::all ? DiagramManager::always : DiagramManager::never;
    std::vector<Function> inputs;
    for (const GateId input : operands) inputs.push_back(functions_[input]);
    while (inputs.size() > 1)
      join_neighbours(inputs,
                      gate.kind == GateKind::all ? Operation::conjunction : Operation::disjunction);
    return inputs[0];
  }

  const Formula& formula_;
  const Levels& levels_;
  DiagramManager& manager_;
  std::vector<Function>& functions_;
};

struct CompiledPart {
  Levels levels;
  std::unique_ptr<DiagramManager> manager;
  Function full;
  Function visible;
};

/// Builds a diagram over the first `attributes` attributes in the form that queries walk, from the
/// terminal up.
class DiagramChain {
 public:
  DiagramChain(std::size_t attributes, std::size_t memory_bytes)
      // A quarter of the memory, in arrays that take three times their size while they double.
      : most_edges_(memory_bytes / 4 / (3 * (sizeof(Diagram::Edge) + sizeof(Diagram::Node)))),
        diagram_(std::vector<AttributeId>(attributes)),
        is_placed_(attributes),
        top_level_(attributes) {}

  /// False if it does not fit, which spoils the chain.
  bool prepend(const CompiledPart& part, Function function) {
    flat_level_.resize(part.levels.order.size());
    for (std::size_t level = flat_level_.size(); level-- > 0;) {
      place(part.levels.order[level]);
      flat_level_[level] = top_level_;
    }
    flattened_.assign(part.manager->size(), unknown);
    flattened_[DiagramManager::always] = diagram_.root();
    try {
      node_for(part, function);
      return true;
    } catch (const DiagramTooLarge&) {
      return false;
    }
  }

  /// The attributes of no part go above the root, where no walk meets them.
  Diagram finish() && {
    for (const AttributeId attribute : IdRange<AttributeId>(is_placed_.size())) place(attribute);
    assert(top_level_ == 0);
    return std::move(diagram_);
  }

 private:
  static constexpr Diagram::NodeId unknown = std::numeric_limits<Diagram::NodeId>::max();

  void place(AttributeId attribute) {
    if (attribute >= is_placed_.size() || is_placed_[attribute]) return;
    is_placed_[attribute] = true;
    diagram_.order[--top_level_] = attribute;
  }

  Diagram::NodeId node_for(const CompiledPart& part, Function function) {
    if (flattened_[function] != unknown) return flattened_[function];
    const std::uint16_t level = part.manager->level(function);
    std::vector<Diagram::Edge> edges;
    std::uint32_t begin = 0;
    for (const auto [end, child] : part.manager->runs(function)) {
      for (; child != DiagramManager::never && begin < end; ++begin) {
        add_value(edges, part.levels.values[level][begin], node_for(part, child));
      }
      begin = end;
    }
    if (diagram_.edges.size() + edges.size() > most_edges_ || listed_values_ > most_listed_values) {
      throw DiagramTooLarge();
    }
    return flattened_[function] = diagram_.add_node(flat_level_[level], edges);
  }

  void add_value(std::vector<Diagram::Edge>& edges, std::uint32_t value, Diagram::NodeId child) {
    ++listed_values_;
    const Diagram::Edge added{std::uint64_t{1} << (value % 64), child,
                              static_cast<std::uint16_t>(value / 64)};
    for (auto edge = edges.rbegin(); edge != edges.rend() && edge->word == added.word; ++edge) {
      if (edge->child != child) continue;
      edge->values |= added.values;
      return;
    }
    edges.push_back(added);
  }

  std::size_t most_edges_;
  std::size_t listed_values_ = 0;
  Diagram diagram_;
  std::vector<bool> is_placed_;
  std::size_t top_level_;
  // For the part at hand, by its levels and by its functions.
  std::vector<std::size_t> flat_level_;
  std::vector<Diagram::NodeId> flattened_;
};

class OrderPortfolio {
 public:
  OrderPortfolio(const DiagramTask& task, const Formula& formula, const Monitor& monitor)
      : task_(task),
        formula_(formula),
        monitor_(monitor),
        // A step makes at most one run, of 8 bytes.
        steps_left_(task.memory_bytes / sizeof(DiagramManager::Run)),
        functions_(formula.gates.size()) {}

  std::optional<CompiledPart> compile(const Part& part) {
    const std::vector<std::vector<AttributeId>> orders{first_order(part), part.attributes,
                                                       force_order(part.attributes, part.scopes)};
    std::vector<WorkLeft> left(orders.size(), {part.roots.size() + 1, 0});
    for (const std::uint64_t divisor : trial_divisors) {
      for (std::size_t index = 0; index < orders.size(); ++index) {
        if (auto compiled = attempt(part, orders[index], steps_left_ / divisor, left[index]))
          return compiled;
      }
    }
    const auto furthest = std::ranges::min_element(left);
    return attempt(part, orders[furthest - left.begin()], steps_left_, *furthest);
  }

 private:
  /// The greedy order. Tables have fixed one already, and their gates are cheapest to compile in
  /// it.
  [[nodiscard]] std::vector<AttributeId> first_order(const Part& part) const {
    const std::vector<std::size_t>& levels = task_.orders.table_levels;
    if (levels.empty()) return greedy_order(part.attributes, part.scopes);
    std::vector<AttributeId> order = part.attributes;
    std::ranges::sort(order, {}, [&](AttributeId attribute) { return levels[attribute]; });
    return order;
  }

  std::optional<CompiledPart> attempt(const Part& part, const std::vector<AttributeId>& order,
                                      std::uint64_t steps, WorkLeft& left) {
    Levels levels(order, task_.domains);
    std::vector<bool> is_hidden;
    is_hidden.reserve(order.size());
    for (const AttributeId attribute : order)
      is_hidden.push_back(attribute >= task_.visible_attributes);
    auto manager = std::make_unique<DiagramManager>(
        DiagramManager::Budget{task_.memory_bytes, steps}, monitor_);
    try {
      const Function full =
          PartCompiler(formula_, levels, *manager, functions_).compile(part, left, monitor_);
      const bool hides = std::ranges::count(is_hidden, true) > 0;
      const Function visible = hides ? manager->exists(full, is_hidden) : full;
      steps_left_ -= steps - manager->steps_left();
      return CompiledPart{std::move(levels), std::move(manager), full, visible};
    } catch (const DiagramTooLarge&) {
      return std::nullopt;
    }
  }

  const DiagramTask& task_;
  const Formula& formula_;
  const Monitor& monitor_;
  std::uint64_t steps_left_;
  std::vector<Function> functions_;
};

}  // namespace

Diagrams compile_diagrams(const DiagramTask& task, const Monitor& monitor) {
  if (task.memory_bytes == 0) return {};
  monitor.report("compiling the constraints", 0);
  const Formula formula = simplified(task.formula, task.domains);
  if (std::ranges::count(formula.roots, FormulaBuilder::never) > 0)
    return {.is_unsatisfiable = true};
  const std::vector<Part> parts = independent_parts(formula, task.orders.file);
  std::size_t tested = 0;
  for (const Part& part : parts) tested += part.attributes.size();
  if (tested > most_tested_attributes) return {};

  OrderPortfolio portfolio(task, formula, monitor);
  DiagramChain visible(task.visible_attributes, task.memory_bytes);
  DiagramChain full(task.orders.file.size(), task.memory_bytes);
  bool has_full = task.visible_attributes < task.orders.file.size();
  for (const Part& part : parts) {
    const std::optional<CompiledPart> compiled = portfolio.compile(part);
    if (!compiled) return {};
    if (compiled->full == DiagramManager::never) return {.is_unsatisfiable = true};
    if (!visible.prepend(*compiled, compiled->visible)) return {};
    has_full = has_full && full.prepend(*compiled, compiled->full);
  }
  Diagrams diagrams{.visible = std::move(visible).finish()};
  if (has_full) diagrams.full = std::move(full).finish();
  return diagrams;
}

}  // namespace conet
