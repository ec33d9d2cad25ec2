// From a file to rows:
//
//   unpack -> decode to UTF-8 -> find the separator and the header -> tokenise -> filter the rows
#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/text_decoder.hpp"
#include "conet/csv.hpp"
#include "table/csv/csv_layout.hpp"
#include "table/csv/record_stream.hpp"
#include "table/csv/row_filter.hpp"
#include "table/csv/unpacked_source.hpp"

namespace conet {

class CsvReader::Parser {
 public:
  Parser(Source& source, const CsvOptions& options)
      : name(source.name()),
        unpacked(source, options),
        decoder_(unpacked, unpacked.sheet ? "UTF-8" : options.encoding, options.on_note),
        on_note_(options.on_note) {
    // Enough for several rows even of a very wide table.
    constexpr std::size_t sample_bytes = std::size_t{1} << 20;
    std::string start;
    std::vector<std::string> blocks;
    for (std::string block; start.size() < sample_bytes && decoder_.read(block);) {
      start += blocks.emplace_back(block);
    }
    CsvOptions known = options;
    if (unpacked.sheet) known.delimiter = ',';
    const CsvLayout layout =
        at_place([&] { return name; },
                 [&] { return detect_layout(start, start.size() < sample_bytes, known); });
    stream_.emplace(layout.delimiter);
    at_line([&] { stream_->feed(blocks); });
    if (layout.header == layout.sample.rows()) {
      // A fault in the first lines is the better message.
      at_line([&] { stream_->finish(); });
      fail("{} is empty: it needs a row of column names", name);
    }
    at_line([&] { filter.emplace(layout, options.keep_empty_rows); });
    while (has_record() && records_.lines[next_] <= filter->header_line) ++next_;
    if (filter->header_line > 1 && options.header_line == 0) {
      note(fmt::format("took line {} as the header (--header-line overrules this)",
                       filter->header_line));
    }
  }

  bool read(CsvChunk& chunk, std::size_t max_rows) {
    chunk.first_cells.clear();
    chunk.lines.clear();
    chunk.numbers.clear();
    while (chunk.rows() == 0) {
      if (!has_record()) {
        if (!std::exchange(has_noted_, true)) {
          for (const std::string& text : filter->notes()) note(text);
        }
        return false;
      }
      const std::function<bool()> is_last = [&] { return is_last_record(); };
      for (; next_ < records_.rows() && chunk.rows() < max_rows; ++next_) {
        if (!at_line([&] { return filter->accepts(records_, next_, is_last); })) continue;
        chunk.first_cells.push_back(records_.first_cells[next_]);
        chunk.lines.push_back(records_.lines[next_]);
        if (unpacked.sheet) chunk.numbers.push_back(unpacked.sheet->numbers[chunk.lines.back()]);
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
  UnpackedSource unpacked;
  std::optional<RowFilter> filter;

 private:
  template <typename Work>
  std::invoke_result_t<Work> at_line(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      if (!std::string_view(error.what()).starts_with("line ")) throw;
      fail("{}, {}", name, error.what());
    }
  }

  void note(const std::string& text) const {
    if (on_note_) on_note_(name + ": " + text);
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

  void feed_stream() {
    // A few blocks for each thread even out their work, and the cap bounds the memory.
    std::vector<std::string> blocks(std::min<std::size_t>(4 * available_threads(), 32));
    std::size_t count = 0;
    while (count < blocks.size() && decoder_.read(blocks[count])) ++count;
    blocks.resize(count);
    finished_ = count == 0;
    at_line([&] { finished_ ? stream_->finish() : stream_->feed(blocks); });
  }

  /// Reads on until record `next_` exists.
  bool has_record() {
    if (next_ < records_.rows()) return true;
    while (!stream_->take(records_)) {
      if (finished_) return false;
      feed_stream();
    }
    next_ = 0;
    return true;
  }

  bool is_last_record() {
    if (records_.is_filled_from(next_ + 1)) return false;
    // Twice reaches the end of a file that has only a few blank rows left.
    for (int turn = 0; turn < 2 && !finished_; ++turn) feed_stream();
    return finished_ && !stream_->has_filled_record();
  }

  TextDecoder decoder_;
  std::function<void(const std::string&)> on_note_;
  std::optional<RecordStream> stream_;
  Records records_;
  std::size_t next_ = 0;
  bool finished_ = false;
  bool has_noted_ = false;
};

CsvReader::CsvReader(Source& source, const CsvOptions& options)
    : parser_(std::make_unique<Parser>(source, options)) {}

CsvReader::~CsvReader() = default;

const std::vector<std::string>& CsvReader::header() const {
  return parser_->filter->header;
}

std::uint64_t CsvReader::header_line() const {
  return parser_->filter->header_line;
}

std::string CsvReader::name() const {
  return parser_->name;
}

bool CsvReader::read(CsvChunk& chunk, std::size_t max_rows) {
  return parser_->read(chunk, max_rows);
}

}  // namespace conet
