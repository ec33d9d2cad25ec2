#include <cstdint>
#include <cstdlib>

#include "conet/any_net.hpp"
#include "conet/dominance.hpp"
#include "conet/xml.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conet;
  try {
    const CpNet net = read_cp_net_xml({reinterpret_cast<const char*>(data), size});
    const Row first(net.schema().size(), ValueId{0});
    Row last;
    for (const AttributeId attribute : net.schema().ids()) {
      last.push_back(static_cast<ValueId>(net.schema().domain_size(attribute) - 1));
    }
    show_text(net);
    const Dominance result = compare(net, first, last, {.budget = 1'000}).result;
    const Dominance again =
        compare(read_cp_net_xml(cp_net_xml(net)), first, last, {.budget = 1'000}).result;
    if (result != again && result != Dominance::unknown && again != Dominance::unknown)
      std::abort();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
