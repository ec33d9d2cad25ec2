// Sees whether a table has several rows for each order. It is never read so unasked: the run stops
// and gives both readings.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/fail.hpp"
#include "table/cells/dates.hpp"
#include "table/cells/words.hpp"
#include "table/history/rows.hpp"

namespace conet::reading {
namespace {

using Columns = std::vector<const RawColumn*>;

class LongFormSigns {
 public:
  /// The first rows are enough to see a table's form, and no column is truncated in them.
  explicit LongFormSigns(const RawTable& table)
      : rows_(std::min<std::size_t>(table.rows(), 5'000)) {
    for (const RawColumn& column : table.columns) {
      if (2 * column.filled() >= table.rows()) filled_.push_back(&column);
      if (column.filled() >= table.rows()) full_.push_back(&column);
    }
  }

  /// The names for --long, if `name` is its second column.
  std::vector<std::string> find(const RawColumn* name) {
    const bool says_name = has_word(
        name->name,
        " attribute attr name feature features option characteristic key field property variable "
        "parameter item lineitem merkmal attribut ");
    // A search by shape costs the cube of the columns, and long form has few.
    const bool is_narrow = filled_.size() <= 7;
    if (!(says_name || is_narrow) || std::ranges::count(filled_, name) == 0) return {};
    const RawColumn* order = find_order(name);
    if (order == nullptr) return {};
    for (const RawColumn* value : filled_) {
      if (value == name || value == order) continue;
      const bool says_both = says_name && names_value_of(value->name, name->name);
      const RawColumn* line = says_both ? find_line(order, name, value) : nullptr;
      if (line != nullptr) return {order->name + "+" + line->name, name->name, value->name};
      if (says_both ? 2 * distinct({order, name}) >= rows_
                    : is_narrow && has_shape(order, name, value))
        return {order->name, name->name, value->name};
    }
    const bool says_order = has_word(order->name, " order id configuration config quote auftrag ");
    const bool are_numbered =
        distinct({order}) >= least_orders && is_in_runs(order) && !names_option(order->name);
    if (says_name && (says_order || are_numbered) && 10 * distinct({order, name}) >= 9 * rows_)
      return {order->name, name->name};
    return {};
  }

 private:
  /// Fewer orders could take a shape by chance.
  static constexpr std::size_t least_orders = 20;

  /// "Option Value" for "Option Name", but not "Tax Value".
  static bool names_value_of(std::string_view value, std::string_view name) {
    constexpr std::string_view value_words = " value val choice wert valeur valor ";
    return has_word(value, value_words) &&
           std::ranges::all_of(words_of(value), [&](const auto& word) {
             return is_among(word, value_words) || has_word(name, " " + word + " ");
           });
  }

  std::size_t distinct(const Columns& columns) {
    const auto [entry, is_new] = distinct_.try_emplace(columns);
    std::unordered_set<std::uint64_t> keys;
    for (std::size_t row = 0; row < rows_ && is_new; ++row) {
      std::uint64_t key = 0;
      for (const RawColumn* column : columns) key = key << 20 | (*column)[row];
      keys.insert(key);
    }
    return entry->second += keys.size();
  }

  /// Whether the rows of each value stand together.
  bool is_in_runs(const RawColumn* column) {
    std::size_t runs = 1;
    for (std::size_t row = 1; row < rows_; ++row)
      runs += (*column)[row] != (*column)[row - 1] ? 1 : 0;
    return runs == distinct({column});
  }

  /// The column of orders comes again, but least often with the same name.
  const RawColumn* find_order(const RawColumn* name) {
    const RawColumn* best = nullptr;
    const auto merit = [&](const RawColumn* order) {
      return std::pair(distinct({order, name}), distinct({order}));
    };
    for (const RawColumn* order : full_) {
      if (order == name || rows_ == 0 || 4 * distinct({order}) > 3 * rows_ ||
          read_date(order->text_at(0)).is_date() ||
          (distinct({order}) <= distinct({name}) && !is_in_runs(order)))
        continue;
      if (best == nullptr || merit(order) > merit(best)) best = order;
    }
    return best;
  }

  /// Where an order has a name several times: the column that numbers its products.
  const RawColumn* find_line(const RawColumn* order, const RawColumn* name,
                             const RawColumn* value) {
    for (const RawColumn* line : full_) {
      // A column that numbers the rows themselves leaves one name on each line.
      if (line != value && 2 * distinct({order, line}) <= rows_ &&
          distinct({order, line, name}) > distinct({order, name}) &&
          10 * distinct({order, line, name}) >= 9 * rows_)
        return line;
    }
    return nullptr;
  }

  /// Without help from the header: nearly every order has most names once, and a value tells its
  /// name. The shares leave room for lists and gaps, and for values such as "yes" that names share.
  bool has_shape(const RawColumn* order, const RawColumn* name, const RawColumn* value) {
    const std::size_t orders = distinct({order});
    const std::size_t names = distinct({name});
    const std::size_t values = distinct({value});
    const std::size_t cells = distinct({order, name});
    const std::size_t pairs = distinct({name, value});
    const bool is_grid = 10 * cells >= 8 * rows_ && 10 * cells >= 7 * orders * names;
    return orders >= least_orders && names >= 2 && is_grid && values > names &&
           2 * values < rows_ && 10 * pairs <= 6 * names * values && pairs <= values + 2 * names;
  }

  std::size_t rows_;
  /// The columns with a text in half of the rows, and in all.
  Columns filled_;
  Columns full_;
  std::map<Columns, std::size_t> distinct_;
};

}  // namespace

void refuse_long_form(const RawTable& table, const HistoryOptions& options) {
  std::vector<std::string> names = names_of(options.declared.attributes);
  for (const auto* more : {&options.keep, &options.columns, &options.remembered.keep})
    names.insert(names.end(), more->begin(), more->end());
  const NameIndex settled(names);
  names = columns_with_roles(options);
  names.insert(names.end(), options.remembered.ignore.begin(), options.remembered.ignore.end());
  const NameIndex has_role(names);
  LongFormSigns signs(table);
  std::vector<std::string> found;
  for (const RawColumn& name : table.columns) {
    std::vector<std::string> form =
        settled.find(name.name) ? std::vector<std::string>() : signs.find(&name);
    if (form.size() > found.size() && (form.size() == 3 || !has_role.find(form[0])))
      found = std::move(form);
  }
  if (found.empty()) return;
  fail(
      "the table seems to have several rows for each order. If they describe one product together, "
      "read it with {}; if each row is a whole product, with {}",
      option_text("long", found),
      found.size() == 2 ? option_text("ignore", {found[0]}) : option_text("keep", {found[1]}));
}

}  // namespace conet::reading
