#include <map>

#include "table/helpers.hpp"
#include "table/history/large_history.hpp"

namespace conet::test {
namespace {

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(History, SavedAnyWayGivesTheSameTable) {
  const std::u16string wide = u"paint,doors,roof\ncrème,4,\nred,2,glass\nred,2,glass\n";
  for (const std::string& csv : std::vector<std::string>{
           "paint,doors,roof\ncrème,4,\nred,2,glass\nred,2,glass\n",
           "paint;doors;roof\r\nred;2;glass\r\ncrème;4;\r\nred;2;glass",
           "paint\tdoors\troof\rcrème\t4\t\rred\t2\tglass\rred\t2\tglass\r",
           "paint|doors|roof|\ncrème|4||\nred|2|glass|\nred|2|glass\n",
           "\xEF\xBB\xBF\"paint\",\"doors\",\"roof\"\n\"crème\",\"4\",\"\"\nred,2,glass\nred,2,"
           "glass\n",
           "paint,doors,roof\ncrème,4,\nred,2,glass\nred,2,glass\nTotal,8,\n",
           "sep=;\npaint;doors;roof\ncrème;4;\nred;2;glass\nred;2;glass\n",
           "Sales, 2026\n\npaint;doors;roof\n;;\ncrème;4;\n\nred;2;glass\nred;2;glass\n;;\n",
           "Sales,,\npaint,doors,roof\ncrème,4,(none)\nred,2,glass\nred,2,glass\n",
           ",paint,doors,roof\n,crème,4,\n,red,2,glass\n,red,2,glass\n",
           " paint , doors , roof\ncre\xCC\x80me , 4, \nred, 2, \"glass \"\nred,2.0,glass\n",
           "paint,doors,roof\ncr\xE8me,4,\nred,2,glass\nred,2,glass\n",
           "paint,doors,roof\ncrème,4,\nred,2,glass\npaint,doors,roof\nred,2,glass\n",
           utf16(u"\uFEFF" + wide, false), utf16(u"\uFEFF" + wide, true)}) {
    EXPECT_EQ(read(csv), "paint=crème doors=4 roof=(none) x1; paint=red doors=2 roof=glass x2; ")
        << printable(csv);
  }
}

TEST(History, ALargeOneIsMergedAndThenSampledWhateverItsOrder) {
  std::vector<std::string> cells(600, "common");
  for (int number = 0; number < 400; ++number) cells.push_back("rare " + std::to_string(number));
  const auto condensed = [&](std::size_t most_rows) {
    reading::RawColumn column("product");
    for (const std::string& cell : cells) column.push_back(column.code_of(cell));
    std::vector<double> weights(cells.size(), 1);
    EXPECT_EQ(reading::condense_rows(std::array<const reading::RawColumn*, 1>{&column}, most_rows,
                                     weights),
              most_rows < 401);
    std::map<std::string, double> kept;
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (weights[row] == 0) continue;
      EXPECT_TRUE(kept.emplace(column.text_at(row), weights[row]).second);
    }
    return kept;
  };
  EXPECT_EQ(condensed(401).size(), 401);
  EXPECT_EQ(condensed(401)["common"], 600);
  auto sample = condensed(100);
  EXPECT_NEAR(sample.size(), 100, 2);
  EXPECT_NEAR(sample["common"], 150, 1);
  Random(1).shuffle(cells);
  EXPECT_EQ(condensed(100), sample);
}

TEST(History, DecimalCommasDoNotLookLikeSeparators) {
  EXPECT_EQ(read("engine;price\n1,6;2,5\n"), "engine=1,6 price=2,5 x1; ");
}

TEST(History, AQuoteInsideACellIsText) {
  EXPECT_EQ(read("wheel,fork\n27\" alloy,\"a \"\"b\"\"\"\n"), "wheel=27\" alloy fork=a \"b\" x1; ");
}

TEST(History, TheEncodingMayShowOnlyLateInTheFile) {
  std::string csv = "paint,doors\n";
  for (int row = 0; row < 300'000; ++row) csv += "red,2\n";
  EXPECT_EQ(read(csv + "cr\xE8me,4\n"), "paint=crème doors=4 x1; paint=red doors=2 x300000; ");
}

TEST(History, TheEncodingCanBeNamed) {
  EXPECT_EQ(read("a\n\xA4\n", {.csv = {.encoding = "iso-8859-15"}}), "a=€ x1; ");
  EXPECT_THAT([] { read("a\nb\n\xE8\n", {.csv = {.encoding = "utf-8"}}); }, fails_with("line 3"));
}

TEST(History, SpellingsMergeUnderTheCommonest) {
  const History history = history_from_text("fuel,code\nDiesel,a\ndiesel,A\ndiesel,A\n");
  EXPECT_EQ(spelled(history.table), "fuel=diesel code=A x2; fuel=diesel code=a x1; ");
  EXPECT_THAT(history.notes, ElementsAre("column 'fuel': read 'Diesel' as 'diesel'"));
}

TEST(History, AmbiguityNamesTheFileLineAndCause) {
  for (const auto& [csv, message] : std::vector<std::pair<std::string, std::string>>{
           {"a,b\n1,2\n1\n",
            "orders.csv, line 3: the row has 1 cell, but the header on line 1 has 2"},
           {"a,b\r\n\"x\r\ny\",2\r\n\r\n1,2,3\r\n", "line 5: the row has 3 cells"},
           {"a,b,c\n1,2,3,4\n1,2,3,4\n", "line 2: the row has 4 cells"},
           {"a,b,a\n1,2,3\n", "line 1: the column name 'a' is repeated"},
           {"a,b\n1,2\n1,\"2\n3,4\n", "line 3: a quote is not closed"},
           {"a,b\n1,\"2\n3,\"4\"\n", "line 2: a quote is not closed"},
           {"", "is empty"},
           {"a,b\n", "no orders"},
           {std::string("PK\3\4\24\0\6\0\10\1\2\3\4\5", 14), "is damaged"},
           {std::string("a\0b\0", 4), "--encoding utf-16le"}}) {
    const std::string& text = csv;
    EXPECT_THAT([&] { read(text); }, fails_with(message));
  }
}

TEST(History, LinesAreCountedAcrossBlocks) {
  for (const std::string row : {"1,2\r\n", "1,\"2\n1,2\n1,2\"\n", "1,2\n\n", "1,2\r"}) {
    std::string csv = "a,b\n";
    while (csv.size() < 1'500'000) csv += row;
    const auto lines = std::count(csv.begin(), csv.end(), row.back());
    EXPECT_EQ(history_from_text(csv).table.orders(), (csv.size() - 4) / row.size());
    EXPECT_THAT([&] { read(csv + "3\n1,2\n"); },
                fails_with("line " + std::to_string(lines + (row.back() == '\r' ? 2 : 1)) + ":"));
  }
}

TEST(History, IdentifiersAreLeftOutUnlessKept) {
  for (const int rows : {12, 70'000}) {
    std::string csv = "mail,paint\n";
    for (int row = 0; row < rows; ++row) csv += "c" + std::to_string(row) + "@example.org,red\n";
    const History history = history_from_text(csv);
    EXPECT_EQ(spelled(history.table), "paint=red x" + std::to_string(rows) + "; ");
    EXPECT_THAT(history.notes, ElementsAre(HasSubstr("left out column 'mail'")));
    if (rows == 12) {
      EXPECT_EQ(history_from_text(csv, {.keep = {"mail"}}).table.rows(), 12);
    } else {
      EXPECT_THAT([&] { read(csv, {.keep = {"mail"}}); }, fails_with("limit of 65,535"));
    }
  }
}

TEST(History, QuantitiesCountAsRepeatedRows) {
  const HistoryOptions options{.count = "Qty", .count_as = "orders"};
  EXPECT_EQ(read("paint,qty\nred,2\nblue,0\nred,1.0\n", options), "paint=red x3; ");
  for (const std::string bad : {"1.5", "1.000", "", "many"}) {
    EXPECT_THAT([&] { read("paint,qty\nred," + bad + "\n", options); }, fails_with("line 2"));
  }
}

TEST(History, AFrameGivesTheSameTableAsAFile) {
  const std::vector<CodedColumn> frame{{"paint", {"unused", "red", "Red"}, {1, 2, 1}},
                                       {"roof", {"glass"}, {0, -1, 0}}};
  EXPECT_EQ(spelled(make_history(frame).table), read("paint,roof\nred,glass\nRed,\nred,glass\n"));
}

TEST(Observations, UnseenValuesAreOpen) {
  const SchemaPtr schema = make_schema({{"paint", {"red"}}, {"roof", {"(none)", "glass"}}});
  MemorySource source("id,Roof,paint\n1,,RED\n\n2,glass,pink\n");
  const Observations seen = read_observations(source, schema);
  EXPECT_EQ(seen.table.row(0), row_of(*schema, "paint=red roof=(none)"));
  EXPECT_EQ(seen.table.row(1), row_of(*schema, "roof=glass"));
  EXPECT_THAT(seen.lines, ElementsAre(2, 4));
}

TEST(Table, MergingAgreesWithAMap) {
  Random random(2);
  for (const std::size_t width : {1, 3, 70}) {
    Table table(numbered_schema(std::vector<std::size_t>(width, 4)));
    std::vector<Row> pool(50);
    for (Row& row : pool) row = random_row(random, *table.schema, 0.2);
    std::map<Row, std::uint64_t> expected;
    for (int index = 0; index < 5000; ++index) {
      Row row = pool[random.below(pool.size())];
      row.back() = static_cast<ValueId>(random.below(4));
      table.append(row, 2);
      expected[row] += 2;
    }
    const Table merged = merge_rows(table);
    ASSERT_EQ(merged.rows(), expected.size());
    for (std::size_t row = 0; row < merged.rows(); ++row) {
      EXPECT_EQ(merged.weights[row], expected[merged.row(row)]);
    }
  }
}

TEST(Csv, WrittenCellsReadBackInChunksOfAnySize) {
  Random random(3);
  const std::string alphabet = "ab,;\"\n=+@- 1";
  std::vector<std::string> cells(3 * 60'000);
  std::string csv = "x,y,z\n";
  for (std::size_t index = 0; index < cells.size(); ++index) {
    for (auto left = random.below(12); left-- > 0;)
      cells[index] += alphabet[random.below(alphabet.size())];
    append_csv_cell(csv, cells[index]);
    csv += index % 3 == 2 ? '\n' : ',';
  }
  MemorySource source(csv);
  CsvReader reader(source, {.keep_empty_rows = true});
  std::size_t next = 0;
  for (CsvChunk chunk; reader.read(chunk, 1 + random.below(9000));) {
    for (std::size_t cell = 0; cell < 3 * chunk.rows(); ++cell) {
      ASSERT_EQ(clean_cell(chunk.cell(cell / 3, cell % 3)), tidy(cells[next++]));
    }
  }
  EXPECT_EQ(next, cells.size());
}

TEST(Csv, FormulasAreGuardedAndNumbersAreNot) {
  std::string line;
  for (const char* cell : {"=1+1", "@a", "-x", "+SUM(A1)", "-1", "+2.5", "-"}) {
    append_csv_cell(line, cell);
    line += ' ';
  }
  EXPECT_EQ(line, "'=1+1 '@a '-x '+SUM(A1) -1 +2.5 - ");
}

TEST(Schema, AnExactSpellingWinsAndAnUnclearOneFails) {
  const SchemaPtr schema = make_schema({{"Trim", {"GT", "gt", "4"}}});
  const AttributeId trim = schema->require(" trim");
  EXPECT_EQ(schema->require(trim, "gt"), 1);
  EXPECT_EQ(schema->require(trim, "4.0"), 2);
  EXPECT_THAT([&] { return schema->require(trim, "Gt"); },
              fails_with("did you mean 'GT' or 'gt'?"));
}

}  // namespace
}  // namespace conet::test
