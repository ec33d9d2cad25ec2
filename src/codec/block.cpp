#include "codec/block.hpp"

#include <optional>

#include "codec/damage.hpp"
#include "codec/general.hpp"
#include "codec/search/planner.hpp"

namespace conet::codec {

PackedBlock pack_block(std::string_view bytes, std::string_view earlier, CompressionLevel level,
                       const Monitor& monitor) {
  PackedBlock best;
  const auto best_size = [&] {
    return best.method == Method::stored ? bytes.size() : best.payload.size();
  };
  const auto try_table = [&](std::optional<PlannedTable> table) {
    if (!table) return;
    std::string payload = encode_table(*std::move(table), bytes.size(), level, monitor);
    if (payload.size() < best_size()) best = {Method::table, std::move(payload)};
  };
  const Effort effort = effort_for(level, bytes.size());
  try_table(plan_table(bytes, earlier.empty(), effort, monitor));
  try_table(plan_plain_text(bytes, effort));
  monitor.throw_if_stopped();
  if (auto packed = compress_general_below(best_size(), bytes, earlier, level)) {
    return {Method::general, *std::move(packed)};
  }
  if (best.method == Method::stored) best.payload = bytes;
  return best;
}

std::string unpack_block(const PackedBlock& block, std::size_t size, std::string_view earlier,
                         const Monitor& monitor) {
  if (block.method == Method::table) return decode_table(block.payload, size, monitor);
  if (block.method == Method::general) return decompress_general(block.payload, size, earlier);
  expect_intact(block.method == Method::stored && block.payload.size() == size);
  return block.payload;
}

}  // namespace conet::codec
