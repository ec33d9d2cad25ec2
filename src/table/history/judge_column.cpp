// A column is tested in this order: people, dates, times, measurements, lists, and rare values. One
// that passes none of these holds plain categories. What is certain is acted on. A sign that
// options may have too only raises a doubt. The rules are our own.
#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"
#include "table/history/column_kinds.hpp"
#include "table/history/column_plan.hpp"

namespace conet::reading {
namespace {

/// Up to so many frequent values are a choice, even under a name such as "contact" or "street".
constexpr std::size_t handful = 4;
/// Longer values can say who somebody is.
constexpr std::size_t short_code = 4;

constexpr std::string_view people_words =
    " customer cust client buyer purchaser recipient username login employee salesperson salesman "
    "surname forename firstname lastname fullname givenname customername customerid userid email "
    "postcode zipcode postal iban ssn passport birth birthday birthdate dob by soldto shipto "
    "billto rep "
    "kunde kunden kundenname kundennummer kundennr käufer verkäufer besteller vorname nachname "
    "anschrift plz geburtsdatum prénom courriel cliente apellido apellidos correo klant klient "
    "клиент фио имя 氏名 顧客 姓名 客户 ";
/// Options have these names too.
constexpr std::string_view two_sided_words =
    " name nom nombre naam contact person user member owner manager mail address adresse "
    "dirección street strasse zip phone telephone tel mobile fax telefon telefonnummer handy "
    "téléphone teléfono order invoice auftrag ";

ColumnPlan left_out(std::string why, bool is_private = false) {
  return {.use = Use::left_out, .remark = std::move(why), .is_private = is_private};
}

ColumnPlan in_doubt(std::string why, std::vector<std::string_view> choices = {"keep"}) {
  return {.use = Use::ignored, .remark = std::move(why), .choices = std::move(choices)};
}

/// The word that says what a column holds: "type" in "customer type", "customer" in "customer no".
std::string head_of(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (is_among(join(words, ""), people_words)) return join(words, "");
  std::erase_if(words, [](const std::string& word) {
    return is_among(word,
                    " id no nr num number nummer code key ref reference hash name names of de "
                    "du billing shipping delivery home work line account ");
  });
  return words.empty() ? (has_word(name, " name ") ? "name" : "") : words.back();
}

bool has_email(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == 0 || at == std::string_view::npos || text[at - 1] == ' ') return false;
  const std::string_view domain = text.substr(at + 1, text.find(' ', at) - at - 1);
  const std::size_t point = domain.rfind('.');
  return point != std::string_view::npos && point > 0 && point + 2 < domain.size() &&
         is_letter(domain[point + 1]) && is_letter(domain[point + 2]);
}

/// A long number, or a few words like "Anna Berg", "Berg, A." or "anna.berg".
bool may_be_person(std::string_view text) {
  if (std::ranges::count_if(text, is_digit) >= 7) return true;
  const auto is_lower = [&](std::size_t at) { return text[at] >= 'a' && text[at] <= 'z'; };
  const auto fits = [](char byte) {
    return is_letter(byte) || std::string_view(" ,.'-").find(byte) != std::string_view::npos;
  };
  const std::size_t last = text.find_last_of(" .", text.size() - 2);
  return last != std::string_view::npos && std::ranges::all_of(text, fits) &&
         words_of(text).size() <= 5 && (text[last] == '.' || (!is_lower(0) && !is_lower(last + 1)));
}

bool is_prose(std::string_view text) {
  return std::ranges::count(text, ' ') >= 2 || may_be_person(text);
}

/// The share of the values that pass, from a sample that keeps a column of a million texts quick.
template <typename Test>
double share_of(const Tally& values, const Test& test) {
  double passed = 0;
  double tried = 0;
  for (std::size_t index = 0; index < values.size(); index += values.size() / 2'000 + 1, ++tried)
    passed += test(values[index].first) ? 1 : 0;
  return tried == 0 ? 0 : passed / tried;
}

std::size_t count_rare(const Tally& values) {
  return static_cast<std::size_t>(std::ranges::count(values, 1, &Tally::value_type::second));
}

std::optional<ColumnPlan> judge_name(const RawColumn& column, const Tally& values) {
  if (std::ranges::any_of(values, has_email, &Tally::value_type::first))
    return left_out("it holds email addresses", true);
  const auto is_kind = [](const std::string& text) {
    return says_yes(text) || says_no(text) ||
           is_among(spelling_key(text),
                    " private business fleet retail trade corporate company "
                    "consumer commercial b2b b2c new returning existing privat gewerblich ");
  };
  const std::string head = head_of(column.name);
  const bool is_two_sided = is_among(head, two_sided_words);
  if (values.empty() || (values.size() <= 2 * handful && share_of(values, is_kind) >= 0.5))
    return {};
  if (is_among(head, people_words) ||
      (is_two_sided && values.size() > handful && share_of(values, is_prose) >= 0.5))
    return left_out("its name says that it is about people or single orders", true);
  if (count_rare(values) > 0 &&
      is_among(head, " comment comments note notes remark remarks engraving bemerkung kommentar "))
    return left_out("it holds free text", true);
  return {};
}

/// For values that are no dates and no measurements.
std::optional<ColumnPlan> judge_rarity(const Tally& values, std::size_t rows) {
  std::size_t long_ones = 0;
  bool has_prose = false;
  for (const auto& [text, uses] : values) {
    if (uses > 1 || text.size() <= short_code) continue;
    has_prose = has_prose || is_prose(text);
    if (++long_ones > handful) break;
  }
  // In a few rows, any value is rare.
  const bool shows = (rows >= 10 && long_ones > handful) || (rows >= 30 && has_prose);
  if (!shows || 2 * count_rare(values) <= values.size()) return {};
  return in_doubt("its values mostly occur once, as names and notes do");
}

/// A short history shows each of a few hundred codes once, but order numbers leave few gaps.
bool are_scattered_codes(const Tally& values) {
  std::vector<double> numbers;
  for (const auto& [text, uses] : values) {
    if (!parse_number(text) || text.size() > 3) return false;
    numbers.push_back(parse_number(text).value_or(0));
  }
  const auto [least, most] = std::ranges::minmax(numbers);
  return most - least > 2 * static_cast<double>(values.size()) && !std::ranges::is_sorted(numbers);
}

/// A few people seldom share a name, where options share words such as "Cab" or "Leather".
bool have_own_words(const Tally& values) {
  std::set<std::string> words;
  for (const auto& [text, uses] : values) {
    for (const std::string& word : words_of(text)) words.insert(word);
  }
  return words.size() + 1 >= 2 * values.size();
}

std::optional<ColumnPlan> judge_values(const RawColumn& column, const Tally& values,
                                       std::size_t rows, bool are_merged) {
  if (column.is_truncated || values.size() > limits::values_per_attribute)
    return left_out(
        "it has more values than the limit of " + with_commas(limits::values_per_attribute), true);
  if (names_option(column.name)) return are_merged ? std::nullopt : judge_rarity(values, rows);
  if (is_identifier(values.size(), column.filled()) && !are_scattered_codes(values))
    return left_out("its cells are nearly all distinct", true);
  if (std::optional<ColumnPlan> doubt = judge_rarity(values, rows)) return doubt;
  const std::string head = head_of(column.name);
  if (is_among(head, two_sided_words) &&
      (values.size() > handful || share_of(values, is_prose) > 0.5))
    return in_doubt("its name may be about people or single orders");
  const bool are_enough = has_word(column.name, people_words) || values.size() >= 3 * handful ||
                          (values.size() > handful && have_own_words(values));
  if (are_enough && share_of(values, may_be_person) >= 0.8)
    return in_doubt("its values have the form of people's names or numbers");
  const auto is_short = [](const std::string& text) { return text.size() <= short_code; };
  if (values.size() >= (share_of(values, is_short) >= 0.9 ? 1'000 : 100))
    return in_doubt("it has as many values as a column of customers");
  return {};
}

ColumnPlan judge_numbers(const RawColumn& column, const Tally& values) {
  const std::string unit = read_number(values[0].first).unit;
  if (2 * count_rare(values) > values.size()) {
    if (is_currency(unit) || names_money(column.name))
      return left_out("it holds each order's own amount, which is learnt only with --numeric");
    if (!is_measure(unit) && !names_measurement(column.name))
      return in_doubt("its numbers mostly occur once", {"numeric"});
  }
  return {.use = Use::number};
}

}  // namespace

ColumnPlan judge_column(const RawColumn& column, const RawTable& table,
                        const HistoryOptions& options, bool must_stay) {
  const Tally values = column.tally();
  if (!must_stay) {
    const std::optional<ColumnPlan> plan = judge_name(column, values);
    if (plan && names_order_date(column.name) == 0) return *plan;
    const Verdict dates = looks_like_dates(column);
    if (dates == Verdict::yes) return {.use = Use::date};
    if (dates == Verdict::perhaps) return in_doubt("its numbers may be dates", {"date", "keep"});
    if (looks_like_times(column)) return left_out("it holds times of day");
  }
  const Verdict number = looks_like_measurements(column);
  if (number == Verdict::yes)
    return must_stay ? ColumnPlan{Use::number} : judge_numbers(column, values);
  const Verdict list = number == Verdict::no ? looks_like_lists(column) : Verdict::no;
  if (list == Verdict::yes) {
    if (must_stay || !judge_rarity(tally_items(column), table.rows())) return {.use = Use::list};
    return in_doubt("it holds lists whose items mostly occur once", {"multi"});
  }
  if (must_stay) return {};
  std::optional<ColumnPlan> plan =
      judge_values(column, values, table.rows(), options.count_as == "orders");
  if (!plan && list == Verdict::perhaps)
    return {.remark = "it may hold lists (--multi says so, and --keep confirms it as it is)"};
  if (plan && !plan->choices.empty() && (list != Verdict::no || number != Verdict::no))
    plan->choices.emplace_back(list != Verdict::no ? "multi" : "numeric");
  if (plan || number == Verdict::no) return plan.value_or(ColumnPlan());
  return {.remark =
              "it may be a measurement (--numeric says so, --unknown names cells that were not "
              "recorded, and --keep confirms it as it is)"};
}

}  // namespace conet::reading
