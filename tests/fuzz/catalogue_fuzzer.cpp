// Catalogues in any format. Each one that compiles must survive a trip through the model file.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "base/json.hpp"
#include "catalogue/catalogue_json.hpp"
#include "conet/feasibility.hpp"

using namespace conet;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const SchemaPtr base = make_schema({{"line", {"cargo", "city"}},
                                             {"frame", {"(none)", "alloy", "steel"}},
                                             {"size", {"1", "2", "3"}}});
  MemorySource source({reinterpret_cast<const char*>(data), size});
  std::optional<Catalogue> compiled;
  try {
    const std::size_t memory_bytes = size % 4 == 0 ? 0 : 1 << 20;
    compiled =
        Catalogue::compile(base, std::array<Source*, 1>{&source}, {.memory_bytes = memory_bytes});
  } catch (const Error&) {
    return 0;
  }
  const Catalogue catalogue =
      read_catalogue(parse_json(dump_json(catalogue_json(*compiled))), base);
  describe(report_on(catalogue), catalogue);
  Feasibility feasibility(catalogue);
  Row row = catalogue.schema().open_row();
  if (feasibility.fill(row) == catalogue.is_empty()) std::abort();
  if (feasibility.is_buildable(row) == catalogue.is_empty()) std::abort();
  return 0;
}
