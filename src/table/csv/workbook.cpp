// A workbook (ECMA-376) is a zip of XML files: a list of sheets, the texts that they share, the
// styles, and the sheets. A date is a number of days, which only its format shows.
//
// libarchive and pugixml do the unpacking and parsing. No library for whole workbooks has one
// interface on all of Debian 12, Debian 13 and Ubuntu 24.04.
#include "table/csv/workbook.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "table/cells/dates.hpp"
#include "table/column_names.hpp"
#include "table/csv/cell_format.hpp"

namespace conet {
namespace {

/// Excel's own limits.
constexpr std::size_t most_rows = 1 << 20;
constexpr std::size_t most_columns = 1 << 14;
/// Shared texts and gaps let a small sheet stand for much text.
constexpr std::size_t most_text_bytes = std::size_t{512} << 20;

/// Some writers put a namespace's prefix before every name.
std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node node : parent) {
    if (local_name(node.name()) == name) found.push_back(node);
  }
  return found;
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

class PackagePart {
 public:
  explicit PackagePart(std::string xml) : xml_(std::move(xml)) {
    constexpr unsigned options =
        pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
    if (!xml_.empty() && !document_.load_buffer_inplace(xml_.data(), xml_.size(), options)) {
      fail("the workbook is damaged");
    }
  }
  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }

 private:
  std::string xml_;
  pugi::xml_document document_;
};

/// XML cannot hold control codes, so they are written as _x000D_, and such a text's "_" as _x005F_.
std::string unescape(std::string text) {
  for (std::size_t at = 0; (at = text.find("_x", at)) != std::string::npos; ++at) {
    if (at + 6 >= text.size() || text[at + 6] != '_') continue;
    std::uint16_t unit = 0;
    if (std::from_chars(&text[at + 2], &text[at + 6], unit, 16).ptr != &text[at + 6]) continue;
    std::string character;
    text.replace(at, 7,
                 icu::UnicodeString(unit == 0 ? u' ' : char16_t{unit}).toUTF8String(character));
  }
  return text;
}

/// Text is in one piece, or in runs that each have a font.
std::string rich_text(pugi::xml_node node) {
  std::string text = child(node, "t").text().get();
  for (const pugi::xml_node run : children(node, "r")) text += child(run, "t").text().get();
  return unescape(std::move(text));
}

/// Each style's number format.
std::vector<std::string> read_formats(const PackagePart& part) {
  std::map<int, std::string_view> codes;
  for (const pugi::xml_node format : children(child(part.root(), "numFmts"), "numFmt")) {
    codes[format.attribute("numFmtId").as_int()] = format.attribute("formatCode").value();
  }
  std::vector<std::string> formats;
  for (const pugi::xml_node style : children(child(part.root(), "cellXfs"), "xf")) {
    const int id = style.attribute("numFmtId").as_int();
    // Excel's own limit on a format's length.
    formats.emplace_back(codes.contains(id) ? codes[id].substr(0, 255) : built_in_format(id));
  }
  return formats;
}

/// The target of the link that has an attribute which ends so; empty if there is none.
std::string find_link(const PackagePart& links, const std::string& folder, const char* attribute,
                      std::string_view end) {
  for (const pugi::xml_node link : links.root()) {
    const std::string_view value = link.attribute(attribute).value();
    if (end.starts_with('/') ? !value.ends_with(end) : value != end) continue;
    const std::filesystem::path path =
        std::filesystem::path(folder) / link.attribute("Target").value();
    return path.lexically_normal().relative_path();
  }
  return {};
}

std::filesystem::path find_book(const ReadPart& read_part) {
  const std::string path =
      find_link(PackagePart(read_part("_rels/.rels")), "", "Type", "/officeDocument");
  return path.empty() ? "xl/workbook.xml" : path;
}

/// "AB12" is in column 27.
std::size_t column_of(std::string_view reference) {
  std::size_t column = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter < 'A' || letter > 'Z') break;
    column = 26 * column + static_cast<std::size_t>(letter - 'A' + 1);
  }
  return column - 1;
}

class Workbook {
 public:
  explicit Workbook(const ReadPart& read_part)
      : read_part_(read_part),
        path_(find_book(read_part)),
        book_(read_part(path_)),
        links_(read_part(path_.parent_path() / "_rels" / path_.filename() += ".rels")),
        formats_(read_formats(PackagePart(read_linked("Type", "/styles")))) {
    const PackagePart shared(read_linked("Type", "/sharedStrings"));
    for (const pugi::xml_node text : children(shared.root(), "si")) {
      shared_texts_.push_back(rich_text(text));
    }
  }

  Sheet read(const CsvOptions& options) {
    const PackagePart sheet(read_linked("Id", choose_sheet(options.sheet, options.is_shared)));
    if (!child(sheet.root(), "mergeCells").empty()) {
      notes.emplace_back("merged cells count for their first row and column alone");
    }
    const std::vector<pugi::xml_node> rows = children(child(sheet.root(), "sheetData"), "row");
    std::size_t width = 0;
    for (const pugi::xml_node row : rows) {
      visit_cells(row,
                  [&](std::size_t column, pugi::xml_node) { width = std::max(width, column + 1); });
    }
    const auto is_hidden = [](pugi::xml_node node) { return node.attribute("hidden").as_bool(); };
    if (const auto hidden = std::ranges::count_if(rows, is_hidden))
      notes.push_back(fmt::format("read {} too", count_of(hidden, "hidden row")));
    if (std::ranges::any_of(child(sheet.root(), "cols"), is_hidden))
      notes.emplace_back("read its hidden columns too");
    Sheet result;
    std::size_t last_row = 0;
    std::uint64_t line = 1;
    for (const pugi::xml_node row : rows) {
      const std::size_t number = row.attribute("r").as_ullong(last_row + 1);
      if (number <= last_row || number > most_rows) fail("the workbook is damaged");
      result.csv.append(number - last_row - 1, '\n');
      line += number - std::exchange(last_row, number) - 1;
      const std::size_t start = result.csv.size();
      result.numbers[line] = append_row(result.csv, row, width);
      line += std::ranges::count(std::string_view(result.csv).substr(start), '\n');
    }
    return result;
  }

  std::vector<std::string> notes;

 private:
  [[nodiscard]] std::string read_linked(const char* attribute, std::string_view end) const {
    return read_part_(find_link(links_, path_.parent_path(), attribute, end));
  }

  /// A cover sheet has no two rows of several cells.
  [[nodiscard]] bool holds_table(const std::string& id) const {
    const PackagePart sheet(read_linked("Id", id));
    std::size_t wide_rows = 0;
    for (const pugi::xml_node row : children(child(sheet.root(), "sheetData"), "row")) {
      std::size_t cells = 0;
      visit_cells(row, [&](std::size_t, pugi::xml_node) { ++cells; });
      if (cells > 1 && ++wide_rows > 1) return true;
    }
    return false;
  }

  /// The id of its link.
  std::string choose_sheet(const std::string& wanted, bool may_lack_it) {
    // Each sheet must be unpacked to see whether it holds a table.
    constexpr std::size_t most_tried = 8;
    std::vector<std::string> names;
    std::vector<std::string> ids;
    for (const pugi::xml_node sheet : children(child(book_.root(), "sheets"), "sheet")) {
      const std::string_view state = sheet.attribute("state").as_string("visible");
      if (wanted.empty() && state != "visible") continue;
      names.emplace_back(sheet.attribute("name").value());
      ids.emplace_back(
          sheet.find_attribute([](auto each) { return local_name(each.name()) == "id"; }).value());
      if (!wanted.empty() && spelling_key(wanted) == spelling_key(names.back())) return ids.back();
    }
    if (!wanted.empty() && may_lack_it) return choose_sheet("", false);
    if (!wanted.empty() || ids.empty())
      fail("there is no sheet {}; {}", quote(wanted), suggest(wanted, names));
    if (ids.size() == 1) return ids[0];
    std::vector<std::size_t> tables;
    for (std::size_t sheet = 0; sheet < ids.size() && ids.size() <= most_tried; ++sheet) {
      if (holds_table(ids[sheet])) tables.push_back(sheet);
    }
    if (tables.size() > 1 || ids.size() > most_tried) {
      fail("it has the sheets {}; name one with --sheet", reading::some_of(names));
    }
    const std::size_t chosen = tables.empty() ? 0 : tables[0];
    notes.push_back(fmt::format("read the sheet {}, and left out {} without a table",
                                quote(names[chosen]), ids.size() - 1));
    return ids[chosen];
  }

  /// The cells that hold something, from left to right.
  template <typename Visit>
  static void visit_cells(pugi::xml_node row, const Visit& visit) {
    std::size_t next = 0;
    for (const pugi::xml_node cell : children(row, "c")) {
      const pugi::xml_attribute reference = cell.attribute("r");
      const std::size_t column = reference.empty() ? next : column_of(reference.value());
      if (column < next || column >= most_columns) fail("the workbook is damaged");
      next = column + 1;
      if (!cell.first_child().empty()) visit(column, cell);
    }
  }

  /// Returns which cells are numbers.
  std::vector<bool> append_row(std::string& csv, pugi::xml_node row, std::size_t width) const {
    std::vector<bool> numbers;
    std::size_t separators = 0;
    visit_cells(row, [&](std::size_t column, pugi::xml_node cell) {
      csv.append(column - std::exchange(separators, column), ',');
      const ShownCell shown = show(cell);
      // With one kind of line end, the lines can be counted.
      append_csv_cell(csv, tidy(shown.text), Formulas::verbatim);
      if (shown.is_number) {
        numbers.resize(column + 1);
        numbers.back() = true;
      }
      if (csv.size() > most_text_bytes) {
        fail("the sheet has more than the limit of {} MiB of text", most_text_bytes >> 20);
      }
    });
    if (!children(row, "c").empty() && width > 0) csv.append(width - 1 - separators, ',');
    if (csv.size() > most_text_bytes) fail("the workbook is damaged");
    csv += '\n';
    return numbers;
  }

  [[nodiscard]] ShownCell show(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = child(cell, "v").text();
    if (type == "inlineStr") return {rich_text(child(cell, "is"))};
    // A program that cannot calculate writes 0, and asks the spreadsheet to do it.
    if (!child(cell, "f").empty() &&
        ((value.empty() && type != "str") ||
         child(book_.root(), "calcPr").attribute("fullCalcOnLoad").as_bool())) {
      fail(
          "the formula in {} was never calculated; open the workbook in a spreadsheet, and save it",
          printable(cell.attribute("r").value()));
    }
    if (value.empty()) return {};
    if (type == "b") return {value.as_bool() ? "TRUE" : "FALSE"};
    if (type == "s" && value.as_uint() < shared_texts_.size())
      return {shared_texts_[value.as_uint()]};
    if (type != "n" && type != "s") return {unescape(value.get())};
    // pugixml's own as_double() follows the locale.
    const std::string text = tidy(value.get());
    double number = NAN;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (type == "s" || !std::isfinite(number)) fail("the workbook is damaged");
    // Older Mac workbooks count from 1904-01-01, which is day 1462 in the usual count.
    const bool from_1904 = child(book_.root(), "workbookPr").attribute("date1904").as_bool();
    const std::size_t style = cell.attribute("s").as_uint();
    return show_number(number, style < formats_.size() ? formats_[style] : "",
                       reading::spreadsheet_day_of_1970 - (from_1904 ? 1462 : 0));
  }

  const ReadPart& read_part_;
  std::filesystem::path path_;
  PackagePart book_;
  PackagePart links_;
  std::vector<std::string> formats_;
  std::vector<std::string> shared_texts_;
};

}  // namespace

Sheet read_sheet(const ReadPart& read_part, const std::string& name, const CsvOptions& options) {
  const auto read = [&] {
    Workbook workbook(read_part);
    Sheet sheet = workbook.read(options);
    for (const std::string& note : workbook.notes) {
      if (options.on_note) options.on_note(fmt::format("{}: {}", name, note));
    }
    return sheet;
  };
  return at_place([&] { return name; }, read);
}

}  // namespace conet
