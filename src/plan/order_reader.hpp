// The rows of a table of whole orders or units, in which an empty cell says that nothing was
// chosen.
#pragma once

#include <tsl/robin_map.h>

#include "conet/batch.hpp"

namespace conet {

class OrderReader {
 public:
  OrderReader(const Model& model, Source& source, StreamOptions options);

  /// Moves to the next row; false at the end.
  bool next();
  [[nodiscard]] const std::vector<std::string>& header() const { return csv_.header(); }
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return chunk_.cell(row_, column);
  }
  [[nodiscard]] std::uint64_t line() const { return chunk_.lines[row_]; }
  /// Those that the table has come first.
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  /// Writes the values of one of the fields that the table has. They are open, and it returns
  /// false, for a value that the model does not know.
  bool read(std::size_t field, RowSpan row);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name.
  };

  CellReader cells_;
  CsvReader csv_;
  std::vector<Field> fields_;
  /// By field: what each text that it has had comes to.
  std::vector<
      tsl::robin_map<std::string, std::optional<std::vector<Choice>>, Hash, std::equal_to<>>>
      known_;
  CsvChunk chunk_;
  std::size_t row_ = 0;
};

}  // namespace conet
