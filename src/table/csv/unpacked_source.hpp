#pragma once

#include <memory>
#include <optional>
#include <string>

#include "table/csv/workbook.hpp"

namespace conet {

/// Whether a file that starts with these bytes is gzip, zstd, zip or xlsx.
bool is_packed(std::string_view start);

/// The text of a table, whether its file is plain, gzip, zstd, zip or xlsx.
class UnpackedSource final : public Source {
 public:
  UnpackedSource(Source& file, const CsvOptions& options);
  ~UnpackedSource() override;

  std::size_t read(std::span<char> buffer) override;
  [[nodiscard]] std::string name() const override;

  /// Of a workbook. Its text is what read() gives.
  std::optional<Sheet> sheet;

 private:
  class Packed;
  void open_zip(const CsvOptions& options);

  std::unique_ptr<Packed> packed_;
  /// A zip file that `unpacked_` reads.
  std::string bytes_;
  /// Null for a plain file.
  std::unique_ptr<Source> unpacked_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace conet
