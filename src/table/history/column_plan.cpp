// What the user said about a column comes first, then what a catalogue declares, and last what the
// column shows by itself.
#include "table/history/column_plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "table/history/column_kinds.hpp"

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

/// For a column that the user gave no use.
ColumnPlan find_use(const RawColumn& column, const ColumnPlan& given, const RawTable& table,
                    const HistoryOptions& options) {
  ColumnPlan plan = given;
  if (plan.declared != nullptr && plan.declared->kind == AttributeKind::number)
    plan.use = Use::number;
  // A catalogue that lists most of the values has said that they are categories.
  if (plan.declared != nullptr &&
      (plan.use == Use::number || 2 * plan.declared->values.size() >= column.used_codes().size()))
    return plan;
  plan = judge_column(column, table, options, given.is_context || given.declared != nullptr);
  plan.is_guessed = true;
  plan.is_context = given.is_context;
  plan.declared = given.declared;
  return plan;
}

/// One column says when an order was placed, and only its name can tell which.
void choose_date(const RawTable& table, const HistoryOptions& options,
                 std::vector<ColumnPlan>& plans) {
  std::map<std::size_t, int> ranks;
  std::array<std::size_t, 3> columns_of_rank{};
  int best = 0;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    if (plans[index].use != Use::date || !plans[index].is_guessed) continue;
    ++columns_of_rank[ranks[index] = names_order_date(table.columns[index].name)];
    best = std::max(best, ranks[index]);
  }
  for (const auto& [index, rank] : ranks) {
    if (rank < best || !options.date.empty()) {
      plans[index] = {Use::left_out, "it holds dates, and not the order's"};
    } else if (best == 0 || columns_of_rank[best] > 1) {
      plans[index] = {
          Use::ignored, "it holds dates, which may not be the orders' own", {"date", "keep"}};
    }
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
      plan = {column.filled() == 0 ? Use::ignored : Use::left_out, "it has no name"};
    } else if (column.filled() == 0 && column.uses[RawColumn::empty] == 0) {
      plan = {Use::left_out, "none of its cells is recorded"};
    } else if (plan.use == Use::category && !plan.is_kept) {
      plan = find_use(column, plan, table, options);
    }
  });
  choose_date(table, options, plans);
  // A decimal mark or an order of day and month that is in doubt joins the other doubts.
  for (std::size_t index = 0; index < plans.size(); ++index) {
    ColumnPlan& plan = plans[index];
    try {
      if (plan.is_guessed && plan.use == Use::date) read_days(table, table.columns[index], options);
      if (plan.is_guessed && plan.use == Use::number)
        read_numbers(table, table.columns[index], options.csv.decimal);
    } catch (const Error& doubt) {
      plan = {Use::ignored, doubt.what(), {"keep"}};
    }
  }
  return plans;
}

}  // namespace conet::reading
