// Bytes in and out. A file that is written appears whole on commit(), or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "conet/limits.hpp"

namespace conet {

class Source {
 public:
  virtual ~Source() = default;
  /// Fills `buffer`, and returns less than its size only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
  /// What messages call this input.
  [[nodiscard]] virtual std::string name() const = 0;
};

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
};

/// A file, or standard input for "-".
class FileSource final : public Source {
 public:
  explicit FileSource(const std::filesystem::path& path);
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override;
  std::size_t read(std::span<char> buffer) override;
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  std::string name_;
  int descriptor_;
};

/// Bytes that the caller keeps alive.
class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes, std::string name = "input")
      : rest_(bytes), name_(std::move(name)) {}
  std::size_t read(std::span<char> buffer) override;
  [[nodiscard]] std::string name() const override { return name_; }

 private:
  std::string_view rest_;
  std::string name_;
};

enum class Overwrite { allow, refuse };

/// A file, or standard output for "-". Pipes and devices are written in place.
class FileSink final : public Sink {
 public:
  explicit FileSink(const std::filesystem::path& path, Overwrite overwrite = Overwrite::allow);
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  ~FileSink() override;
  void write(std::string_view bytes) override;
  /// For output that must be no more readable than the input that it came from.
  void set_permissions(std::filesystem::perms permissions);
  void commit();

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Overwrite overwrite_;
  int descriptor_ = -1;
};

class StringSink final : public Sink {
 public:
  void write(std::string_view bytes) override { text.append(bytes); }
  std::string text;
};

std::string read_all(Source& source, std::size_t max_bytes = limits::document_bytes);
/// All of `source` as UTF-8, whether it was saved as UTF-8, UTF-16 or Windows-1252.
std::string read_text(Source& source, std::size_t max_bytes = limits::document_bytes);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace conet
