// A history, and after a form feed the rule that chooses its rows.
#include <cstdlib>

#include "conet/history.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    conet::HistoryOptions options{.threads = 1, .count_as = "orders"};
    if (text.starts_with("qty")) options.count = "qty";
    if (const std::size_t end = text.find('\f'); end != std::string_view::npos) {
      options.rows = text.substr(end + 1);
      text = text.substr(0, end);
    }
    if (text.starts_with("o,n,v")) options.long_form = {"o", "n", "v"};
    if (text.starts_with("day,who,mm,list")) {
      options.date = "day";
      options.customer = "who";
      options.numeric = {"mm"};
      options.multi = {"list"};
      options.unknown = {"?"};
    }
    conet::MemorySource source(text);
    const conet::History history = conet::read_history(source, options);
    // The file must give as many orders when it is read again for a test. A model's names and
    // values help to find its header and its blank orders, so these are settled first.
    options.csv.header_line = 1;
    options.blank_rows = "skip";
    conet::MemorySource again(text);
    const auto orders = static_cast<double>(conet::read_history(again, options).summary.orders);
    conet::MemorySource test(text);
    if (conet::read_observations(test, history.table.schema, options).table.orders() != orders) {
      std::abort();
    }
  } catch (const conet::Error&) {
    return 0;
  }
  return 0;
}
