#include "codec/search/column_form.hpp"

#include <algorithm>
#include <limits>

#include "codec/search/code_length.hpp"
#include "codec/search/dictionary.hpp"
#include "codec/table/digits.hpp"

namespace conet::codec {
namespace {

constexpr double bits_per_digit = 3.3219;

/// Roughly what the text model would take. A start that is shared with the string before is nearly
/// free, and so is punctuation that stays in its place.
double spelling_bits(const StringList& strings) {
  double bits = 0;
  std::string_view last;
  for (std::size_t index = 0; index < strings.size(); ++index) {
    const std::string_view text = strings[index];
    std::size_t place =
        std::mismatch(text.begin(), text.end(), last.begin(), last.end()).first - text.begin();
    bits += place == text.size() ? 1 : 2.5;
    for (; place < text.size(); ++place) {
      const bool is_kept =
          text[place] == wildcard || (place < last.size() && last[place] == text[place]);
      const bool is_run = place >= 3 && text.substr(place - 3, 3) == text.substr(place - 2, 3);
      bits += is_run ? 0.2 : is_digit(text[place]) ? 3.6 : is_kept ? 0.2 : 2.5;
    }
    last = text;
  }
  return bits;
}

/// What the symbols would take if only their frequencies and their repeats were known.
double symbol_bits(const Column& column) {
  std::vector<double> counts(column.form.values);
  const auto rows = column.symbols.rows();
  double changes = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row > 0 && rows[row] == rows[row - 1]) continue;
    ++counts[rows[row]];
    ++changes;
  }
  const auto weighted_log = [](double count) { return count > 0 ? count * quick_log2(count) : 0; };
  const auto total = static_cast<double>(rows.size());
  double bits = weighted_log(total) - weighted_log(total - changes);
  for (const double count : counts) {
    bits += 1 + quick_log2(count) / 2 - weighted_log(count);
    // A value's first appearance needs no symbol where it gets the next number.
    if (!column.form.sorted) bits -= quick_log2(changes / count) * 0.8;
  }
  return bits;
}

/// Keeps the cheapest of the forms that it is offered.
class FormChoice {
 public:
  explicit FormChoice(double bits_to_beat) : bits_(bits_to_beat) {}

  /// Returns the form's price.
  double offer(std::optional<Column> column, bool steps, std::string digits = {}) {
    if (!column) return std::numeric_limits<double>::infinity();
    column->form.steps = steps;
    column->form.rounded = !digits.empty();
    column->digits = std::move(digits);
    double dictionary_bits = spelling_bits(column->strings);
    if (column->form.sorted && column->form.values > 8) {
      const double stepped_bits = spelling_bits(to_steps(column->strings));
      column->form.dictionary_steps = stepped_bits < dictionary_bits;
      dictionary_bits = std::min(dictionary_bits, stepped_bits);
    }
    const double bits = dictionary_bits + symbol_bits(*column) +
                        bits_per_digit * static_cast<double>(column->digits.size());
    if (bits < bits_) {
      bits_ = bits;
      best_ = std::move(column);
    }
    return bits;
  }

  /// Keeps more and more digits, for as long as that pays.
  void offer_roundings(const StringList& cells, bool steps) {
    double last_bits = std::numeric_limits<double>::infinity();
    for (int kept = 1; kept <= 4; ++kept) {
      auto rounded = round_off(cells, kept);
      if (!rounded || rounded->digits.empty()) return;
      const double bits = offer(build_dictionary(rounded->patterns, cells.size() / 2), steps,
                                std::move(rounded->digits));
      if (bits >= last_bits) return;
      last_bits = bits;
    }
  }

  std::optional<Column> best() && { return std::move(best_); }

 private:
  double bits_;
  std::optional<Column> best_;
};

bool has_many_digits(const StringList& cells) {
  std::size_t with_digits = 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    const auto digits = static_cast<std::size_t>(std::count_if(cell.begin(), cell.end(), is_digit));
    with_digits += digits > 0 && cell.size() < 12 + 2 * digits ? 1 : 0;
  }
  return with_digits * 3 > cells.size();
}

bool mostly_steps(const StringList& steps) {
  std::size_t restarts = 0;
  for (std::size_t row = 0; row < steps.size(); ++row) restarts += steps[row][0] == '=' ? 1 : 0;
  return restarts * 4 <= steps.size();
}

}  // namespace

Column choose_form(StringList cells) {
  const std::size_t rows = cells.size();
  auto categories = build_dictionary(cells, rows - rows / 8);
  // Other columns predict true categories far better than any price here can tell.
  if (categories && categories->form.values <= std::max<std::size_t>(8, rows / 16)) {
    FormChoice only(std::numeric_limits<double>::infinity());
    only.offer(std::move(categories), false);
    return *std::move(only).best();
  }
  FormChoice choice(categories && !categories->form.sorted ? std::numeric_limits<double>::infinity()
                                                           : spelling_bits(cells));
  choice.offer(std::move(categories), false);
  if (has_many_digits(cells)) {
    choice.offer_roundings(cells, false);
    if (const StringList steps = to_steps(cells); mostly_steps(steps)) {
      choice.offer(build_dictionary(steps, rows / 2), true);
      choice.offer_roundings(steps, true);
    }
  }
  if (auto best = std::move(choice).best()) return *std::move(best);
  return {.strings = std::move(cells)};
}

}  // namespace conet::codec
