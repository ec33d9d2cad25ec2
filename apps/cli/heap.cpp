#include "cli/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace conet::cli {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  // Just below the most that glibc lets the heap serve at once.
  constexpr std::size_t reserve = 15 * huge_page;
  mallopt(M_MMAP_THRESHOLD, reserve + huge_page);
  mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  char* const end = static_cast<char*>(sbrk(0));
  // Growing the heap touches next to none of it. Without `volatile`, the compiler drops the calls.
  void* volatile block = std::malloc(reserve);
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(end) % huge_page;
  // A virtual machine can take milliseconds to find a huge page, which only a quick command
  // regains.
  constexpr std::size_t quick_heap = 4 * huge_page;
  if (block != nullptr) madvise(end + gap, quick_heap, MADV_HUGEPAGE);
  std::free(block);
  // The stretch before the first huge page stays unused.
  [[maybe_unused]] static void* volatile const skipped = std::malloc(gap);
#endif
}

}  // namespace conet::cli
