#include "codec/table/grid.hpp"

#include <algorithm>
#include <map>

namespace conet::codec {
namespace {

class Scanner {
 public:
  Scanner(std::string_view text, char delimiter, char newline)
      : text_(text), delimiter_(delimiter), newline_(newline) {}

  [[nodiscard]] bool at_end() const { return position_ == text_.size(); }
  [[nodiscard]] std::uint32_t position() const { return static_cast<std::uint32_t>(position_); }

  /// Passes a cell and the byte that ends it. True if the row goes on.
  bool pass_cell() {
    // A doubled quote reads as one quoted part after another.
    while (!at_end() && text_[position_] == '"') {
      const std::size_t closing = text_.find('"', position_ + 1);
      position_ = (closing == std::string_view::npos ? position_ : closing) + 1;
    }
    for (std::size_t next = position_; next < text_.size();) {
      const char byte = text_[next++];
      if (byte == delimiter_ || byte == newline_) {
        position_ = next;
        return byte == delimiter_;
      }
    }
    position_ = text_.size();
    return false;
  }

  /// Passes the rest of the row, and counts its cells.
  std::size_t pass_row() {
    std::size_t cells = 1;
    while (pass_cell()) ++cells;
    return cells;
  }

 private:
  std::string_view text_;
  char delimiter_;
  char newline_;
  std::size_t position_ = 0;
};

struct Shape {
  char delimiter = ',';
  std::size_t width = 1;
  /// The share of the first lines that have this width.
  double evenness = 0;
};

Shape commonest_shape(std::string_view text, char delimiter, char newline) {
  constexpr std::size_t sampled_rows = 400;
  constexpr std::size_t sampled_bytes = std::size_t{1} << 19;
  std::map<std::size_t, std::size_t> rows_of_width;
  std::size_t rows = 0;
  for (Scanner scanner(text, delimiter, newline);
       !scanner.at_end() && rows < sampled_rows && scanner.position() < sampled_bytes; ++rows) {
    ++rows_of_width[scanner.pass_row()];
  }
  const auto [width, count] = *std::max_element(
      rows_of_width.begin(), rows_of_width.end(),
      [](const auto& left, const auto& right) { return left.second < right.second; });
  // Writers that drop empty cells at a row's end leave the full width less common than others.
  std::size_t full_width = width;
  for (const auto& [other_width, other_count] : rows_of_width) {
    if (other_count * 10 > rows) full_width = std::max(full_width, other_width);
  }
  return {delimiter, full_width, static_cast<double>(count) / static_cast<double>(rows)};
}

Shape guess_shape(std::string_view text, char newline) {
  Shape best;
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    const Shape shape = commonest_shape(text, delimiter, newline);
    if (shape.width == 1 || shape.width > max_width || shape.evenness < 0.25) continue;
    // Spaces also occur in prose and inside cells.
    if (delimiter == ' ' && (best.width > 1 || shape.evenness < 0.8)) continue;
    // With decimal commas, a semicolon table splits evenly at either.
    if (shape.evenness >= best.evenness) best = shape;
  }
  return best;
}

}  // namespace

char line_end(std::string_view text) {
  return text.find('\n') == std::string_view::npos ? '\r' : '\n';
}

std::optional<Grid> split_cells(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const char newline = line_end(text);
  const Shape shape = guess_shape(text, newline);
  Grid grid{text, shape.delimiter, shape.width, {0}};
  // Pages that are never written cost nothing, whereas growing would hold two copies at once.
  grid.starts.reserve(max_cells(text.size()) + 1);
  for (Scanner scanner(text, shape.delimiter, newline); !scanner.at_end();) {
    if (grid.starts.size() - 1 + shape.width > max_cells(text.size())) return std::nullopt;
    bool row_goes_on = true;
    for (std::size_t column = 1; column < shape.width; ++column) {
      row_goes_on = row_goes_on && scanner.pass_cell();
      grid.starts.push_back(scanner.position());
    }
    if (row_goes_on) scanner.pass_row();
    grid.starts.push_back(scanner.position());
  }
  return grid;
}

}  // namespace conet::codec
