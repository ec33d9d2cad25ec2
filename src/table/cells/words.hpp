// The words of a column's name, and what they suggest about the column.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace conet::reading {

inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

/// A byte of an ASCII letter, or of any character beyond ASCII.
inline bool is_letter(char byte) {
  return (byte & 0x80) != 0 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/// The runs of letters, in lower case: "customerID", "Customer id" and "CUSTOMER_ID" are alike.
std::vector<std::string> words_of(std::string_view text);

/// `vocabulary` has a space before and after each of its words.
bool is_among(std::string_view word, std::string_view vocabulary);
bool has_word(std::string_view text, std::string_view vocabulary);

/// "van" for "van.". Dots alone, as in "...", stay.
std::string_view without_full_stop(std::string_view cell);

/// "#N/A", "#REF!" or "#WERT!"
bool is_spreadsheet_error(std::string_view cell);
/// "NaN" or "NULL": what programs write for a number that they do not have.
bool says_missing(std::string_view cell);
/// "yes", "x" or "TRUE"
bool says_yes(std::string_view cell);
/// "no", "0" or "FALSE"
bool says_no(std::string_view cell);

/// "net price"
bool names_money(std::string_view name);
/// "width", "weight_kg"
bool names_measurement(std::string_view name);
/// "article no", "RAL", "version": its numbers are labels.
bool names_code(std::string_view name);
/// "colour", "model": a part of a product, of which there may be very many.
bool names_option(std::string_view name);

}  // namespace conet::reading
