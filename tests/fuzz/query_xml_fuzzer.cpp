#include <cstdint>

#include "conet/dominance.hpp"
#include "conet/generate.hpp"
#include "conet/xml.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conet;
  static const CpNet net = generate_cp_net({.attributes = 2, .values = 3});
  try {
    const auto query = read_query_xml({reinterpret_cast<const char*>(data), size}, net.schema());
    compare(net, query.better, query.worse);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
