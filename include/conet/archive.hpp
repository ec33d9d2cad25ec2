// Lossless compression of any bytes, at its best on tables. docs/archive-format.md has the format.
//
//   FileSource table("orders.csv");
//   FileSink archive("orders.csv.cnz");
//   compress(table, archive);
//   archive.commit();
#pragma once

#include <cstdint>
#include <string_view>

#include "conet/io.hpp"
#include "conet/monitor.hpp"

namespace conet {

inline constexpr std::string_view archive_suffix = ".cnz";

enum class CompressionLevel { fast, normal, best };

struct CompressOptions {
  CompressionLevel level = CompressionLevel::normal;
  /// 0 uses every core. The archive is the same for any number.
  unsigned threads = 0;
  /// The input's size if it is known, for progress reports only.
  std::uint64_t expected_bytes = 0;
};

struct DecompressOptions {
  /// 0 uses every core.
  unsigned threads = 0;
  /// The archive's size if it is known, for progress reports only.
  std::uint64_t expected_bytes = 0;
};

struct ArchiveSizes {
  std::uint64_t original_bytes = 0;
  std::uint64_t archive_bytes = 0;
};

/// Reads and writes happen one at a time and in order, but on any thread.
ArchiveSizes compress(Source& input, Sink& archive, const CompressOptions& options = {},
                      const Monitor& monitor = {});

/// Throws an Error if the archive is damaged or cut short. Each block is checked before it is
/// written, so what `output` got until then is the start of the original.
ArchiveSizes decompress(Source& archive, Sink& output, const DecompressOptions& options = {},
                        const Monitor& monitor = {});

/// Decompresses and keeps nothing.
ArchiveSizes test_archive(Source& archive, const DecompressOptions& options = {},
                          const Monitor& monitor = {});

}  // namespace conet
