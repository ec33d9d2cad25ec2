// What the user said about a column comes first, then what a catalogue declares. Any other column
// is tested in this order: people, dates, times, measurements, lists, and too many values. A column
// that passes none of these holds plain categories.
#include "table/history/column_plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "table/column_names.hpp"
#include "table/fields.hpp"
#include "table/history/column_kinds.hpp"
#include "table/history/people.hpp"

namespace conet::reading {
namespace {

std::vector<ColumnPlan> given_plans(const std::vector<std::string>& header,
                                    const HistoryOptions& options) {
  std::vector<ColumnPlan> plans(header.size());
  const NameIndex index(header);
  const auto plan_of = [&](const std::string& name) -> ColumnPlan& {
    const std::optional<std::size_t> found = index.find(name);
    return plans[found ? *found : require_column(header, name)];
  };
  const auto assign = [&](const std::string& name, Use use) {
    if (name.empty()) return;
    ColumnPlan& plan = plan_of(name);
    const bool had_use = std::exchange(plan.use, use) != Use::category;
    if (had_use || (plan.is_context && !plan.is_learnt()))
      fail("column {} is given two roles", quote(name));
  };
  for (const std::string& name : options.keep) plan_of(name).is_kept = true;
  for (const std::string& name : options.context) plan_of(name).is_context = true;
  for (const std::string& name : std::set(options.numeric.begin(), options.numeric.end()))
    assign(name, Use::number);
  for (const std::string& name : std::set(options.multi.begin(), options.multi.end()))
    assign(name, Use::list);
  assign(options.date, Use::date);
  assign(options.customer, Use::customer);
  assign(options.count, Use::count);
  std::vector<std::string> ignored = options.ignore;
  if (!options.long_form.empty()) ignored.push_back(options.long_form[0]);
  for (const std::string& name : ignored) {
    if (plan_of(name).is_learnt()) plan_of(name).use = Use::ignored;
  }
  for (const Attribute& attribute : options.declared.attributes) {
    if (const std::optional<std::size_t> found = index.find(attribute.name)) {
      plans[*found].declared = &attribute;
    } else if (const auto list = index.find(attribute.name.substr(0, attribute.name.find('/')))) {
      if (plans[*list].use == Use::category && !plans[*list].is_kept) plans[*list].use = Use::list;
    }
  }
  return plans;
}

void leave_column_out(ColumnPlan& plan, std::string remark) {
  plan.use = Use::left_out;
  plan.remark = std::move(remark);
}

/// For a column that the user gave no use.
void guess_use(const RawColumn& column, ColumnPlan& plan) {
  const bool must_stay = plan.is_context || plan.declared != nullptr;
  // A catalogue that lists most of the values has said that they are categories.
  const bool is_listed =
      plan.declared != nullptr && 2 * plan.declared->values.size() >= column.used_codes().size();
  if (plan.declared != nullptr && plan.declared->kind == AttributeKind::number)
    plan.use = Use::number;
  if (plan.use == Use::number || is_listed) return;
  plan.is_guessed = true;
  if (const std::string_view why = must_stay ? "" : names_people(column); !why.empty()) {
    leave_column_out(
        plan, fmt::format("{} (--keep overrules this; --customer weighs orders by it)", why));
    return;
  }
  if (!must_stay && looks_like_dates(column)) {
    plan.use = Use::date;
    return;
  }
  if (!must_stay && looks_like_times(column)) {
    leave_column_out(plan, "it holds times of day (--keep makes it an option)");
    return;
  }
  const Verdict number = looks_like_measurements(column);
  const Verdict list =
      number == Verdict::no && !column.is_truncated ? looks_like_lists(column) : Verdict::no;
  if (number == Verdict::yes || list == Verdict::yes) {
    plan.use = number == Verdict::yes ? Use::number : Use::list;
  } else if (const std::string_view why = must_stay ? "" : has_shape_of_names(column);
             !why.empty()) {
    leave_column_out(plan,
                     fmt::format("{} (--keep overrules this, as do --numeric and --multi)", why));
  } else if (number == Verdict::perhaps) {
    plan.remark =
        "it may be a measurement (--numeric says so, --unknown names cells that were not recorded, "
        "and --keep confirms it as it is)";
  } else if (list == Verdict::perhaps) {
    plan.remark = "it may hold lists (--multi says so, and --keep confirms it as it is)";
  }
}

/// One column says when an order was placed. No other date is an option.
void choose_date(const RawTable& table, const HistoryOptions& options,
                 std::vector<ColumnPlan>& plans) {
  std::vector<std::size_t> found;
  std::vector<std::size_t> likely;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    if (plans[index].use != Use::date || !plans[index].is_guessed) continue;
    found.push_back(index);
    if (names_order_date(table.columns[index].name)) likely.push_back(index);
    leave_column_out(plans[index],
                     "it holds dates (--date makes it the order's date, and --keep an option)");
  }
  if (found.size() == 1) likely = found;
  if (likely.size() != 1 || !options.date.empty()) return;
  try {
    read_days(table, table.columns[likely[0]], options.csv.date_order);
    plans[likely[0]] = {.use = Use::date, .is_guessed = true};
  } catch (const Error& doubt) {
    plans[likely[0]].remark += fmt::format("; {}", doubt.what());
  }
}

}  // namespace

std::vector<ColumnPlan> plan_columns(const RawTable& table, const HistoryOptions& options) {
  std::vector<ColumnPlan> plans = given_plans(table.header(), options);
  parallel_for(plans.size(), [&](std::size_t index) {
    const RawColumn& column = table.columns[index];
    ColumnPlan& plan = plans[index];
    if (!plan.is_learnt()) return;
    if (column.name.empty()) {
      plan.use = column.filled() == 0 ? Use::ignored : Use::left_out;
      plan.remark = "it has no name";
    } else if (column.filled() == 0 && column.uses[RawColumn::empty] == 0) {
      leave_column_out(plan, "none of its cells is recorded");
    } else if (plan.use == Use::category && !plan.is_kept) {
      guess_use(column, plan);
    }
  });
  choose_date(table, options, plans);
  return plans;
}

}  // namespace conet::reading
