#include "conet/io.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/text_decoder.hpp"

namespace conet {
namespace {

[[noreturn]] void fail_to(std::string_view action, const std::string& name, int error = errno) {
  throw FileError(
      fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(error)), error);
}

[[noreturn]] void fail_as_existing(const std::string& name) {
  throw FileError(name + " already exists; use --force to overwrite it", EEXIST);
}

void check_size(const Source& source, std::size_t size, std::size_t max_bytes) {
  if (size > max_bytes) {
    fail("{} is larger than the limit of {} bytes", source.name(), with_commas(max_bytes));
  }
}

int duplicate(int descriptor) {
  return ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

/// Without a mode, the new file has the user's usual one.
int create_beside(const std::filesystem::path& target, std::optional<mode_t> mode,
                  std::filesystem::path& created) {
  created = target.parent_path() / fmt::format(".conet-{:08x}.tmp", std::random_device()());
  const mode_t permissions = mode.value_or(0666) & 0777;
  const int descriptor =
      ::open(created.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (mode && descriptor >= 0) ::fchmod(descriptor, permissions);
  return descriptor;
}

int rename_without_replacing(const char* from, const char* to) {
  const int result = ::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
  // Network file systems lack the flag; a hard link refuses an existing name too.
  if (result == 0 || errno != EINVAL) return result;
  return ::link(from, to) == 0 ? ::unlink(from) : -1;
}

}  // namespace

FileSource::FileSource(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : printable(path.string())),
      descriptor_(path == "-" ? duplicate(STDIN_FILENO)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to("open", name_);
}

FileSource::~FileSource() {
  ::close(descriptor_);
}

std::size_t FileSource::read(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = ::read(descriptor_, buffer.data() + filled, buffer.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_to("read", name_);
    filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return filled;
}

std::size_t MemorySource::read(std::span<char> buffer) {
  const std::size_t count = rest_.copy(buffer.data(), buffer.size());
  rest_.remove_prefix(count);
  return count;
}

FileSink::FileSink(const std::filesystem::path& path, Overwrite overwrite)
    : name_(path == "-" ? "standard output" : printable(path.string())), overwrite_(overwrite) {
  struct stat existing{};
  const bool exists = path != "-" && ::stat(path.c_str(), &existing) == 0;
  if (path == "-") {
    descriptor_ = duplicate(STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && overwrite == Overwrite::refuse) fail_as_existing(name_);
    // Through a symbolic link, the file that it points to is the one to replace.
    std::error_code error;
    target_ = exists ? std::filesystem::canonical(path, error) : path;
    if (error) fail_to("write", name_, error.value());
    descriptor_ =
        create_beside(target_, exists ? std::optional(existing.st_mode) : std::nullopt, temporary_);
  }
  if (descriptor_ < 0) fail_to("write", name_);
}

FileSink::~FileSink() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void FileSink::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to("write", name_);
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

void FileSink::set_permissions(std::filesystem::perms permissions) {
  if (temporary_.empty()) return;
  if (::lseek(descriptor_, 0, SEEK_CUR) != 0) fail("permissions must be set before any write");
  // Whoever has opened the first file could still read it after a chmod, so it is replaced.
  ::close(descriptor_);
  ::unlink(temporary_.c_str());
  descriptor_ = create_beside(target_, static_cast<mode_t>(permissions), temporary_);
  if (descriptor_ < 0) fail_to("write", name_);
}

void FileSink::commit() {
  if (temporary_.empty()) return;
  // The bytes must be on the disk before the name is, or a crash could leave an empty file.
  if (::fsync(descriptor_) != 0 || ::close(std::exchange(descriptor_, -1)) != 0) {
    fail_to("write", name_);
  }
  const auto move = overwrite_ == Overwrite::allow ? ::rename : rename_without_replacing;
  if (move(temporary_.c_str(), target_.c_str()) != 0) {
    if (errno == EEXIST) fail_as_existing(name_);
    fail_to("write", name_);
  }
  temporary_.clear();
}

std::string read_all(Source& source, std::size_t max_bytes) {
  constexpr std::size_t step = std::size_t{1} << 18;
  std::string bytes;
  for (std::size_t count = step; count == step;) {
    const std::size_t size = bytes.size();
    bytes.resize(size + step);
    count = source.read({bytes.data() + size, step});
    bytes.resize(size + count);
    check_size(source, bytes.size(), max_bytes);
  }
  return bytes;
}

std::string read_text(Source& source, std::size_t max_bytes) {
  TextDecoder decoder(source);
  std::string text;
  for (std::string block; decoder.read(block);) {
    check_size(source, text.size() + block.size(), max_bytes);
    text += block;
  }
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  FileSink sink(path);
  sink.write(bytes);
  sink.commit();
}

}  // namespace conet
