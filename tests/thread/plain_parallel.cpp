// base/parallel.hpp on plain threads, for the thread sanitizer. It cannot see inside Debian's
// oneTBB, and would report every hand-over there as a race.
#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/parallel.hpp"

namespace conet {
namespace {

thread_local std::size_t thread_limit = 3;

class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t limit) : outer_(std::exchange(thread_limit, limit)) {}
  ~ThreadLimit() { thread_limit = outer_; }

 private:
  std::size_t outer_;
};

}  // namespace

void with_threads(unsigned threads, const std::function<void()>& work) {
  const ThreadLimit limit(threads == 0 ? thread_limit : std::min(threads, 3U));
  work();
}

std::size_t available_threads() {
  return thread_limit;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  // Relaxed, so that taking an index orders nothing that could hide a race.
  std::atomic<std::size_t> next = 0;
  const auto take = [&] { return next.fetch_add(1, std::memory_order_relaxed); };
  std::mutex failing;
  std::exception_ptr failure;
  const auto work = [&] {
    const ThreadLimit no_nested_threads(1);
    try {
      for (std::size_t index = take(); index < count; index = take()) body(index);
    } catch (...) {
      const std::scoped_lock lock(failing);
      failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(count, thread_limit)) others.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + grain - 1) / grain, [&](std::size_t piece) {
    body(piece * grain, std::min(count, (piece + 1) * grain));
  });
}

void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& read,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& write) {
  for (std::size_t filled = slots; filled == slots;) {
    for (filled = 0; filled < slots && read(filled);) ++filled;
    parallel_for(filled, work);
    for (std::size_t slot = 0; slot < filled; ++slot) write(slot);
  }
}

}  // namespace conet
