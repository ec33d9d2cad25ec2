#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace conet::bench {

/// The shortest of several runs: other load on the machine only ever adds time. `prepare` runs
/// before each, and is not timed.
template <typename Prepare, typename Work>
double best_seconds(int runs, const Prepare& prepare, const Work& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count());
  }
  return best;
}

template <typename Work>
double best_seconds(int runs, const Work& work) {
  return best_seconds(runs, [] {}, work);
}

/// Keeps the optimiser from dropping the work that made `value`.
template <typename Value>
void keep(const Value& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

}  // namespace conet::bench
