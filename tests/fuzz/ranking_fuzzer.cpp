#include <cstdint>

#include "conet/check.hpp"
#include "conet/ranking.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conet;
  try {
    MemorySource source({reinterpret_cast<const char*>(data), size});
    const Ranking ranking = read_ranking(source);
    static_cast<void>(ranking.is_uniquely_encoding());
    check_net(ranking.induced_cp_net());
    check_net(ranking.lp_tree());
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
