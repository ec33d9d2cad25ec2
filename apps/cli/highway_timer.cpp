// Highway 1.0 calibrates a benchmark timer whenever its shared library is loaded, which takes
// longer than most of our commands. conet never uses that timer, so the program's own definition
// stands in.
#include <cstdint>

namespace hwy::platform {

// NOLINTNEXTLINE(readability-identifier-naming): the name is Highway's.
std::uint64_t TimerResolution() {
  return 1;
}

}  // namespace hwy::platform
