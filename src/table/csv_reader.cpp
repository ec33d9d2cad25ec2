#include <algorithm>
#include <optional>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/text_decoder.hpp"
#include "conet/csv.hpp"
#include "table/csv_layout.hpp"
#include "table/record_stream.hpp"

namespace conet {

class CsvReader::Parser {
 public:
  Parser(Source& source, const CsvOptions& options)
      : name(source.name()),
        decoder_(source, options.encoding),
        keep_empty_rows_(options.keep_empty_rows) {
    // Enough for several rows even of a very wide table.
    constexpr std::size_t sample_bytes = std::size_t{1} << 20;
    std::string start;
    std::vector<std::string> blocks;
    for (std::string block; start.size() < sample_bytes && decoder_.read(block);) {
      start += blocks.emplace_back(block);
    }
    const CsvLayout layout = detect_layout(start, start.size() < sample_bytes, options.delimiter);
    header_line = layout.header_line;
    stream_.emplace(layout.delimiter);
    at_line([&] { stream_->feed(blocks); });
    read_header();
  }

  bool read(CsvChunk& chunk, std::size_t max_rows) {
    chunk.first_cells.clear();
    chunk.lines.clear();
    while (chunk.rows() == 0) {
      if (!has_record()) return false;
      for (; next_ < records_.rows() && chunk.rows() < max_rows; ++next_) {
        if (!is_row(next_)) continue;
        chunk.first_cells.push_back(records_.first_cells[next_]);
        chunk.lines.push_back(records_.lines[next_]);
      }
    }
    if (next_ == records_.rows()) {
      chunk.text.swap(records_.text);
      chunk.starts.swap(records_.starts);
    } else {
      copy_cells(chunk);
    }
    return true;
  }

  const std::string name;
  std::vector<std::string> header;
  std::uint64_t header_line = 0;

 private:
  template <typename Work>
  void at_line(const Work& work) const {
    try {
      work();
    } catch (const Error& error) {
      fail("{}, {}", name, error.what());
    }
  }

  /// Copies the stretch of cells that the chunk's rows lie in.
  void copy_cells(CsvChunk& chunk) const {
    const std::uint32_t first_cell = chunk.first_cells.front();
    const std::uint32_t first_byte = records_.starts[first_cell];
    chunk.starts.assign(&records_.starts[first_cell],
                        &records_.starts[records_.first_cells[next_]] + 1);
    chunk.text.assign(records_.text, first_byte, chunk.starts.back() - first_byte);
    for (std::uint32_t& start : chunk.starts) start -= first_byte;
    for (std::uint32_t& cell : chunk.first_cells) cell -= first_cell;
  }

  /// Reads on until record `next_` exists.
  bool has_record() {
    if (next_ < records_.rows()) return true;
    while (!stream_->take(records_)) {
      if (finished_) return false;
      std::vector<std::string> blocks(std::min<std::size_t>(4 * available_threads(), 32));
      std::size_t count = 0;
      while (count < blocks.size() && decoder_.read(blocks[count])) ++count;
      blocks.resize(count);
      finished_ = count == 0;
      at_line([&] { finished_ ? stream_->finish() : stream_->feed(blocks); });
    }
    next_ = 0;
    return true;
  }

  void read_header() {
    while (has_record() && (records_.lines[next_] < header_line || records_.reach(next_) == 0)) {
      ++next_;
    }
    if (next_ == records_.rows()) fail("{} is empty: it needs a row of column names", name);
    header_line = records_.lines[next_];
    const std::size_t width = records_.reach(next_);
    // Room for the columns that pass through or are left out, beside the attributes.
    if (width > 2 * limits::attributes) {
      fail("{}, line {}: {} columns are more than the limit of {}", name, header_line,
           with_commas(width), with_commas(2 * limits::attributes));
    }
    std::unordered_set<std::string> seen;
    for (std::size_t column = 0; column < width; ++column) {
      header.push_back(clean_cell(records_.cell(next_, column)));
      if (!header.back().empty() && !seen.insert(header.back()).second) {
        fail("{}, line {}: the column name {} is repeated", name, header_line,
             quote(header.back()));
      }
    }
    ++next_;
  }

  /// Exports that were joined end to end repeat their header.
  [[nodiscard]] bool repeats_header(std::size_t record) const {
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (records_.cell(record, column) != header[column]) return false;
    }
    return header.size() > 2;
  }

  [[nodiscard]] bool is_row(std::size_t record) const {
    const std::size_t width = records_.width(record);
    const std::size_t reach = records_.reach(record);
    if (reach == 0) return keep_empty_rows_ && width >= header.size();
    if (width < header.size() || reach > header.size()) {
      fail("{}, line {}: the row has {}, but the header on line {} has {}", name,
           records_.lines[record], count_of(width < header.size() ? width : reach, "cell"),
           header_line, header.size());
    }
    return !repeats_header(record);
  }

  TextDecoder decoder_;
  bool keep_empty_rows_;
  std::optional<RecordStream> stream_;
  Records records_;
  std::size_t next_ = 0;
  bool finished_ = false;
};

CsvReader::CsvReader(Source& source, const CsvOptions& options)
    : parser_(std::make_unique<Parser>(source, options)) {}

CsvReader::~CsvReader() = default;

const std::vector<std::string>& CsvReader::header() const {
  return parser_->header;
}

std::uint64_t CsvReader::header_line() const {
  return parser_->header_line;
}

std::string CsvReader::name() const {
  return parser_->name;
}

bool CsvReader::read(CsvChunk& chunk, std::size_t max_rows) {
  return parser_->read(chunk, max_rows);
}

}  // namespace conet
