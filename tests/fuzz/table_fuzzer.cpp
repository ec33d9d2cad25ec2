#include <cstdlib>

#include "conet/history.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    conet::HistoryOptions options{.threads = 1};
    if (text.starts_with("qty")) options.count = "qty";
    conet::MemorySource source(text);
    const conet::Table table = conet::read_history(source, options).table;
    // Every order that was learnt from must be recognised when the file is read again.
    conet::MemorySource again(text);
    const conet::Table seen = conet::read_observations(again, table.schema, options).table;
    if (seen.orders() != table.orders()) std::abort();
  } catch (const conet::Error&) {
    return 0;
  }
  return 0;
}
