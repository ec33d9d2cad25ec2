// Past orders: from an export to a table to learn from, or to test a model on. docs/tables.md
// describes the columns' roles.
//
//   FileSource source("orders.csv");
//   const History history = read_history(source, {.date = "ordered", .context = {"market"}});
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "conet/csv.hpp"
#include "conet/monitor.hpp"
#include "conet/table.hpp"

namespace conet {

/// An attribute, an earlier name of one of its values, and that value's name now.
using Renaming = std::array<std::string, 3>;

/// What a model remembers of its history: how the table was laid out, and what it covered. The
/// schema has the contexts, numbers and lists.
struct HistorySummary {
  /// The names of the columns with these roles; empty where there was none.
  std::string count;
  std::string date;
  std::string customer;
  /// "dmy", "mdy" or "ymd" if the dates were written as 31/01/24 or the like; otherwise empty.
  std::string date_order;
  /// The texts of unrecorded cells. One of them may be the empty text.
  std::vector<std::string> unknown;
  /// The columns of a long-form table, as in HistoryOptions.
  std::vector<std::string> long_form;
  /// For a history of selected features, the tree by which their ancestors were implied: each
  /// feature's name, with its parent's.
  std::vector<std::pair<std::string, std::string>> features;

  /// The period, as "2024-01-31"; empty without dates.
  std::string first_date;
  std::string last_date;
  /// 0 for a model that was not learnt from a history.
  std::uint64_t orders = 0;

  /// As in HistoryOptions, so that the next run reads its orders alike.
  std::string count_as;
  std::string rows;
  std::vector<std::string> ignore;
  std::vector<std::string> keep;
  std::vector<std::string> context;
  std::vector<std::string> numeric;
  std::vector<std::string> multi;
  std::vector<Renaming> renamed;

  bool operator==(const HistorySummary&) const = default;
};

/// What a catalogue declares. No such column is left out of a history, and no two such values
/// merge.
struct Declarations {
  /// Their names, values and kinds. An attribute's values may be incomplete, or missing.
  std::vector<Attribute> attributes;
  /// A feature model's tree: each feature's name, with its parent's. A root's parent is empty.
  std::vector<std::pair<std::string, std::string>> features;
  /// Orders that have an earlier name count for the value.
  std::vector<Renaming> renamed;
};

/// Columns are named as in the header. A role that is not given is found where it is certain, and
/// one Error lists the columns that are in doubt.
struct HistoryOptions {
  CsvOptions csv;
  /// The column of quantities, if any.
  std::string count;
  std::vector<std::string> ignore;
  /// Columns to learn from as plain categories, whatever they look like.
  std::vector<std::string> keep;
  /// 0 uses every core.
  unsigned threads = 0;

  /// "orders" if a quantity counts separate orders, or "units" if its row is one order. Found from
  /// the rows when empty.
  std::string count_as;
  std::string date;
  std::vector<std::string> context;
  std::string customer;
  std::vector<std::string> numeric;
  std::vector<std::string> multi;
  /// Cells with one of these texts were not recorded. The empty text stands for empty cells.
  std::vector<std::string> unknown;
  /// ORDER, NAME and VALUE, for a table with a row for each order and attribute; or ORDER and NAME,
  /// for one with a row for each order and selected feature.
  std::vector<std::string> long_form;

  /// "orders" or "skip", for rows whose cells are all empty. Found from the other rows when empty.
  std::string blank_rows;

  Declarations declared;
  /// A model's roles, which hold where the table has their columns and the options above are
  /// silent.
  HistorySummary remembered;

  /// Only the rows that meet this rule are orders: "status != cancelled".
  std::string rows;
  /// If there are any, a column that neither stands here nor has a role above is an Error.
  std::vector<std::string> columns;
  /// Settles each doubt in the way that stores least, in place of the Error.
  bool settles_doubts = false;
};

/// What became of one column of a history.
struct ColumnSummary {
  std::string name;
  /// The option that gives it this role, such as "numeric" or "ignore". Empty for a plain option.
  std::string option;
  /// Why, and what else it might be.
  std::string remark;
  /// A few of its commonest values. None for a column of people.
  std::vector<std::string> values;
  bool is_in_doubt = false;
};

struct History {
  /// Merged rows, with each attribute's values in natural order. open_value is an unrecorded cell.
  Table table;
  /// What was guessed, merged or left out, for the user.
  std::vector<std::string> notes;
  /// For the model to remember.
  HistorySummary summary;
  /// A line for each column that is not a plain option, such as "width: a number from 600 to 900".
  std::vector<std::string> roles;
  /// The columns that were left out without being asked.
  std::vector<std::string> left_out;
  std::vector<ColumnSummary> columns;
};

/// A source may be text, gzip, zstd, zip or xlsx.
History read_history(Source& source, const HistoryOptions& options = {},
                     const Monitor& monitor = {});
History read_history(std::span<const std::filesystem::path> files,
                     const HistoryOptions& options = {}, const Monitor& monitor = {});

/// What a data frame's type says about a column.
enum class ColumnKind {
  /// Nothing: the column is judged by its cells, as a file's is.
  text,
  /// Written with a decimal point and no thousands separators. They may still be codes.
  numbers,
  /// Written as 2024-01-31, perhaps with a time behind.
  dates,
  /// Items joined by "; ". A semicolon within an item has a backslash before it.
  lists
};

/// A dictionary-coded column of a data frame. A negative code is an empty cell.
struct CodedColumn {
  std::string name;
  std::vector<std::string> spellings;
  std::vector<std::int32_t> codes;
  ColumnKind kind = ColumnKind::text;
  /// Becomes Attribute::type.
  std::string type;
};

/// The same history that read_history() gives for the same cells.
History make_history(const std::vector<CodedColumn>& columns, const HistoryOptions& options = {});

struct Frame {
  std::vector<CodedColumn> columns;
  /// How many identical rows each row stands for, apart from any quantity. Empty for one each.
  std::vector<std::uint64_t> repeats;
  /// What messages call it, if anything.
  std::string name;
};

/// The caller keeps a source or a frame alive.
using HistoryInput = std::variant<std::filesystem::path, Source*, const Frame*>;

/// Several tables as one history. Their columns are matched by name.
History read_history(std::span<const HistoryInput> inputs, const HistoryOptions& options = {},
                     const Monitor& monitor = {});

/// Orders in a model's own terms, in the file's order and not merged.
struct Observations {
  /// open_value stands where the cell is unrecorded, or the schema lacks its value. A weight is the
  /// number of orders that the row stands for, and `days` is filled if there is a column of dates.
  Table table;
  /// Each row's line in the file, or its position in the frame.
  std::vector<std::uint64_t> lines;
  /// unrecorded[attribute][row] tells the two kinds of open cell apart. An attribute without
  /// unrecorded cells has an empty vector.
  std::vector<std::vector<bool>> unrecorded;
  /// What was guessed or left out, for the user.
  std::vector<std::string> notes;
};

/// Columns are matched by name; others are passed over, and a missing option is an Error.
Observations read_observations(Source& source, const SchemaPtr& schema,
                               const HistoryOptions& options = {});
Observations read_observations(std::span<const HistoryInput> inputs, const SchemaPtr& schema,
                               const HistoryOptions& options = {});
Observations make_observations(const std::vector<CodedColumn>& columns, const SchemaPtr& schema,
                               const HistoryOptions& options = {});

}  // namespace conet
