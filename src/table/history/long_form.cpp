// Long form has a row for each order and attribute:
//
//   order,attribute,value          order,colour,extras
//   17,colour,red            ->    17,red,tow bar; roof rack
//   17,extras,tow bar
//   17,extras,roof rack
#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "table/cells/words.hpp"
#include "table/column_names.hpp"
#include "table/fields.hpp"
#include "table/history/rows.hpp"

namespace conet::reading {
namespace {

/// The first rows are enough to see a table's form, and no column is truncated in them.
constexpr std::size_t inspected_rows = 5'000;

std::size_t distinct_pairs(const RawColumn& left, const RawColumn& right) {
  std::unordered_set<std::uint64_t> pairs;
  for (std::size_t row = 0; row < std::min(left.size(), inspected_rows); ++row) {
    pairs.insert((std::uint64_t{left[row]} << 32) | right[row]);
  }
  return pairs.size();
}

/// The signs of long form, by pairs of columns.
class LongFormSigns {
 public:
  explicit LongFormSigns(const RawTable& table)
      : table_(table), rows_(std::min(table.rows(), inspected_rows)) {
    for (const RawColumn& column : table.columns)
      distinct_.push_back(distinct_pairs(column, column));
  }

  /// The column of orders: it comes again, but seldom with the same name. Of several, the finest.
  [[nodiscard]] std::optional<std::size_t> find_order(std::size_t name, std::size_t value) const {
    std::optional<std::size_t> best;
    for (std::size_t order = 0; order < distinct_.size(); ++order) {
      if (order == name || order == value || 3 * distinct_[order] > 2 * rows_ + 1) continue;
      if (2 * pairs(order, name) < rows_) continue;
      if (!best || distinct_[order] > distinct_[*best]) best = order;
    }
    return best;
  }

  /// Without help from the header: nearly every order has most names once, and a value tells its
  /// name. The shares leave room for lists and gaps, and for values such as "yes" that names share.
  [[nodiscard]] bool has_shape(std::size_t order, std::size_t name, std::size_t value) const {
    // Fewer orders could take this shape by chance.
    constexpr std::size_t least_orders = 20;
    const std::size_t orders = distinct_[order];
    const std::size_t names = distinct_[name];
    const std::size_t values = distinct_[value];
    const std::size_t filled = pairs(order, name);
    const bool is_grid = 10 * filled >= 8 * rows_ && 10 * filled >= 7 * orders * names;
    return orders >= least_orders && names >= 2 && is_grid && values > names &&
           2 * values < rows_ && 10 * pairs(name, value) <= 6 * names * values &&
           pairs(name, value) <= values + 2 * names;
  }

  [[nodiscard]] bool is_once_each(std::size_t order, std::size_t name) const {
    return 100 * pairs(order, name) >= 98 * rows_;
  }

 private:
  [[nodiscard]] std::size_t pairs(std::size_t left, std::size_t right) const {
    const auto [entry, is_new] = pairs_.try_emplace(std::minmax(left, right));
    if (is_new) entry->second = distinct_pairs(table_.columns[left], table_.columns[right]);
    return entry->second;
  }

  const RawTable& table_;
  std::size_t rows_;
  std::vector<std::size_t> distinct_;
  mutable std::map<std::pair<std::size_t, std::size_t>, std::size_t> pairs_;
};

/// The columns for --long, or none.
std::vector<std::size_t> find_long_form(const RawTable& table,
                                        const std::vector<bool>& is_settled) {
  constexpr std::string_view name_words =
      " attribute attr name feature features option characteristic key field property variable "
      "parameter merkmal attribut ";
  // A search by shape costs the cube of the columns, and long form has few.
  const bool is_narrow = table.columns.size() <= 7;
  std::optional<LongFormSigns> signs;
  std::vector<std::size_t> selections;
  for (std::size_t name = 0; name < table.columns.size(); ++name) {
    const bool says_name = has_word(table.columns[name].name, name_words);
    for (std::size_t value = 0; value < table.columns.size() && (says_name || is_narrow); ++value) {
      const bool says_both =
          says_name && has_word(table.columns[value].name, " value val choice wert valeur valor ");
      if (is_settled[name] || !(says_both || is_narrow)) continue;
      if (!signs) signs.emplace(table);
      const std::optional<std::size_t> order = signs->find_order(name, value);
      if (!order) continue;
      if (value != name && (says_both || signs->has_shape(*order, name, value)))
        return {*order, name, value};
      const bool says_order =
          has_word(table.columns[*order].name, " order id configuration config quote auftrag ");
      if (value == name && says_name && says_order && signs->is_once_each(*order, name))
        selections = {*order, name};
    }
  }
  return selections;
}

/// Each order's rows, with the orders as they first appear.
std::vector<std::vector<std::size_t>> rows_by_order(const RawTable& table, const RawColumn& order) {
  std::vector<std::vector<std::size_t>> orders;
  std::vector<std::size_t> position(order.texts.size(), SIZE_MAX);
  std::unordered_map<std::string, std::size_t> by_key;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (order[row] < RawColumn::first_text)
      fail("{}: the column {} names no order", table.place(row), quote(order.name));
    if (position[order[row]] == SIZE_MAX) {
      // 17.0 is order 17, but letter case may be all that tells two order numbers apart.
      std::string key = narrow(order.text_at(row));
      if (key.ends_with(".0")) key.resize(key.size() - 2);
      const auto [entry, is_new] = by_key.emplace(std::move(key), orders.size());
      position[order[row]] = entry->second;
      if (is_new) orders.emplace_back();
    }
    orders[position[order[row]]].push_back(row);
  }
  return orders;
}

class Pivot {
 public:
  Pivot(RawTable& table, const HistoryOptions& options)
      : table_(table),
        order_(table.column(options.long_form[0])),
        name_(table.column(options.long_form[1])),
        value_(table.column(options.long_form.back())),
        orders_(rows_by_order(table, order_)) {}

  void run() {
    std::vector<RawColumn> columns;
    for (const RawColumn& column : table_.columns) {
      if (&column == &name_) {
        std::ranges::move(attribute_columns(), std::back_inserter(columns));
      } else if (&column == &order_) {
        columns.push_back(copy_without_cells(column));
        for (const auto& rows : orders_) columns.back().push_back(column[rows[0]]);
      } else if (&column != &value_) {
        if (std::optional<RawColumn> wide = per_order(column)) columns.push_back(std::move(*wide));
      }
    }
    std::vector<RawTable::Origin> origins;
    origins.reserve(orders_.size());
    for (const std::vector<std::size_t>& rows : orders_) origins.push_back(table_.origins[rows[0]]);
    table_.columns = std::move(columns);
    table_.origins = std::move(origins);
    table_.repeats.clear();
    table_.count_uses();
  }

 private:
  static RawColumn copy_without_cells(const RawColumn& column) {
    RawColumn copy(column.name);
    copy.kind = column.kind;
    copy.type = column.type;
    copy.texts = column.texts;
    copy.is_truncated = column.is_truncated;
    return copy;
  }

  /// A date or a market stands on each of an order's rows, or on just one.
  std::optional<RawColumn> per_order(const RawColumn& column) {
    RawColumn wide = copy_without_cells(column);
    for (const std::vector<std::size_t>& rows : orders_) {
      Code code = RawColumn::empty;
      for (const std::size_t row : rows) {
        if (code >= RawColumn::first_text && column[row] >= RawColumn::first_text &&
            column[row] != code) {
          const std::string fault =
              fmt::format("column {} differs within one order", quote(column.name));
          if (column.is_needed) fail("{}: {}", table_.place(row), fault);
          table_.notes.push_back(
              fmt::format("{}, and was left out ({})", fault, table_.place(row)));
          return std::nullopt;
        }
        code = std::max(code, column[row]);
      }
      wide.push_back(code);
    }
    return wide;
  }

  /// Numbers the names, whose spellings may vary, and makes their columns.
  std::vector<RawColumn> name_columns(std::vector<std::size_t>& column_of) const {
    std::vector<RawColumn> columns;
    std::map<std::string, std::size_t> by_key;
    column_of.assign(name_.texts.size(), 0);
    std::vector<std::uint64_t> name_uses;
    for (const Code code : name_.used_codes()) {
      const std::string& name = &value_ == &name_ ? name_.name : name_.texts[code];
      const auto [entry, is_new] =
          by_key.emplace(spelling_key(without_full_stop(name)), columns.size());
      column_of[code] = entry->second;
      if (!is_new) {
        // The commonest spelling names the column.
        if (name_.uses[code] > name_uses[entry->second]) columns[entry->second].name = name;
        name_uses[entry->second] = std::max(name_uses[entry->second], name_.uses[code]);
        continue;
      }
      name_uses.push_back(name_.uses[code]);
      if (columns.size() == limits::attributes) {
        fail("column {} has more names than the limit of {} attributes", quote(name_.name),
             with_commas(limits::attributes));
      }
      columns.emplace_back(name).is_needed = true;
      if (&value_ == &name_) columns.back().kind = ColumnKind::lists;
    }
    return columns;
  }

  void add_cell(RawColumn& column, const std::set<Code>& codes) const {
    std::vector<std::string> items;
    for (const Code code : codes) {
      if (code >= RawColumn::first_text) items.push_back(value_.texts[code]);
    }
    if (items.size() > 1) column.kind = ColumnKind::lists;
    column.push_back(items.empty()
                         ? *codes.rbegin()
                         : column.code_of(join(items, "; "),
                                          items.size() == 1 && value_.is_typed(*codes.rbegin())));
  }

  std::vector<RawColumn> attribute_columns() {
    std::vector<std::size_t> column_of;
    std::vector<RawColumn> columns = name_columns(column_of);
    std::vector<std::set<std::size_t>> preceding(columns.size());
    for (const std::vector<std::size_t>& rows : orders_) {
      std::map<std::size_t, std::set<Code>> cells;
      std::optional<std::size_t> previous;
      for (const std::size_t row : rows) {
        if (name_[row] < RawColumn::first_text) {
          if (value_[row] < RawColumn::first_text) continue;
          fail("{}: the column {} names no attribute", table_.place(row), quote(name_.name));
        }
        const std::size_t column = column_of[name_[row]];
        if (previous && !cells.contains(column)) preceding[column].insert(*previous);
        cells[column].insert(value_[row]);
        previous = column;
      }
      for (const auto& [column, codes] : cells) add_cell(columns[column], codes);
      for (std::size_t column = 0; column < columns.size(); ++column) {
        if (!cells.contains(column)) columns[column].push_back(RawColumn::empty);
      }
    }
    return sort_topologically(std::move(columns), std::move(preceding));
  }

  /// The first order may lack an attribute, which should still stand where the other orders have
  /// it. Where they disagree, the name that came first goes first.
  static std::vector<RawColumn> sort_topologically(std::vector<RawColumn> columns,
                                                   std::vector<std::set<std::size_t>> preceding) {
    std::vector<std::size_t> left(columns.size());
    std::iota(left.begin(), left.end(), 0);
    std::vector<RawColumn> sorted;
    while (!left.empty()) {
      auto next =
          std::ranges::find_if(left, [&](std::size_t column) { return preceding[column].empty(); });
      if (next == left.end()) next = left.begin();
      sorted.push_back(std::move(columns[*next]));
      for (const std::size_t column : left) preceding[column].erase(*next);
      left.erase(next);
    }
    return sorted;
  }

  RawTable& table_;
  const RawColumn& order_;
  const RawColumn& name_;
  /// The same column as name_, in a table of selections.
  const RawColumn& value_;
  std::vector<std::vector<std::size_t>> orders_;
};

}  // namespace

void refuse_long_form(const RawTable& table, const HistoryOptions& options) {
  std::vector<std::string> settled = options.keep;
  for (const Attribute& attribute : options.declared.attributes) settled.push_back(attribute.name);
  const NameIndex index(settled);
  std::vector<bool> is_settled;
  is_settled.reserve(table.columns.size());
  for (const RawColumn& column : table.columns)
    is_settled.push_back(index.find(column.name).has_value());
  std::vector<std::string> names;
  for (const std::size_t column : find_long_form(table, is_settled))
    names.push_back(table.columns[column].name);
  if (names.empty()) return;
  fail(
      "the table seems to have several rows for each order; read it so with --long {}, or as it is "
      "with --keep {}",
      quote(join(names, ",")), quote(names[1]));
}

void widen(RawTable& table, const HistoryOptions& options) {
  std::set<std::size_t> named;
  for (const std::string& name : options.long_form)
    named.insert(require_column(table.header(), name));
  if (named.size() != options.long_form.size() || named.size() < 2 || named.size() > 3) {
    fail("--long takes the columns ORDER,NAME,VALUE, or ORDER,NAME for selected features");
  }
  Pivot(table, options).run();
}

}  // namespace conet::reading
