// Synthetic files, and archives in memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "conet/archive.hpp"

namespace conet::test {

inline std::string packed(std::string_view bytes, const CompressOptions& options = {}) {
  MemorySource source(bytes);
  StringSink sink;
  compress(source, sink, options);
  return sink.text;
}

inline std::string unpacked(std::string_view archive) {
  MemorySource source(archive, "test.cnz");
  StringSink sink;
  decompress(source, sink);
  return sink.text;
}

inline std::string random_bytes(Random& random, std::size_t size, std::string_view alphabet = {}) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) {
    byte = alphabet.empty() ? static_cast<char>(random.below(256))
                            : alphabet[random.below(alphabet.size())];
  }
  return bytes;
}

/// Columns of every kind that the compressor tells apart, with a random dialect and some blemishes.
std::string random_table(Random& random, std::size_t rows, std::size_t columns);

/// A table's payload, with contexts and options that the search might never choose.
std::string encode_with_random_plan(Random& random, std::string_view text);

}  // namespace conet::test
