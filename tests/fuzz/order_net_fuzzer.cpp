// CP-nets and LP-trees in JSON, through checking and conversion.
#include <cstdint>
#include <cstdlib>

#include "base/json.hpp"
#include "conet/check.hpp"
#include "conet/convert.hpp"
#include "net/rankings/any_net_json.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace conet;
  try {
    const AnyNet net = read_net(parse_json({reinterpret_cast<const char*>(data), size}));
    describe(check_net(net), net);
    const LpTree tree = build_lp_tree(net);
    if (check_net(to_cp_net(tree)).witness || tree.rank(tree.alternative_at("1")) != "1")
      std::abort();
    show_dot(tree);
    net_json(induced_cp_net(tree));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
