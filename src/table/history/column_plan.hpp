// What becomes of each column of a history: what the user said, what is certain, or a doubt.
#pragma once

#include "table/history/raw_table.hpp"

namespace conet::reading {

enum class Use { category, number, list, date, customer, count, ignored, left_out };

struct ColumnPlan {
  [[nodiscard]] bool is_learnt() const {
    return use == Use::category || use == Use::number || use == Use::list;
  }

  Use use = Use::category;
  /// Why it is left out or in doubt, or what else it might be.
  std::string remark;
  /// For a column in doubt: the options that settle it, besides --ignore.
  std::vector<std::string_view> choices;
  /// Whether it holds people or order numbers, which are not to be shown.
  bool is_private = false;
  /// Whether the use was found from the column, and not given.
  bool is_guessed = false;
  bool is_context = false;
  bool is_kept = false;
  /// The catalogue's attribute of this name, if it has one.
  const Attribute* declared = nullptr;
};

std::vector<ColumnPlan> plan_columns(const RawTable& table, const HistoryOptions& options);

/// What a column is by itself. Any column of dates gets Use::date.
ColumnPlan judge_column(const RawColumn& column, const RawTable& table,
                        const HistoryOptions& options, bool must_stay = false);

std::vector<ColumnSummary> summarise_columns(const RawTable& table,
                                             std::span<const ColumnPlan> plans,
                                             const HistoryOptions& options);
/// Throws one Error for all the columns that are in doubt.
void refuse_doubts(std::span<const ColumnSummary> columns, std::span<const ColumnPlan> plans);

}  // namespace conet::reading
