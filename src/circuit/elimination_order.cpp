// The minimum-degree heuristic: the vertex with the fewest neighbours is eliminated next, which
// makes them neighbours of each other. Its edges merge into one edge of them all, so the graph
// never grows (the quotient graph; George and Liu, 1989).
//
// Invariant: a vertex's bound is at most its degree. It is made exact when the vertex comes first.
#include "circuit/elimination_order.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <set>
#include <utility>

namespace conet {

std::vector<std::uint32_t> elimination_ranks(std::size_t vertices,
                                             std::vector<std::vector<std::uint32_t>> edges,
                                             const Monitor& monitor) {
  // No search gets through a separator of this size, so the order within it matters little.
  constexpr std::size_t hopeless_degree = 2'000;
  std::vector<std::vector<std::uint32_t>> edges_of(vertices);
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    for (const std::uint32_t vertex : edges[edge]) edges_of[vertex].push_back(edge);
  }
  std::vector<std::size_t> visits(vertices);
  std::size_t visit = 0;
  const auto neighbours_of = [&](std::uint32_t vertex) {
    visits[vertex] = ++visit;
    std::erase_if(edges_of[vertex], [&](std::uint32_t edge) { return edges[edge].empty(); });
    std::vector<std::uint32_t> neighbours;
    for (const std::uint32_t edge : edges_of[vertex]) {
      std::ranges::copy_if(edges[edge], std::back_inserter(neighbours), [&](std::uint32_t other) {
        return std::exchange(visits[other], visit) != visit;
      });
    }
    return neighbours;
  };

  std::vector<std::size_t> bounds(vertices);
  std::set<std::pair<std::size_t, std::uint32_t>> queue;
  const auto set_bound = [&](std::uint32_t vertex, std::size_t bound) {
    queue.erase({std::exchange(bounds[vertex], bound), vertex});
    queue.emplace(bound, vertex);
  };
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) set_bound(vertex, 0);

  std::vector<std::uint32_t> ranks(vertices);
  std::uint32_t rank = 0;
  while (!queue.empty() && queue.begin()->first < hopeless_degree) {
    monitor.throw_if_stopped();
    const auto [bound, vertex] = *queue.begin();
    std::vector<std::uint32_t> neighbours = neighbours_of(vertex);
    assert(bound <= neighbours.size());
    if (neighbours.size() > bound) {
      set_bound(vertex, neighbours.size());
      continue;
    }
    queue.erase(queue.begin());
    ranks[vertex] = rank++;
    for (const std::uint32_t edge : edges_of[vertex]) edges[edge] = std::vector<std::uint32_t>();
    for (const std::uint32_t neighbour : neighbours) {
      edges_of[neighbour].push_back(edges.size());
      set_bound(neighbour, std::max(bounds[neighbour], neighbours.size()) - 1);
    }
    edges.push_back(std::move(neighbours));
  }
  for (const auto& [bound, vertex] : queue) ranks[vertex] = rank++;
  return ranks;
}

}  // namespace conet
