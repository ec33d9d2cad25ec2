// By its first byte, the input is an archive, the payload of a table without the checksums that
// would turn a fuzzer away, or a file that must come back from its archive.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "codec/table/table_codec.hpp"
#include "conet/archive.hpp"

namespace {

void read_archive(std::string_view bytes) {
  conet::MemorySource source(bytes);
  conet::test_archive(source, {.threads = 1});
}

/// Two bytes give the size of the block.
void read_table(std::string_view bytes) {
  if (bytes.size() < 2) return;
  const std::size_t size =
      static_cast<std::uint8_t>(bytes[0]) + 256 * static_cast<std::uint8_t>(bytes[1]);
  if (conet::codec::decode_table(bytes.substr(2), size, {}).size() != size) std::abort();
}

bool comes_back(std::string_view bytes) {
  conet::MemorySource source(bytes);
  conet::StringSink archive;
  conet::StringSink restored;
  try {
    conet::compress(source, archive, {conet::CompressionLevel::fast, 1});
    conet::MemorySource packed(archive.text);
    conet::decompress(packed, restored, {.threads = 1});
  } catch (const conet::Error&) {
    return false;
  }
  return restored.text == bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (bytes.front() == '\x89') {
      read_archive(bytes);
    } else if (bytes.front() == 'T') {
      read_table(bytes.substr(1));
    } else if (!comes_back(bytes)) {
      std::abort();
    }
  } catch (const conet::Error&) {
    return 0;
  }
  return 0;
}
