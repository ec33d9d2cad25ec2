// The steps that leave one order on each row of a RawTable.
#pragma once

#include "table/history/raw_table.hpp"

namespace conet::reading {

/// The names in all of the options that give a role.
std::vector<std::string> columns_with_roles(const HistoryOptions& options);
/// A name such as "order+line" may stand for two columns.
bool has_columns(const std::vector<std::string>& header, const std::vector<std::string>& names);
/// Gives the columns without a role the ones that are remembered, and returns those as options.
std::vector<std::string> recall_roles(HistoryOptions& options,
                                      const std::vector<std::string>& header);
void refuse_unknown_columns(const RawTable& table, const HistoryOptions& options);
void rename_values(RawTable& table, std::span<const Renaming> renamed);

std::vector<std::string> columns_of_rule(const std::string& rule);
/// Leaves out the rows that do not meet `options.rows`.
void select_rows(RawTable& table, const HistoryOptions& options);

/// Leaves out spacer rows, a row of units, and headings and footers that fill the first cell alone.
/// A blank row may also be an order of nothing: where the rest of the table leaves that open, it is
/// an Error.
void leave_out_stray_rows(RawTable& table, const HistoryOptions& options);

/// Throws an Error if the header looks like one more order.
void refuse_missing_header(const RawTable& table);

/// Throws an Error, which names --long, for a table that looks like long form.
void refuse_long_form(const RawTable& table, const HistoryOptions& options);

/// Turns long form into a row for each order, and a column for each name, if the options ask for
/// it. Selects the rows before that if it can, and else after.
void find_orders(RawTable& table, const HistoryOptions& options);

using FeatureTree = std::vector<std::pair<std::string, std::string>>;

/// Turns selections of features into a column for each feature, in which the ancestors of a
/// selected feature say "yes" too, and the others `unselected`. False if there are no selections.
bool expand_features(RawTable& table, const FeatureTree& features, bool was_long,
                     std::string_view unselected);

/// Makes empty cells unrecorded, if the options say that they are.
void mark_empty_cells(RawTable& table, const HistoryOptions& options);

/// Shrinks the weights so that no customer's add up to 2. Returns the number of customers.
std::size_t weigh_by_customer(const RawColumn& customers, std::vector<double>& weights);

/// Whether two rows of one input agree in these columns.
bool has_repeated_row(const RawTable& table, std::span<const RawColumn* const> columns);

/// Whether every option has "(none)" or is an item, so that a row of empty cells is an order.
bool allows_blank_order(const Schema& schema);

/// Each row's quantity, which may be negative, for a return.
std::vector<std::int64_t> read_quantities(const RawTable& table, const RawColumn& column,
                                          std::string_view decimal);

}  // namespace conet::reading
