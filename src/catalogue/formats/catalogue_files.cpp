// Reads the files in the order that their names need: first what declares attributes and values,
// then the tables, which may add some, and last the rules, which may add none.
#include "conet/catalogue.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/fail.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/compile/compile.hpp"
#include "catalogue/formats/readers.hpp"
#include "catalogue/formats/xml_file.hpp"
#include "catalogue/number_reader.hpp"
#include "catalogue/options/options_table.hpp"
#include "table/csv/unpacked_source.hpp"

namespace conet {
namespace {

using File = CatalogueFiles::File;

File load(Source& source, const CsvOptions& csv) {
  return {source.name(), read_all(source), {.encoding = csv.encoding, .delimiter = csv.delimiter}};
}

/// The options table, which may be blank, and then the other files. Each is four fields, written as
/// their size, a colon and their bytes. Empty if they are too large to be read back.
std::string pack_files(const std::optional<File>& options, std::span<const File> files) {
  std::string fields;
  const auto add = [&](const File& file) {
    const std::string delimiter(file.csv.delimiter == 0 ? 0 : 1, file.csv.delimiter);
    for (const std::string* field : {&file.name, &file.csv.encoding, &delimiter, &file.bytes}) {
      fields.append(std::to_string(field->size())).append(":").append(*field);
    }
  };
  add(options.value_or(File()));
  for (const File& file : files) add(file);
  return fields.size() <= limits::document_bytes ? pack_bytes(fields) : "";
}

std::vector<File> unpack_files(std::string_view packed) {
  const std::string fields = unpack_bytes(packed, limits::document_bytes);
  std::string_view rest = fields;
  const auto next = [&] {
    const std::size_t colon = rest.find(':');
    const auto size = static_cast<std::size_t>(parse_integer(rest.substr(0, colon)).value_or(-1));
    require_intact(colon != rest.npos && size < rest.size() - colon);
    std::string field(rest.substr(colon + 1, size));
    rest.remove_prefix(colon + 1 + size);
    return field;
  };
  std::vector<File> files;
  do {
    File& file = files.emplace_back();
    file.name = next();
    file.csv.encoding = next();
    file.csv.delimiter = next()[0];
    file.bytes = next();
  } while (!rest.empty());
  return files;
}

void read_xml(const Document& document, ParsedCatalogue& parsed, const Monitor& monitor) {
  const XmlFile file(document);
  const std::string_view root = file.root().name();
  if (root == "instance") return read_xcsp(file, parsed, monitor);
  if (root == "featureModel" || root == "extendedFeatureModel")
    return read_feature_ide(file, parsed, monitor);
  fail("{}: {} is not supported; XML must be XCSP 2.1 or a FeatureIDE model",
       document.place(file.line_of(file.root())),
       root == "feature_model" ? "SPLOT's format SXFM" : "the root " + quote(root));
}

/// False for a table. A file of rules is added to `rule_files`, and only its declarations are read.
bool read_unless_table(const File& file, std::vector<Document>& rule_files, ParsedCatalogue& parsed,
                       const Monitor& monitor) {
  if (is_packed(file.bytes)) return false;
  // XML says what it is written in, unless that is Unicode, which needs no saying.
  std::string encoding = declared_encoding(file.bytes);
  if (encoding.empty() || spelling_key(encoding).starts_with("utf")) encoding = file.csv.encoding;
  MemorySource bytes(file.bytes, file.name);
  std::vector<std::string> notes;
  Document document{file.name, read_text(bytes, encoding,
                                         [&](const std::string& note) { notes.push_back(note); })};
  boost::replace_all(document.text, "\r\n", "\n");
  std::ranges::replace(document.text, '\r', '\n');
  const Format format = format_of(document);
  if (format == Format::table) return false;
  parsed.notes.insert(parsed.notes.end(), notes.begin(), notes.end());
  if (format == Format::xml) read_xml(document, parsed, monitor);
  if (format == Format::uvl) read_uvl(document, parsed, monitor);
  if (format == Format::dimacs) read_dimacs(document, parsed, monitor);
  if (format == Format::rules)
    read_declarations(rule_files.emplace_back(std::move(document)), parsed, monitor);
  return true;
}

/// Reads all but the rules themselves, and returns their files.
std::vector<Document> read_names(std::span<const File> files, const std::optional<File>& options,
                                 ParsedCatalogue& parsed, const Monitor& monitor) {
  const auto read_table = [&](const File& file, const auto& read) {
    MemorySource bytes(file.bytes, file.name);
    CsvOptions csv = file.csv;
    csv.on_note = [&](const std::string& note) { parsed.notes.push_back(note); };
    CsvReader reader(bytes, csv);
    read(reader, parsed, monitor);
  };
  std::vector<Document> rule_files;
  std::vector<const File*> tables;
  for (const File& file : files) {
    if (!read_unless_table(file, rule_files, parsed, monitor)) tables.push_back(&file);
  }
  for (const File* table : tables) read_table(*table, read_allowed_table);
  if (options) {
    read_table(*options, read_options_table);
  } else if (parsed.options) {
    parsed.notes.push_back("totals from the features' attributes: " +
                           printable(join(parsed.options->quantities, ", ")));
  }
  return rule_files;
}

void check_overlap(const Vocabulary& vocabulary) {
  const auto is_hidden = [&](AttributeId attribute) { return vocabulary.is_hidden(attribute); };
  const std::vector<AttributeId>& mentioned = vocabulary.file_order();
  if (!std::ranges::all_of(mentioned, is_hidden) || mentioned.empty()) return;
  fail("the catalogue names none of the model's attributes, such as {}; it has {}",
       quote(vocabulary.attributes()[0].name), quote(vocabulary.attributes()[mentioned[0]].name));
}

void check_values(const Vocabulary& vocabulary) {
  for (const Attribute& attribute : vocabulary.attributes()) {
    if (attribute.values.empty()) {
      fail("the model lacks the attribute {}, and no table gives it a value",
           quote(attribute.name));
    }
  }
}

}  // namespace

Catalogue Catalogue::compile(const SchemaPtr& base, std::span<Source* const> files,
                             const CatalogueOptions& options, const Monitor& monitor) {
  CatalogueFiles read;
  for (Source* source : files) read.add(*source, options.csv);
  return read.compile(base, options, monitor);
}

void CatalogueFiles::add(Source& source, const CsvOptions& csv) {
  files_.push_back(load(source, csv));
}

void CatalogueFiles::set_options(Source& source, const CsvOptions& csv) {
  options_ = load(source, csv);
}

void CatalogueFiles::keep_from(const Catalogue& catalogue, Parts parts) {
  const CatalogueData& data = CatalogueData::of(catalogue);
  const bool wants_rules = parts != Parts::options && files_.empty();
  const bool wants_options = parts != Parts::rules && !options_ && data.options;
  if (!wants_rules && !wants_options) return;
  if (data.packed_files.empty()) {
    fail("the model does not hold its catalogue's files, so they cannot be kept; name them again");
  }
  std::vector<File> kept = unpack_files(data.packed_files);
  if (wants_options && !kept[0].bytes.empty()) options_ = std::move(kept[0]);
  if (wants_rules)
    files_.assign(std::make_move_iterator(kept.begin() + 1), std::make_move_iterator(kept.end()));
}

Declarations CatalogueFiles::declarations() const {
  ParsedCatalogue parsed(nullptr);
  try {
    for (const Document& document : read_names(files_, options_, parsed, {})) {
      for (const std::string& name : names_in_rules(document)) {
        const bool is_total =
            parsed.options &&
            std::ranges::count(parsed.options->quantities, spelling_key(name), spelling_key) > 0;
        if (!is_total) parsed.vocabulary.add(name);
      }
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // What is a mistake may depend on the history's values. compile() knows them, and says it.
  }
  return {parsed.vocabulary.attributes(), std::move(parsed.features)};
}

SchemaPtr CatalogueFiles::schema() const {
  ParsedCatalogue parsed(nullptr);
  read_rules(read_names(files_, options_, parsed, {}), parsed, {});
  check_values(parsed.vocabulary);
  std::vector<Attribute> attributes = parsed.vocabulary.attributes();
  for (Attribute& attribute : attributes) {
    if (attribute.kind == AttributeKind::number) std::ranges::sort(attribute.values, natural_less);
  }
  return make_schema(std::move(attributes));
}

Catalogue CatalogueFiles::compile(const SchemaPtr& base, const CatalogueOptions& options,
                                  const Monitor& monitor) const {
  if (empty()) fail("a catalogue needs at least one file");
  monitor.report("reading the catalogue", 0);
  ParsedCatalogue parsed(base);
  read_rules(read_names(files_, options_, parsed, monitor), parsed, monitor);
  if (!files_.empty()) check_overlap(parsed.vocabulary);
  check_values(parsed.vocabulary);
  if (parsed.options) parsed.options->link(parsed.vocabulary.attributes());
  parsed.packed_files = pack_files(options_, files_);
  return compile_catalogue(parsed, options, monitor);
}

}  // namespace conet
