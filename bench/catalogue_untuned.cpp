// The peer for compiling: BuDDy's own finite domains (a log encoding), the maximum-cardinality
// order, and tuples and constraints taken as the file has them.
//
//   bench_catalogue_untuned CATALOGUE.xml HISTORY.csv
#include <bdd.h>
#include <fdd.h>
#include <fmt/core.h>

#include <fstream>
#include <numeric>
#include <set>

#include "../tests/support/xcsp_oracle.hpp"

namespace {

using conet::test::XcspProblem;

/// Next comes the variable with the most neighbours that are placed already.
std::vector<int> maximum_cardinality_order(const XcspProblem& problem) {
  std::vector<std::set<int>> neighbours(problem.domains.size());
  for (const auto& table : problem.tables) {
    for (const int variable : table.scope)
      neighbours[variable].insert(table.scope.begin(), table.scope.end());
  }
  std::vector<int> order(neighbours.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> placed_neighbours(order.size());
  for (auto next = order.begin(); next != order.end(); ++next) {
    const auto best = std::ranges::max_element(next, order.end(), {}, [&](int variable) {
      return std::pair(placed_neighbours[variable], neighbours[variable].size());
    });
    std::rotate(next, best, best + 1);
    for (const int neighbour : neighbours[*next]) ++placed_neighbours[neighbour];
  }
  return order;
}

std::set<std::string> column_names(const char* path) {
  std::ifstream file(path);
  std::string header;
  file >> header;
  std::istringstream cells(header);
  std::set<std::string> names;
  for (std::string name; std::getline(cells, name, ',');) names.insert(name);
  return names;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const XcspProblem problem(arguments[1]);
  const std::set<std::string> columns = column_names(arguments[2]);

  // The manual's sizes for a large problem.
  bdd_init(1'000'000, 100'000);
  bdd_setmaxincrease(4'000'000);
  bdd_gbc_hook(nullptr);
  std::vector<int> block_of(problem.domains.size());
  for (const int variable : maximum_cardinality_order(problem)) {
    int size = static_cast<int>(problem.domains[variable].size());
    block_of[variable] = fdd_extdomain(&size, 1);
  }

  bdd all = bdd_true();
  for (const int block : block_of) all &= fdd_domain(block);
  for (const auto& table : problem.tables) {
    bdd allowed = bdd_false();
    for (const auto& tuple : table.tuples) {
      bdd row = bdd_true();
      for (std::size_t column = 0; column < tuple.size(); ++column) {
        row &= fdd_ithvar(block_of[table.scope[column]], tuple[column]);
      }
      allowed |= row;
    }
    all &= allowed;
  }

  bdd hidden = bdd_true();
  bdd visible = bdd_true();
  for (const auto& [name, variable] : problem.variables) {
    (columns.contains(name) ? visible : hidden) &= fdd_ithset(block_of[variable]);
  }
  const bdd projected = bdd_exist(all, hidden);
  fmt::print("{{\"nodes\": {}, \"visible_nodes\": {}, \"products\": {}}}\n", bdd_nodecount(all),
             bdd_nodecount(projected), bdd_satcountset(projected, visible));
}
