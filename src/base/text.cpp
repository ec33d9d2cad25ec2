// Wording for messages. Comparing users' texts is in spelling.cpp.
#include "conet/text.hpp"

#include <fmt/format.h>
#include <unicode/utf8.h>

namespace conet {
namespace {

bool is_unsafe(UChar32 character) {
  const auto within = [&](UChar32 low, UChar32 high) {
    return character >= low && character <= high;
  };
  return within(0, 0x1F) || within(0x7F, 0x9F) || within(0x2028, 0x202E) ||
         within(0x2066, 0x2069) || within(0xFFFE, 0xFFFF);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 character = 0;
    U8_NEXT(bytes, next, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character == '\n') {
      result += "\\n";
    } else if (character == '\t') {
      result += "\\t";
    } else if (character < 0) {
      for (std::size_t at = start; at < next; ++at) result += fmt::format("\\x{:02x}", bytes[at]);
    } else if (is_unsafe(character)) {
      result += fmt::format("\\u{:04x}", character);
    } else {
      result += text.substr(start, next - start);
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  // Enough to recognise a name, while a cell of a megabyte still makes a short message.
  std::size_t size = 80;
  if (text.size() <= size) return "'" + printable(text) + "'";
  while (size > 0 && U8_IS_TRAIL(text[size])) --size;
  return "'" + printable(text.substr(0, size)) + "…'";
}

std::string escape_markup(std::string_view text) {
  std::string result;
  for (const char byte : printable(text)) {
    switch (byte) {
      case '&':
        result += "&amp;";
        break;
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '"':
        result += "&quot;";
        break;
      case '\'':
        result += "&#39;";
        break;
      default:
        result += byte;
    }
  }
  return result;
}

std::string with_commas(std::uint64_t number) {
  return fmt::to_string(fmt::group_digits(number));
}

std::string percent(double probability) {
  if (probability > 0 && probability < 0.005) return "<1%";
  if (probability < 1 && probability >= 0.995) return ">99%";
  return fmt::format("{:.0f}%", 100 * probability);
}

std::string count_of(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string join_words(const std::vector<std::string>& words, std::string_view conjunction) {
  if (words.size() < 2) return join(words, "");
  return fmt::format("{} {} {}", join({words.begin(), words.end() - 1}, ", "), conjunction,
                     words.back());
}

}  // namespace conet
