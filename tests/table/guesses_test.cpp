#include <map>

#include "table/fields.hpp"
#include "table/helpers.hpp"

namespace conet::test {
namespace {

Observations observed(std::string_view csv, const SchemaPtr& schema,
                      const HistoryOptions& options = {}) {
  MemorySource source(csv, "test.csv");
  return read_observations(source, schema, options);
}

std::vector<std::string> header_of(std::string_view csv, const CsvOptions& options = {}) {
  MemorySource source(csv);
  return CsvReader(source, options).header();
}

TEST(Encodings, OtherScriptsGetTheRightLettersAndANote) {
  for (const auto& [bytes, word] : std::vector<std::pair<std::string, std::string>>{
           {"\xF1\xE8\xED\xE8\xE9,1\n\xEA\xF0\xE0\xF1\xED\xFB\xE9,2\n", "синий"},
           {"\x9Elut\xE1,1\n\xE8"
            "ern\xE1,2\nst\xF8\xED"
            "brn\xE1,2\n\x9A"
            "ed\xE1,1\n",
            "žlutá"},
           {"\x82\xA0\x82\xA8,1\n\x83\x8C\x83\x62\x83\x68,2\n", "あお"},
           {"\xC0\xB6\xC9\xAB,1\n\xBA\xEC\xC9\xAB,2\n", "蓝色"},
           {"\xC1\xF7\xB9\xB0,1\n\xC0\xDA\xB5\xBF,2\n\xC8\xF2\xBB\xF6,2\n", "직물"},
           {"Citro\xEBn,1\nFord,2\n", "Citroën"},
           {"gr\xFCn,1\nred,2\n", "grün"}}) {
    const History history = history_from_text("colour,size\n" + times(10, bytes));
    EXPECT_THAT(history.table.schema->attributes()[0].values, Contains(word));
    EXPECT_THAT(history.notes, ElementsAre(HasSubstr("as in '" + word + "'")));
  }
}

TEST(Encodings, OneAccentIsEnoughForUtf8) {
  for (const std::string word :
       {"crème", "café", "Citroën", "grün", "20°", "€5", "città", "赤", "🚲"}) {
    const History history = history_from_text("colour\n" + times(50, "red") + word + "\n");
    EXPECT_THAT(history.table.schema->attributes()[0].values, Contains(word));
    EXPECT_THAT(history.notes, IsEmpty());
  }
}

TEST(Encodings, AMixtureStopsAtItsFirstOddLine) {
  for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
    const std::string csv = mark + "colour\n" + times(20, "crème") + times(2, "cr\xE8me");
    EXPECT_THAT([&] { read(csv); }, fails_with("line 22: these bytes are not UTF-8"));
  }
  const std::string western = "colour\ncr\xE8me\n" + times(40, std::string(20'000, 'a'));
  EXPECT_THAT([&] { read(western + "crème\n"); }, fails_with("line 43: these bytes are not"));
}

TEST(Encodings, AMarkWinsOverTheOption) {
  EXPECT_EQ(read("\xEF\xBB\xBF"
                 "a\ncrème\n",
                 {.csv = {.encoding = "windows-1251"}}),
            "a=crème x1; ");
}

TEST(Layout, JoinedExportsRepeatTheirMarksTitlesAndHeaders) {
  for (const std::string head : {"\xEF\xBB\xBF\"paint\",\"roof\"\n", "paint,roof\n",
                                 "Sales\n\npaint,roof\n", "sep=,\npaint,roof\n"}) {
    const History history = history_from_text(times(2, head + "red,glass"));
    EXPECT_EQ(spelled(history.table), "paint=red roof=glass x2; ") << head;
    EXPECT_THAT(history.notes, Contains(HasSubstr("left out 1 repeat of the header")));
  }
  EXPECT_THAT([] { read("a,b,c\n1,2,3\nc,b,a\n3,2,1\n"); },
              fails_with("line 3: the header comes again"));
  EXPECT_EQ(history_from_text("hook,roof\nhook,\nhook,roof\n").table.orders(), 2);
}

TEST(Layout, ASeparatorWithinCellsIsNotTaken) {
  EXPECT_THAT(header_of("colour,opts (a;b;c)\nred,x;y;z\n"), ElementsAre("colour", "opts (a;b;c)"));
  EXPECT_THAT(header_of("width, mm;height, mm\n1,6;2,5\n"), ElementsAre("width, mm", "height, mm"));
  EXPECT_THAT([] { header_of("colour,a;b\nred,x;y\n"); }, fails_with("--delimiter"));
}

TEST(Layout, AHeaderWithMissingNamesIsNoTitle) {
  EXPECT_THAT(header_of("line,colour,,\ncargo,black,Anna,rush\nroad,black,Bob,call\n"),
              ElementsAre("line", "colour", "", ""));
  const std::string unclear = "line,colour,,\ncargo,red,Anna,rush\nroad,black,Bob,call\n";
  EXPECT_THAT([&] { header_of(unclear); }, fails_with("--header-line"));
  EXPECT_EQ(header_of(unclear, {.header_line = 2})[0], "cargo");
  EXPECT_EQ(header_of(unclear, {.expected_names = {"line"}})[0], "line");
  EXPECT_EQ(header_of("Exported,today,,\na,b,c,d\nx,y,z,1\n")[0], "a");
  EXPECT_THAT([] { read("red,glass\nblue,steel\nred,steel\nblue,glass\n"); },
              fails_with("looks like an order"));
}

TEST(Rows, BlankOnesAreOrdersOnlyWhereTheyCanBe) {
  const std::string ticks =
      "towbar,sunroof,seats\n" + times(70, ",,") + times(20, "yes,,") + times(10, "yes,yes,yes");
  EXPECT_THAT([&] { read(ticks); }, fails_with("line 2: the 70 blank rows may be orders"));
  EXPECT_EQ(history_from_text(ticks, {.blank_rows = "orders"}).table.orders(), 100);
  EXPECT_EQ(history_from_text(ticks, {.blank_rows = "skip"}).table.orders(), 30);
  const History spaced = history_from_text("paint,roof\nred,\n,\nblue,glass\n,\n");
  EXPECT_EQ(spaced.table.orders(), 2);
  EXPECT_THAT(spaced.notes, ElementsAre(HasSubstr("left out 2 blank rows")));
}

TEST(Rows, TotalsAndFootersAreNoOrdersForLearningOrTesting) {
  const std::string orders = "paint,roof,n\n" + times(3, "red,glass,2") + times(3, "blue,steel,2");
  const HistoryOptions options{.count = "n", .count_as = "orders"};
  for (const std::string end : {"Total,,12\n", "Grand total:,,12\n,,\n", ",Summe,12\n",
                                "red Total,,6\nTotal,,12", "Exported on Monday,,\n"}) {
    const History history = history_from_text(orders + end, options);
    EXPECT_EQ(history.table.orders(), 12) << end;
    EXPECT_THAT(history.notes, Contains(HasSubstr("left out")));
    const Observations seen = observed(orders + end, history.table.schema, options);
    EXPECT_EQ(seen.table.orders(), 12) << end;
    EXPECT_THAT(seen.notes, Contains(HasSubstr("left out")));
  }
  EXPECT_EQ(history_from_text("paint,n\nred,2\nTotal,2\n", options).table.orders(), 2);
  EXPECT_EQ(history_from_text("oil,litres\nTotal,5\nShell,4\nTotal,4\n").table.orders(), 3);
}

TEST(Rows, UnitsBelowTheHeaderAreNoOrder) {
  EXPECT_EQ(read("paint,width\n,mm\n" + times(4, "red,600")), "paint=red width=600 x4; ");
}

TEST(Spellings, StayApartWhereSomethingTellsThemApart) {
  for (const auto& [old_text, new_text] :
       std::vector<std::pair<std::string, std::string>>{{"1.1", "1.10"},
                                                        {"5 MW", "5 mW"},
                                                        {"1", "1.000"},
                                                        {"No", "NO"},
                                                        {"Maße", "Masse"},
                                                        {"van", "van."}}) {
    const auto values = [](const std::string& csv, const HistoryOptions& options = {}) {
      return history_from_text("board,version\n" + csv, options)
          .table.schema->domain_size(AttributeId{1});
    };
    EXPECT_EQ(values(times(12, "old," + old_text) + times(10, "new," + new_text)), 2) << old_text;
    const std::string stray = times(6, fmt::format("old,{0}\nnew,{0}", old_text)) +
                              times(3, fmt::format("old,{0}\nnew,{0}", new_text));
    EXPECT_EQ(values(stray), 1) << old_text;
    EXPECT_EQ(values(stray, {.keep = {"version"}}), 2);
    EXPECT_EQ(values(stray, {.declared = {.attributes = {{"version", {old_text, new_text}}}}}), 2);
  }
}

std::string random_product(Random& random, std::uint64_t values, bool is_skewed) {
  std::string row;
  for (int column = 0; column < 6; ++column) {
    const std::uint64_t value = random.below(values);
    row += fmt::format("v{},", is_skewed && random.below(4) > 0 ? 0 : value);
  }
  return row;
}

TEST(Quantities, AFleetOrderAmongRepeatedRowsIsOneDecision) {
  const History history =
      history_from_text("paint,n\n" + times(9, "red,1") + "blue,40\n", {.count = "n"});
  EXPECT_EQ(history.table.orders(), 10);
  EXPECT_THAT(history.notes, ElementsAre(HasSubstr("--count-as orders")));
}

TEST(Quantities, AMergedHistoryIsTheSameAsItsRows) {
  for (const std::uint64_t values : {2, 30}) {
    Random random(values);
    std::map<std::string, int> counts;
    const std::string rows = rows_of(600, [&](int /*row*/) {
      const std::string product = random_product(random, values, true);
      ++counts[product];
      return product;
    });
    std::string merged = "a,b,c,d,e,f,n\n";
    for (const auto& [product, count] : counts) merged += product + std::to_string(count) + "\n";
    EXPECT_EQ(read(merged, {.count = "n", .count_as = "orders"}), read("a,b,c,d,e,f,\n" + rows));
  }
}

TEST(Quantities, ReturnsAreLeftOutAndCounted) {
  const std::string csv = "paint,n\nred,2\nblue,-1\n";
  const History history = history_from_text(csv, {.count = "n", .count_as = "orders"});
  EXPECT_EQ(spelled(history.table), "paint=red x2; ");
  EXPECT_THAT(history.notes, Contains(HasSubstr("left out 1 row with a negative quantity")));
  const Observations seen = observed(csv, history.table.schema, {.remembered = history.summary});
  EXPECT_EQ(seen.table.orders(), 2);
  EXPECT_THAT(seen.notes, Contains(HasSubstr("left out 1 row with a negative quantity")));
}

TEST(Fields, AreMatchedOrTheDoubtIsNamed) {
  const SchemaPtr schema =
      make_schema({{"line", {"city"}}, {"colour", {"red"}}, {"child_seat", {"no"}}});
  EXPECT_EQ(match_fields({"id", "Child Seat"}, *schema)[2].column, 1);
  EXPECT_THAT([&] { match_fields({"line", "color"}, *schema); },
              fails_with("did you mean 'colour'?"));
  EXPECT_FALSE(match_fields({"line", "color"}, *schema, {.ignore = {"color"}})[1].column);
  EXPECT_THAT([&] { match_fields({"foo", "bar"}, *schema); },
              fails_with("no column is an attribute"));
}

}  // namespace
}  // namespace conet::test
