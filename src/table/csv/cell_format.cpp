// A format such as "RAL "0000 is cut into its codes and the texts between them (ECMA-376, part 1).
// Dates and times come out in one form, whatever the country's order and marks.
#include "table/csv/cell_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "table/cells/dates.hpp"
#include "table/cells/numbers.hpp"

namespace conet {
namespace {

/// Of a format's first section, which is for positive numbers.
struct Format {
  explicit Format(std::string_view code) {
    constexpr std::string_view letters = "0#?.,ymdhse/";
    if (spelling_key(code) == "general") return;
    for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
      const char byte = code[at];
      const auto lower = static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
      if (byte == '"' || byte == '[') {
        const std::size_t end = std::min(code.find(byte == '"' ? '"' : ']', at + 1), code.size());
        const std::string_view inner = code.substr(at + 1, end - at - 1);
        // [$€-407] is a currency, [h] counts hours, and [Red] shows nothing.
        if (byte == '"') texts.back() += inner;
        if (byte == '[' && inner.starts_with('$'))
          texts.back() += inner.substr(1, inner.find('-') - 1);
        at = end;
      } else if (spelling_key(code.substr(at, 7)) == "general") {
        add_code('#');
        at += 6;
      } else if (byte == '\\' || byte == '_' || byte == '*') {
        if (++at < code.size() && byte == '\\') texts.back() += code[at];
      } else if (letters.find(lower) != std::string_view::npos) {
        add_code(lower);
      } else {
        texts.back() += byte;
        is_percentage = is_percentage || byte == '%';
      }
    }
  }

  void add_code(char code) {
    codes += code;
    texts.emplace_back();
  }
  [[nodiscard]] bool has(std::string_view any) const {
    return codes.find_first_of(any) != std::string::npos;
  }

  std::string codes;
  /// Before each code, and behind the last.
  std::vector<std::string> texts{""};
  bool is_percentage = false;
};

std::string show_date(double number, const Format& format, int day_of_1970) {
  if (!format.has("yd") && format.has("hs")) {
    const auto seconds = std::llround(number * 86'400);
    const std::string minutes = fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    return format.has("s") ? fmt::format("{}:{:02}", minutes, seconds % 60) : minutes;
  }
  std::string day = reading::date_text(static_cast<std::int32_t>(number) - day_of_1970);
  if (format.has("d")) return day;
  if (format.has("y")) return day.substr(0, format.has("m") ? 7 : 4);
  const auto letters = std::ranges::count(format.codes, 'm');
  if (letters < 3) return day.substr(5, 2);
  return reading::month_name(std::stoul(day.substr(5, 2))).substr(0, letters == 3 ? 3 : day.size());
}

}  // namespace

std::string_view built_in_format(int id) {
  if (id == 2 || id == 4 || id == 39 || id == 40) return "0.00";
  if (id == 9 || id == 10) return id == 9 ? "0%" : "0.00%";
  if (id == 17) return "mmm-yy";
  if (id == 18 || id == 20 || id == 32) return "h:mm";
  if (id == 19 || id == 21 || id == 33 || (id >= 45 && id <= 47)) return "h:mm:ss";
  // Western and East Asian.
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return is_date ? "yyyy-mm-dd" : "";
}

ShownCell show_number(double number, std::string_view code, int day_of_1970) {
  constexpr double last_day = 2'958'465;  // 9999-12-31
  Format format(code);
  if (format.has("ymdhs") && !format.has("#") && number >= 0 && number <= last_day + 1)
    return {show_date(number, format, day_of_1970)};
  // Exponents, fractions and thousands that are scaled away would show another number.
  if (format.has("ymdhse/") || format.codes.ends_with(',') || !format.has("0#"))
    format = Format("");
  const double shown = std::abs(number) * (format.is_percentage ? 100 : 1);
  std::string digits = reading::number_text(shown < 1e9 ? std::round(shown * 1e6) / 1e6 : shown);
  const std::string sign = number < 0 && digits != "0" ? "-" : "";
  if (format.codes.empty()) return {sign + digits, true};

  const std::string_view codes = format.codes;
  const std::string_view whole = codes.substr(0, codes.find('.'));
  const auto width = static_cast<std::size_t>(std::ranges::count(whole, '0'));
  const auto decimals = static_cast<std::size_t>(std::ranges::count(codes, '0')) - width;
  if (decimals > 0 && digits.find('.') == std::string::npos) digits += '.';
  const std::size_t point = std::min(digits.find('.'), digits.size());
  if (decimals > 0) digits.resize(std::max(digits.size(), point + 1 + decimals), '0');
  digits.insert(0, width - std::min(width, point), '0');
  // Text among the digits, as in 000\-000, makes a code.
  bool is_number = true;
  for (std::size_t at = whole.size(); at-- > 1 && width == codes.size();) {
    digits.insert(std::max(point, width) - (width - at), format.texts[at]);
    is_number = is_number && format.texts[at].empty();
  }
  return {tidy(sign + format.texts.front() + digits + format.texts.back()), is_number};
}

}  // namespace conet
