// A project file is read, or refused with an Error.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "conet/project.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("conet.toml", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  try {
    const std::string path = "/proc/self/fd/" + std::to_string(file);
    static_cast<void>(conet::Project::load(path, {{"ignore", {"colour"}}}).inputs());
  } catch (const conet::Error&) {
    return 0;
  }
  return 0;
}
