// A byte order mark decides the encoding, or else the user. Text that is not UTF-8 at its first
// line beyond ASCII goes to uchardet, whose answer stands. ICU then decodes.
//
// uchardet was chosen over ICU's detector by trial on tables. ICU's counts common three-letter
// groups of running text, which tables lack, and it recognised none of the Russian ones. UTF-8 is
// not left to uchardet, which takes it for something else if it has an emoji or few accents.
#include "base/text_decoder.hpp"

#include <uchardet.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace conet {
namespace {

/// Enough lines to detect an encoding from, while memory stays bounded.
constexpr std::size_t block_bytes = std::size_t{1} << 18;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view western = "WINDOWS-1252";

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

/// One or two different letters beyond ASCII, each within ASCII words, as in "Citroën". That is too
/// little for any detector, and uchardet then names a neighbour of Windows-1252 one time in four.
bool has_few_accents(std::string_view sample) {
  std::set<char> accents;
  std::size_t run = 0;
  for (const char byte : sample) {
    run = (byte & 0x80) == 0 ? 0 : run + 1;
    if (run > 0) accents.insert(byte);
    if (run > 1 || accents.size() > 2) return false;
  }
  return true;
}

/// Empty if the library cannot tell.
std::string detect_encoding(std::string_view bytes) {
  // The first line beyond ASCII decides, so that a mixed file stops at its first odd line.
  const auto first = static_cast<std::size_t>(
      std::ranges::find_if(bytes, [](char byte) { return (byte & 0x80) != 0; }) - bytes.begin());
  if (is_utf8(bytes.substr(0, bytes.find_first_of("\r\n", first)))) return "UTF-8";
  if (has_few_accents(bytes)) return std::string(western);
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  if (name == "UHC") return "WINDOWS-949";
  // As in browsers. The two differ only where Latin-1 has control codes, and a € may come later.
  return name == "ISO-8859-1" ? std::string(western) : name;
}

/// Where decoded text shows that it was not in `encoding`: at a control code from U+0080 to U+009F,
/// or at the "Ã¨" that UTF-8 becomes when it is read as Western text.
std::size_t find_misreading(std::string_view text, std::string_view encoding) {
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '\xC2' && static_cast<unsigned char>(text[at + 1]) < 0xA0) return at;
  }
  return encoding == western ? text.find("Ã\xC2") : std::string_view::npos;
}

/// The first word that is not ASCII.
std::string_view sample_word(std::string_view text) {
  constexpr std::string_view breaks = " \t\r\n,;|\"=";
  const auto at = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char byte) { return (byte & 0x80) != 0; }) - text.begin());
  const std::size_t begin = text.find_last_of(breaks, at) + 1;
  return text.substr(begin, text.find_first_of(breaks, at) - begin);
}

/// Files that were joined end to end have a mark at each seam.
void erase_marks(std::string& text) {
  std::size_t size = text.find(byte_order_mark);
  if (size == std::string::npos) return;
  for (std::size_t next = size; next < text.size();) {
    if (std::string_view(text).substr(next).starts_with(byte_order_mark)) {
      next += byte_order_mark.size();
    } else {
      text[size++] = text[next++];
    }
  }
  text.resize(size);
}

}  // namespace

class TextDecoder::Converter {
 public:
  explicit Converter(std::string encoding) : name(std::move(encoding)) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(name.c_str(), &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    if (U_FAILURE(status)) {
      fail("unknown encoding {}; try utf-8, utf-16 or windows-1252", quote(name));
    }
  }

  /// On invalid bytes, returns false with the text before them.
  bool convert(std::string_view bytes, bool is_last, std::string& text) {
    text.resize(4 * bytes.size() + 16);
    char* target = text.data();
    const char* source = bytes.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source,
                   bytes.data() + bytes.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(is_last), &status);
    text.resize(static_cast<std::size_t>(target - text.data()));
    return U_SUCCESS(status) != 0;
  }

  const std::string name;

 private:
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
};

TextDecoder::TextDecoder(Source& source, const std::string& encoding,
                         std::function<void(const std::string&)> on_note)
    : source_(source), on_note_(std::move(on_note)) {
  if (!encoding.empty()) converter_ = std::make_unique<Converter>(encoding);
}

TextDecoder::~TextDecoder() = default;

void TextDecoder::append_block() {
  if (at_end_) return;
  const std::size_t size = bytes_.size();
  bytes_.resize(size + block_bytes);
  const std::size_t count = source_.read({bytes_.data() + size, block_bytes});
  bytes_.resize(size + count);
  at_end_ = count < block_bytes;
}

void TextDecoder::choose_converter() {
  if (std::exchange(at_start_, false)) {
    UErrorCode status = U_ZERO_ERROR;
    if (const char* marked = ucnv_detectUnicodeSignature(
            bytes_.data(), static_cast<int32_t>(bytes_.size()), nullptr, &status)) {
      converter_ = std::make_unique<Converter>(marked);
    }
  }
  // ASCII says nothing of the encoding, so detection waits for the first other byte.
  if (converter_ || is_ascii(bytes_) || bytes_.find('\0') != std::string::npos) return;
  append_block();
  const std::string encoding = detect_encoding(bytes_);
  if (encoding.empty()) {
    fail("{}: its encoding is unclear; save it as UTF-8, or name the encoding with --encoding",
         source_.name());
  }
  try {
    converter_ = std::make_unique<Converter>(encoding);
  } catch (const Error&) {
    fail(
        "{} seems to be in {}, which conet cannot read; save it as UTF-8, or name a related "
        "encoding with --encoding",
        source_.name(), encoding);
  }
  is_guessed_ = !encoding.starts_with("UTF-");
}

bool TextDecoder::read(std::string& text) {
  if (at_end_) return false;
  bytes_.clear();
  append_block();
  choose_converter();
  bool is_valid = true;
  if (converter_) {
    is_valid = converter_->convert(bytes_, at_end_, text);
    erase_marks(text);
  } else {
    text.swap(bytes_);
  }
  if (text.find('\0') != std::string::npos) {
    fail(
        "{} is not a text file; save it from its program as CSV or text. For UTF-16 without a "
        "byte order mark, give --encoding utf-16le",
        source_.name());
  }
  if (is_guessed_) {
    const std::size_t misread = find_misreading(text, converter_->name);
    is_valid = is_valid && misread == std::string::npos;
    text.resize(std::min(misread, text.size()));
  }
  for (auto at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) ++line_;
  if (!is_valid) {
    fail(
        "{}, line {}: these bytes are not {}; save the whole file as UTF-8, or name its encoding "
        "with --encoding",
        source_.name(), line_, printable(converter_->name));
  }
  if (is_guessed_ && on_note_) {
    std::exchange(on_note_,
                  nullptr)(fmt::format("read {} as {}, as in {} (--encoding overrules this)",
                                       source_.name(), converter_->name, quote(sample_word(text))));
  }
  return true;
}

}  // namespace conet
