// A catalogue in any format, an options table and a question's wishes, with form feeds between
// them. Each catalogue that compiles must survive a trip through the model file.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/json.hpp"
#include "catalogue/catalogue_json.hpp"
#include "catalogue/wishes/wishlist.hpp"
#include "conet/catalogue.hpp"

using namespace conet;

namespace {

// A few bytes of arithmetic can be a hard puzzle.
constexpr double seconds = 2;

std::string_view take_part(std::string_view& rest) {
  const std::string_view part = rest.substr(0, rest.find('\f'));
  rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  return part;
}

void ask(const Catalogue& catalogue, std::string_view where) {
  Feasibility feasibility(catalogue);
  Wishlist wishlist(catalogue, feasibility);
  wishlist.set_monitor(Monitor().within(seconds));
  Row row = catalogue.schema().open_row();
  if (feasibility.fill(row) == catalogue.is_empty()) std::abort();
  if (feasibility.is_buildable(row) == catalogue.is_empty()) std::abort();

  wishlist.set(where, "2030-01-01");
  row = catalogue.schema().open_row();
  if (wishlist.has_prices()) wishlist.keep_cheapest(row);
  if (feasibility.fill(row) == wishlist.conflict({}).has_value()) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const SchemaPtr bikes = make_schema({{"line", {"cargo", "city"}},
                                              {"frame", {"(none)", "alloy", "steel"}},
                                              {"size", {"1", "2", "3"}}});
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  CatalogueFiles files;
  MemorySource rules(take_part(rest));
  const std::string_view table = take_part(rest);
  MemorySource options(table);

  std::optional<Catalogue> compiled;
  SchemaPtr base = bikes;
  try {
    files.add(rules);
    if (!table.empty()) files.set_options(options);
    if (!files.declarations().features.empty()) base = files.schema();
    const std::size_t memory_bytes = size % 4 == 0 ? 0 : 1 << 20;
    compiled = files.compile(base, {.memory_bytes = memory_bytes, .time_limit = seconds});
  } catch (const Error&) {
    return 0;
  } catch (const TimedOut&) {
    return 0;
  }
  const Catalogue catalogue =
      read_catalogue(parse_json(dump_json(catalogue_json(*compiled))), base);
  describe(report_on(catalogue), catalogue);
  if (!catalogue.is_empty()) CatalogueFiles().keep_from(catalogue);
  try {
    ask(catalogue, rest);
  } catch (const Error&) {
    return 0;
  } catch (const TimedOut&) {
    return 0;
  }
  return 0;
}
