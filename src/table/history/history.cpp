// From an export to a Table:
//
//   load the inputs -> one order on each row -> plan the columns -> weigh the rows
//                   -> encode the columns -> merge equal rows
#include "conet/history.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "table/cells/dates.hpp"
#include "table/column_names.hpp"
#include "table/history/category_column.hpp"
#include "table/history/column_plan.hpp"
#include "table/history/large_history.hpp"
#include "table/history/people.hpp"
#include "table/history/rows.hpp"
#include "table/history/weights.hpp"

namespace conet {
namespace reading {
namespace {

class HistoryBuilder {
 public:
  HistoryBuilder(RawTable table, const HistoryOptions& options)
      : raw_(std::move(table)), options_(options) {}

  History build() {
    find_orders();
    plans_ = plan_columns(raw_, options_);
    roles_.resize(plans_.size());
    note_remarks();
    if (std::ranges::none_of(plans_, &ColumnPlan::is_learnt))
      fail("no column is left to learn from{}",
           raw_.notes.empty() ? " (see --keep)" : "; " + raw_.notes.back());
    std::vector<double> weights = weigh_rows();
    std::vector<std::int32_t> days = date_rows();
    bound_rows(weights, days);
    Table table = encode_columns();
    assert(weights.size() == raw_.rows() && (days.empty() || days.size() == raw_.rows()));
    table.weights = std::move(weights);
    table.days = std::move(days);
    return {merge_rows(std::move(table)), std::move(raw_.notes), std::move(summary_),
            describe_roles(), std::move(left_out_)};
  }

 private:
  void find_orders() {
    // Ignored columns and those with a role are no attributes.
    constexpr std::size_t role_columns = 3;
    if (raw_.columns.size() >
        limits::attributes + options_.ignore.size() + (raw_.rows() > 0 ? role_columns : 0)) {
      fail("{} columns are more than the limit of {} attributes", with_commas(raw_.columns.size()),
           with_commas(limits::attributes));
    }
    leave_out_stray_rows(raw_, options_);
    if (options_.csv.header_line == 0) refuse_missing_header(raw_);
    const bool is_long = !options_.long_form.empty();
    is_long ? widen(raw_, options_) : refuse_long_form(raw_, options_);
    if (expand_features(raw_, options_.declared.features, is_long, "no"))
      summary_.features = options_.declared.features;
    if (!options_.count.empty()) {
      leave_out_quantities([](std::int64_t quantity) { return quantity < 0; },
                           " with a negative quantity, as returns have");
      leave_out_quantities([](std::int64_t quantity) { return quantity == 0; },
                           " with a quantity of 0");
      quantities_ = read_quantities(raw_, raw_.column(options_.count));
    }
    if (raw_.rows() == 0) fail("there are no orders below the header");
    mark_empty_cells(raw_, options_);
    if (!raw_.repeats.empty() || !quantities_.empty()) {
      for (std::size_t row = 0; row < raw_.rows(); ++row) {
        units_.push_back(raw_.repeats_of(row) *
                         static_cast<std::uint64_t>(quantities_.empty() ? 1 : quantities_[row]));
      }
    }
    summary_.unknown = options_.unknown;
    summary_.long_form = options_.long_form;
  }

  void leave_out_quantities(bool (*is_left_out)(std::int64_t), std::string_view why) {
    const std::vector<std::int64_t> quantities = read_quantities(raw_, raw_.column(options_.count));
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < quantities.size(); ++row) {
      if (is_left_out(quantities[row])) rows.push_back(row);
    }
    raw_.leave_out(rows, "row", why);
  }

  [[nodiscard]] std::optional<std::size_t> column_for(Use use) const {
    const auto found = std::ranges::find(plans_, use, &ColumnPlan::use);
    return found == plans_.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - plans_.begin());
  }

  void note_remarks() {
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      const std::string& name = raw_.columns[index].name;
      const ColumnPlan& plan = plans_[index];
      if (plan.use == Use::left_out) {
        left_out_.push_back(name);
        raw_.notes.push_back(name.empty()
                                 ? "left out a column without a name"
                                 : fmt::format("left out column {}: {}", quote(name), plan.remark));
      } else if (plan.use == Use::category && !plan.remark.empty()) {
        raw_.notes.push_back(
            fmt::format("read column {} as plain categories, but {}", quote(name), plan.remark));
      }
      if (plan.use == Use::left_out || plan.use == Use::ignored) roles_[index] = "left out";
    }
    if (!options_.long_form.empty())
      roles_[&raw_.column(options_.long_form[0]) - raw_.columns.data()] = "tells the orders apart";
  }

  bool quantities_count_orders() {
    if (!options_.count_as.empty()) return options_.count_as == "orders";
    if (std::ranges::max(quantities_) == 1) return false;
    std::vector<const RawColumn*> described;
    std::vector<const RawColumn*> learnt;
    bool has_identifier = !options_.long_form.empty();
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      const RawColumn& column = raw_.columns[index];
      const ColumnPlan& plan = plans_[index];
      if (plan.use == Use::count || column.name.empty()) continue;
      const bool numbers_rows =
          column.is_truncated || is_identifier(column.used_codes().size(), raw_.rows());
      if (plan.is_learnt()) learnt.push_back(&column);
      if (plan.is_learnt() || !numbers_rows) described.push_back(&column);
      has_identifier =
          has_identifier || (!plan.is_learnt() && (numbers_rows || plan.use != Use::ignored));
    }
    const auto [counts_orders, reason] =
        judge_quantities(raw_, quantities_, described, learnt, has_identifier);
    raw_.notes.push_back(fmt::format("took {}, since {} (--count-as {} overrules this)",
                                     counts_orders ? "each quantity as so many separate orders"
                                                   : "each row as one order, whatever its quantity",
                                     reason, counts_orders ? "units" : "orders"));
    return counts_orders;
  }

  std::vector<double> weigh_rows() {
    bool counts_orders = false;
    if (const std::optional<std::size_t> count = column_for(Use::count)) {
      counts_orders = quantities_count_orders();
      summary_.count = raw_.columns[*count].name;
      roles_[*count] = counts_orders ? "the number of orders that its row stands for"
                                     : "the quantity; each row is one order";
    }
    std::vector<double> weights(raw_.rows());
    for (std::size_t row = 0; row < weights.size(); ++row) {
      const std::uint64_t orders = counts_orders ? units_[row] : raw_.repeats_of(row);
      summary_.orders += orders;
      weights[row] = static_cast<double>(orders);
    }
    if (const std::optional<std::size_t> customer = column_for(Use::customer)) {
      const std::size_t customers = weigh_by_customer(raw_.columns[*customer], weights);
      summary_.customer = raw_.columns[*customer].name;
      roles_[*customer] = fmt::format(
          "{}, not stored; their orders weigh as {}", count_of(customers, "customer"),
          count_of(static_cast<std::uint64_t>(std::accumulate(weights.begin(), weights.end(), 0.5)),
                   "independent one"));
    }
    return weights;
  }

  std::vector<std::int32_t> date_rows() {
    const std::optional<std::size_t> date = column_for(Use::date);
    if (!date) return {};
    Days days = read_days(raw_, raw_.columns[*date], options_.csv.date_order);
    if (!days.note.empty()) raw_.notes.push_back(days.note);
    const auto [first, last] = std::ranges::minmax(days.by_row);
    summary_.date = raw_.columns[*date].name;
    summary_.date_order = days.date_order;
    summary_.first_date = date_text(first);
    summary_.last_date = date_text(last);
    roles_[*date] =
        fmt::format("the order's date, from {} to {}", summary_.first_date, summary_.last_date);
    return std::move(days.by_row);
  }

  void bound_rows(std::vector<double>& weights, std::vector<std::int32_t>& days) {
    std::vector<const RawColumn*> columns;
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      if (plans_[index].is_learnt() || plans_[index].use == Use::date)
        columns.push_back(&raw_.columns[index]);
    }
    const std::size_t most_rows = most_learnt_rows(columns.size());
    if (raw_.rows() <= most_rows) return;
    if (condense_rows(columns, most_rows, weights)) {
      raw_.notes.push_back(fmt::format(
          "the history is very large, so the rules count an even sample of {} orders",
          with_commas(
              static_cast<std::uint64_t>(std::accumulate(weights.begin(), weights.end(), 0.0)))));
    }
    std::vector<bool> is_kept(weights.size());
    for (std::size_t row = 0; row < weights.size(); ++row) is_kept[row] = weights[row] > 0;
    raw_.keep_rows(is_kept);
    keep_items(weights, is_kept);
    keep_items(days, is_kept);
    keep_items(units_, is_kept);
  }

  std::vector<Encoded> encode_each_column() {
    std::vector<std::optional<CategoryColumn>> categories(plans_.size());
    parallel_for(plans_.size(), [&](std::size_t index) {
      if (plans_[index].use == Use::category)
        categories[index].emplace(raw_.columns[index], units_);
    });
    // One dealer may write in capitals, so only options can tell spellings apart.
    std::vector<const CategoryColumn*> predictors;
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      if (auto& category = categories[index]; category && !plans_[index].is_context)
        predictors.push_back(&*category);
    }
    parallel_for(plans_.size(), [&](std::size_t index) {
      const ColumnPlan& plan = plans_[index];
      if (auto& category = categories[index]) {
        category->tell_apart(
            plan.declared != nullptr ? plan.declared->values : std::vector<std::string>(),
            plan.is_kept, predictors);
      }
    });
    std::vector<Encoded> encoded(plans_.size());
    // In turn, so that of two faults the first is reported.
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      const ColumnPlan& plan = plans_[index];
      if (plan.use == Use::list) encoded[index] = encode_lists(raw_.columns[index]);
      if (plan.use == Use::number) {
        encoded[index] = encode_numbers(raw_, raw_.columns[index], options_.csv.decimal,
                                        plan.declared != nullptr);
      }
    }
    parallel_for(plans_.size(), [&](std::size_t index) {
      if (auto& category = categories[index]) encoded[index] = category->encode();
    });
    return encoded;
  }

  Table encode_columns() {
    std::vector<Encoded> encoded = encode_each_column();
    std::vector<Attribute> attributes;
    std::vector<std::vector<ValueId>> cells;
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      if (!plans_[index].is_learnt()) continue;
      for (Attribute& attribute : encoded[index].attributes) {
        attribute.type = raw_.columns[index].type;
        if (plans_[index].is_context) attribute.role = Role::context;
        attributes.push_back(std::move(attribute));
      }
      std::ranges::move(encoded[index].cells, std::back_inserter(cells));
      std::ranges::move(encoded[index].notes, std::back_inserter(raw_.notes));
      roles_[index] = std::move(encoded[index].role);
    }
    Table table(make_schema(std::move(attributes)));
    table.columns = std::move(cells);
    return table;
  }

  [[nodiscard]] std::vector<std::string> describe_roles() const {
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < plans_.size(); ++index) {
      const ColumnPlan& plan = plans_[index];
      const RawColumn& column = raw_.columns[index];
      std::vector<std::string> parts;
      if (plan.is_context && plan.is_learnt())
        parts.emplace_back("a context, which is given and never suggested");
      if (!roles_[index].empty()) parts.push_back(roles_[index]);
      if (plan.is_guessed && plan.use != Use::category && plan.use != Use::left_out) {
        const std::string_view option = plan.use == Use::number ? "--numeric" : "--multi";
        parts.back() += fmt::format(" (as if by {}; --keep makes it a plain option)",
                                    plan.use == Use::date ? "--date" : option);
      }
      if (plan.is_learnt() && column.uses[RawColumn::unrecorded] > 0) {
        parts.push_back(count_of(column.uses[RawColumn::unrecorded], "cell") + " not recorded");
      }
      if (!parts.empty() && !column.name.empty())
        lines.push_back(printable(column.name) + ": " + join(parts, "; "));
    }
    return lines;
  }

  RawTable raw_;
  const HistoryOptions& options_;
  /// By row, and empty without a column of quantities.
  std::vector<std::int64_t> quantities_;
  /// By row: its quantity times its repeats. Empty for one each.
  std::vector<std::uint64_t> units_;
  std::vector<ColumnPlan> plans_;
  /// By column: its role in words, if it is no plain option.
  std::vector<std::string> roles_;
  std::vector<std::string> left_out_;
  HistorySummary summary_;
};

}  // namespace
}  // namespace reading

History read_history(std::span<const HistoryInput> inputs, const HistoryOptions& options,
                     const Monitor& monitor) {
  const std::vector<std::string> declared = reading::names_of(options.declared.attributes);
  std::optional<History> history;
  reading::with_inputs(inputs, options, declared, monitor, [&](reading::RawTable table) {
    history = reading::HistoryBuilder(std::move(table), options).build();
  });
  return std::move(*history);
}

History read_history(Source& source, const HistoryOptions& options, const Monitor& monitor) {
  return read_history(std::vector<HistoryInput>{&source}, options, monitor);
}

History read_history(std::span<const std::filesystem::path> files, const HistoryOptions& options,
                     const Monitor& monitor) {
  return read_history(std::vector<HistoryInput>(files.begin(), files.end()), options, monitor);
}

History make_history(const std::vector<CodedColumn>& columns, const HistoryOptions& options) {
  const Frame frame{.columns = columns};
  return read_history(std::vector<HistoryInput>{&frame}, options);
}

}  // namespace conet
