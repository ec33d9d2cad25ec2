// Files are told apart by their first bytes, never by their names. libarchive unpacks zstd and zip.
// gzip goes to zlib, because libarchive does not check its checksum.
#include "table/csv/unpacked_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <optional>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace conet {
namespace {

constexpr std::string_view gzip_start = "\x1F\x8B\x08";
constexpr std::string_view zip_start = "PK\x03\x04";

/// A small file must not unpack without end. Real exports shrink 5 to 50 times.
constexpr std::uint64_t always_unpacked_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t most_growth = 200;
/// These two are held in memory whole.
constexpr std::size_t zip_bytes = std::size_t{1} << 30;
constexpr std::size_t workbook_part_bytes = std::size_t{512} << 20;

/// pzstd starts with a frame that is to be skipped.
bool is_zstd(std::string_view start) {
  return start.starts_with("\x28\xB5\x2F\xFD") ||
         (start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18");
}

void check_growth(const std::string& name, std::uint64_t packed, std::uint64_t unpacked) {
  if (unpacked > always_unpacked_bytes + most_growth * packed) {
    fail("{} unpacks to more than the limit of {} MiB plus {} times its size; unpack it first",
         name, always_unpacked_bytes >> 20, most_growth);
  }
}

using Block = std::array<char, 1 << 16>;

class GzipSource final : public Source {
 public:
  explicit GzipSource(Source& packed) : packed_(packed) {
    constexpr int gzip_only = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> buffer) override {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = static_cast<uInt>(buffer.size());
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(block_.data());
        stream_.avail_in = static_cast<uInt>(packed_.read(block_));
      }
      if (status_ == Z_STREAM_END) {
        if (stream_.avail_in == 0) break;
        // Tapes and some transfers fill their last block with zeros.
        if (*stream_.next_in == 0) {
          ++stream_.next_in;
          --stream_.avail_in;
          continue;
        }
        // Files that were joined end to end are one file.
        inflateReset(&stream_);
      }
      status_ = inflate(&stream_, Z_NO_FLUSH);
      if (status_ != Z_OK && status_ != Z_STREAM_END) fail("{} is damaged or cut short", name());
    }
    return buffer.size() - stream_.avail_out;
  }
  [[nodiscard]] std::string name() const override { return packed_.name(); }

 private:
  Source& packed_;
  z_stream stream_{};
  int status_ = Z_OK;
  Block block_{};
};

/// The entries of a zip file in turn, or the content of a zstd stream as one entry.
class ArchiveSource final : public Source {
 public:
  explicit ArchiveSource(Source& zstd) : name_(zstd.name()), packed_(&zstd) {
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
    next_entry();
  }

  ArchiveSource(std::string_view zip, std::string name) : name_(std::move(name)) {
    archive_read_support_format_zip_seekable(archive_.get());
    check(archive_read_open_memory(archive_.get(), zip.data(), zip.size()));
  }

  /// Its path, or nothing at the end.
  std::optional<std::string> next_entry() {
    archive_entry* entry = nullptr;
    // libarchive spells names in the thread's locale, and that of a program is ASCII.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t own = uselocale(utf8);
    const int status = archive_read_next_header(archive_.get(), &entry);
    const char* path = entry != nullptr ? archive_entry_pathname(entry) : nullptr;
    uselocale(own);
    if (status == ARCHIVE_EOF) return std::nullopt;
    // A warning is about a name that the locale cannot spell.
    if (status != ARCHIVE_WARN) check(status);
    return path != nullptr ? path : "?";
  }

  bool seek(std::string_view path) {
    std::optional<std::string> entry = next_entry();
    while (entry && *entry != path) entry = next_entry();
    return entry.has_value();
  }

  std::size_t read(std::span<char> buffer) override {
    std::size_t size = 0;
    for (la_ssize_t count = 1; count > 0 && size < buffer.size();) {
      count = archive_read_data(archive_.get(), buffer.data() + size, buffer.size() - size);
      check(count);
      size += static_cast<std::size_t>(count);
    }
    return size;
  }
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  static la_ssize_t supply(archive* /*unused*/, void* self, const void** bytes) noexcept {
    auto& source = *static_cast<ArchiveSource*>(self);
    try {
      *bytes = source.block_.data();
      return static_cast<la_ssize_t>(source.packed_->read(source.block_));
    } catch (...) {
      source.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(la_ssize_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return;
    const char* cause = archive_error_string(archive_.get());
    fail("{} is damaged, encrypted or cut short: {}", name_,
         printable(tidy(cause != nullptr ? cause : "it cannot be unpacked")));
  }

  std::string name_;
  Source* packed_ = nullptr;
  Block block_{};
  /// An exception must not unwind through libarchive's C frames.
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

std::vector<std::string> files_in(std::string_view zip, const std::string& name) {
  std::vector<std::string> paths;
  ArchiveSource archive(zip, name);
  while (const std::optional<std::string> path = archive.next_entry()) {
    // macOS adds hidden files of its own.
    const bool is_hidden = path->substr(path->rfind('/') + 1).starts_with('.');
    if (!path->ends_with('/') && !is_hidden) paths.push_back(*path);
  }
  return paths;
}

}  // namespace

bool is_packed(std::string_view start) {
  return start.starts_with(gzip_start) || is_zstd(start) || start.starts_with(zip_start);
}

/// A file whose first bytes can be looked at before it is read.
class UnpackedSource::Packed final : public Source {
 public:
  explicit Packed(Source& file) : file_(file) { start.resize(file.read(start)); }

  std::size_t read(std::span<char> buffer) override {
    std::size_t size =
        bytes_read < start.size() ? start.copy(buffer.data(), buffer.size(), bytes_read) : 0;
    if (start.size() == start_bytes) size += file_.read(buffer.subspan(size));
    bytes_read += size;
    return size;
  }
  [[nodiscard]] std::string name() const override { return file_.name(); }

  static constexpr std::size_t start_bytes = 8;
  std::string start = std::string(start_bytes, '\0');
  std::uint64_t bytes_read = 0;

 private:
  Source& file_;
};

UnpackedSource::UnpackedSource(Source& file, const CsvOptions& options)
    : packed_(std::make_unique<Packed>(file)) {
  const std::string_view start = packed_->start;
  if (start.starts_with("PAR1\x15")) {
    fail(
        "{} is a Parquet file, which the command does not read; in Python, "
        "conet.learn(\"orders.parquet\") does",
        file.name());
  }
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    fail("{} is an old or encrypted Excel file; save it as xlsx or CSV", file.name());
  }
  if (start.starts_with(gzip_start)) unpacked_ = std::make_unique<GzipSource>(*packed_);
  if (is_zstd(start)) unpacked_ = std::make_unique<ArchiveSource>(*packed_);
  if (start.starts_with(zip_start)) open_zip(options);
}

UnpackedSource::~UnpackedSource() = default;

void UnpackedSource::open_zip(const CsvOptions& options) {
  bytes_ = read_all(*packed_, zip_bytes);
  const std::vector<std::string> paths = files_in(bytes_, name());
  if (std::ranges::any_of(paths, [](const auto& path) { return path.ends_with(".rels"); }) ||
      std::ranges::count(paths, "xl/workbook.xml") > 0) {
    const auto read_part = [&](const std::string& path) {
      ArchiveSource archive(bytes_, name());
      return archive.seek(path) ? read_all(archive, workbook_part_bytes) : std::string();
    };
    unpacked_ =
        std::make_unique<MemorySource>(sheet.emplace(read_sheet(read_part, name(), options)).csv);
    return;
  }
  if (std::ranges::count(paths, "mimetype") > 0) {
    fail("{} is an OpenDocument file; save it as xlsx or CSV", name());
  }
  if (paths.size() != 1) {
    fail("{} holds {}, and not one table; unpack it, and name the tables", name(),
         count_of(paths.size(), "file"));
  }
  auto archive = std::make_unique<ArchiveSource>(bytes_, name());
  archive->seek(paths.front());
  unpacked_ = std::move(archive);
}

std::size_t UnpackedSource::read(std::span<char> buffer) {
  if (!unpacked_) return packed_->read(buffer);
  const std::size_t size = unpacked_->read(buffer);
  unpacked_bytes_ += size;
  check_growth(name(), packed_->bytes_read, unpacked_bytes_);
  return size;
}

std::string UnpackedSource::name() const {
  return packed_->name();
}

}  // namespace conet
