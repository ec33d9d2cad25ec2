#include <cmath>

#include "table/cells/dates.hpp"
#include "table/fields.hpp"
#include "table/helpers.hpp"

namespace conet::test {
namespace {

Observations observed_with(const History& history, std::string_view csv) {
  MemorySource source(csv);
  return read_observations(source, history.table.schema, {.remembered = history.summary});
}

std::string read_together(const std::vector<std::string>& texts,
                          const HistoryOptions& options = {}) {
  std::vector<MemorySource> sources(texts.begin(), texts.end());
  std::vector<HistoryInput> inputs;
  inputs.reserve(sources.size());
  for (MemorySource& source : sources) inputs.emplace_back(&source);
  return spelled(read_history(inputs, options).table);
}

TEST(Dates, AreReadInAnyUsualForm) {
  for (const std::string text :
       {"2024-01-31", "2024/1/31 08:15", "2024-01-31T23:59:00+01:00", "31.01.2024", "31/1/24",
        "1/31/2024 8:15 AM", "31-Jan-24", "Wed, 31st January 2024", "Jan 31, 2024",
        "31. Januar 2024", "2024年1月31日", "20240131", "45322", "45322.5", "1706700000"}) {
    EXPECT_EQ(read("paint,when\nred,\"" + text + "\"\n", {.date = "when"}), "paint=red @19753 x1; ")
        << text;
  }
  for (const std::string text : {"2024", "2024-01", "Jan 2024", "2024-Q1"}) {
    EXPECT_EQ(read("paint,when\nred," + text + "\n", {.date = "when"}), "paint=red @19723 x1; ")
        << text;
  }
  for (const std::string text : {"2023-02-29", "soon", "12", "31/31/2024"}) {
    EXPECT_THAT([&] { read("paint,when\nred," + text + "\n", {.date = "when"}); },
                fails_with("line 2"));
  }
}

TEST(Dates, EveryDayIsReadAsItIsWritten) {
  for (std::int32_t day = -20'000; day < 40'000; day += 37) {
    ASSERT_EQ(reading::read_date(reading::date_text(day)).day_first, day);
  }
}

TEST(Dates, TheOrderOfDayAndMonthIsNeverGuessed) {
  const std::string csv = "paint,when\nred,01/02/1970\n";
  EXPECT_THAT([&] { read(csv, {.date = "when"}); }, fails_with("--date-order"));
  EXPECT_EQ(read(csv, {.csv = {.date_order = "mdy"}, .date = "when"}), "paint=red @1 x1; ");
  EXPECT_THAT([&] { read(csv + "red,13/01/1970\nred,01/13/1970\n", {.date = "when"}); },
              fails_with("in the order of the dates before it"));
  EXPECT_THAT([&] { read(csv); }, fails_with("--date-order"));
  const History history = history_from_text(csv + "red,13/01/1970\n");
  EXPECT_EQ(spelled(history.table), "paint=red @12 x1; paint=red @31 x1; ");
  EXPECT_EQ(history.summary.first_date + " " + history.summary.last_date, "1970-01-13 1970-02-01");
  EXPECT_THAT(observed_with(history, csv).table.days, ElementsAre(31));
}

TEST(Dates, AreNoOptions) {
  const History history = history_from_text(
      "delivered,order date,model year,version\n1970-01-09,1970-01-02,2024,1.2.10\n");
  EXPECT_EQ(spelled(history.table), "model year=2024 version=1.2.10 @1 x1; ");
  EXPECT_THAT(history.roles, ElementsAre("delivered: left out", HasSubstr("as if by --date")));
  EXPECT_EQ(read("year,time,paint\n1971,9:30,red\n"), "year=1971 paint=red x1; ");
  EXPECT_EQ(read("year,paint\n1971,red\n", {.date = "year"}), "paint=red @365 x1; ");
}

TEST(Customers, CountForLessThanTwoOrdersAndAreNotStored) {
  const History history = history_from_text(
      "who,paint\n" + times(7, "a,red") + "b,blue\n,blue\n,blue\n", {.customer = "who"});
  EXPECT_EQ(spelled(history.table), "paint=blue x3; paint=red x1.75; ");
  EXPECT_EQ(history.summary.orders, 10);
}

std::vector<std::string> numbers_in(const std::string& cells, const std::string& decimal = {}) {
  const HistoryOptions options{.csv = {.delimiter = '|', .decimal = decimal}, .numeric = {"w"}};
  return history_from_text("w\n" + cells, options).table.schema->attributes()[0].values;
}

TEST(Numbers, AreReadInAnyUsualForm) {
  for (const std::string cells :
       {"1200.50\n-3\n", "1,200.5\n-3.0\n", "1.200,5\n-3\n", "1 200,50 mm\n−3 mm\n",
        "1'200.5\n-3\n", "$1,200.50\n-$3\n", "1.2005e+3\n-3\n"}) {
    EXPECT_THAT(numbers_in(cells), ElementsAre("-3", "1200.5")) << cells;
  }
  EXPECT_THAT(numbers_in("１２\nNaN\n#N/A\n"), ElementsAre("12"));
  EXPECT_THAT(numbers_in("1.200\n0,5\n"), ElementsAre("0.5", "1200"));
  EXPECT_THAT(numbers_in("1.200\n0.125\n(none)\n"), ElementsAre("0.125", "1.2", "(none)"));
  EXPECT_THAT(numbers_in("1,200\n950\n", "point"), ElementsAre("950", "1200"));
  EXPECT_THAT([] { numbers_in("950\n1,200\n"); },
              fails_with("line 3: '1,200' in column 'w' may be 1200 or 1.2"));
  EXPECT_THAT([] { numbers_in("1.5\n2,5\n"); }, fails_with("line 3"));
  EXPECT_THAT([] { numbers_in("5 mm\n2 cm\n"); }, fails_with("another unit"));
  EXPECT_THAT([] { numbers_in("5\ntbd\n"); }, fails_with("--unknown"));
}

TEST(Numbers, VeryManyAreRoundedDownAndKeepRoundThresholds) {
  const History history =
      history_from_text("width,doors\n" + rows_of(70'000, [](int row) {
                          const double width = 600.003 + row * 0.0085;
                          return fmt::format("{:.4f},{}", width, width >= 900 ? 2 : 1);
                        }));
  const Table& table = history.table;
  const Attribute& width = table.schema->attributes()[0];
  EXPECT_EQ(width.kind, AttributeKind::number);
  EXPECT_LE(width.values.size(), 256);
  EXPECT_EQ(width.values.front() + " " + width.values[1] + " " + width.values.back(),
            "600.003 605 1194.9945");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    ASSERT_EQ(std::stod(width.values[table.columns[0][row]]) >= 900, table.columns[1][row] == 1);
  }
}

TEST(Numbers, MeasurementsAreToldFromCodes) {
  const History history = history_from_text(
      "w,height,v1,dealer no,depth\n" + rows_of(200, [](int row) {
        return fmt::format("{},{},{},{},{}", 600 + row % 40 * 10, row % 9, row % 40 - 1,
                           500 + row % 40, row == 0 ? "tbd" : std::to_string(row % 20));
      }));
  EXPECT_THAT(history.roles,
              ElementsAre(HasSubstr("w: a number from 600 to 990"), HasSubstr("height: a number")));
  EXPECT_THAT(history.notes,
              ElementsAre(HasSubstr("'depth' as plain categories, but it may be a measurement")));
}

TEST(Numbers, InTestsAndQueriesFollowTheModel) {
  const History history = history_from_text("w\n600 mm\n1100\n1200\n", {.numeric = {"w"}});
  EXPECT_EQ(spelled(observed_with(history, "w;x\n641;\n1.190;\n1,190 mm;\n5;\n").table),
            "w=600 x1; w=1100 x1; w=1100 x1; w=? x1; ");
  const SchemaPtr wide = history_from_text("w\n0.5\n2000\n", {.numeric = {"w"}}).table.schema;
  EXPECT_THAT([&] { plain_cell(*wide, match_fields({"w"}, *wide)[0], "1,200"); },
              fails_with("may be 1.2 or 1200"));
}

TEST(Lists, AreSetsOfItems) {
  const std::string expected =
      "x/rack=no x/tow bar=no x1; x/rack=yes x/tow bar=no x1; x/rack=yes x/tow bar=yes x2; ";
  for (const std::string cells :
       {"tow bar; rack\nrack;Tow bar;\nrack\n", "tow bar|rack\nrack|tow bar\nrack\n",
        "tow bar, rack\nrack, tow bar\nrack\n",
        "['tow bar', 'rack']\n['rack', 'tow bar']\n['rack']\n"}) {
    const History history = history_from_text("x\n(none)\n" + cells, {.csv = {.delimiter = '\t'}});
    EXPECT_EQ(spelling_key(spelled(history.table)), tidy(expected)) << cells;
    EXPECT_THAT(history.roles, ElementsAre(HasSubstr("a list of 2 items")));
  }
  EXPECT_EQ(learnt("body;x\nSedan, 4 door;1\nSedan, 2 door;1\nCoupe, 2 door;1\n"), "body x");
  const History history = history_from_text("x,y\nb;a,1\n", {.multi = {"x"}});
  const Observations seen = observed_with(history, "x,y\nB;c,1\n");
  EXPECT_EQ(list_cell(seen.table, match_fields({"x"}, *history.table.schema)[0], 0), "b");
  EXPECT_THAT(seen.notes, ElementsAre(HasSubstr("1 item that the model lacks: 'c'")));
}

TEST(UnrecordedCells, AreOpenAndRemembered) {
  EXPECT_EQ(read("a,b\nx,\n?,y\n", {.unknown = {"?"}}), "a=? b=y x1; a=x b=(none) x1; ");
  const History history =
      history_from_text("market,a,b\nNO,x,\nSE,x,y\n", {.context = {"market"}, .unknown = {""}});
  EXPECT_EQ(spelled(history.table), "market=NO a=x b=? x1; market=SE a=x b=y x1; ");
  EXPECT_TRUE(history.table.schema->is_context(AttributeId{0}));
  EXPECT_THAT(observed_with(history, "a,b\nz,\n").unrecorded,
              ElementsAre(ElementsAre(true), IsEmpty(), ElementsAre(true)));
}

TEST(Forms, TheSameOrdersGiveTheSameTable) {
  Random random(5);
  const std::string header = "date,roof,paint,width,extras\n";
  std::vector<std::string> halves{header, "Extras,width,paint,roof,date\n"};
  std::string wide = header;
  std::string long_form = "order,date,attribute,value\n";
  std::vector<CodedColumn> frame{{"date"}, {"roof"}, {"paint"}, {"width"}, {"extras"}};
  for (int order = 0; order < 60; ++order) {
    std::vector<std::string> extras;
    for (const char* item : {"rack", "hook", "mat"}) {
      if (random.below(2) == 0) extras.emplace_back(item);
    }
    std::vector<std::string> cells{reading::date_text(order / 3), order % 3 == 0 ? "" : "glass",
                                   order % 2 == 0 ? "red" : "blue",
                                   std::to_string(600 + random.below(300)), join(extras, "; ")};
    wide += join(cells, ",") + "\n";
    for (std::size_t column = 0; column < cells.size(); ++column) {
      frame[column].spellings.push_back(cells[column]);
      frame[column].codes.push_back(order);
      for (const std::string& value : column == 4 ? extras : std::vector{cells[column]}) {
        if (column > 0 && !value.empty())
          long_form += fmt::format("{},{},{},{}\n", order, cells[0], frame[column].name, value);
      }
    }
    if (order >= 30) std::ranges::reverse(cells);
    halves[order / 30] += join(cells, ",") + "\n";
  }
  const History history = history_from_text(wide);
  const std::string expected = spelled(history.table);
  EXPECT_EQ(history.table.schema->size(), 6);
  EXPECT_EQ(read_together(halves), expected);
  EXPECT_EQ(spelled(make_history(frame).table), expected);
  const History widened =
      history_from_text(long_form, {.long_form = {"order", "attribute", "value"}});
  EXPECT_EQ(spelled(widened.table), expected);
  EXPECT_EQ(spelled(merge_rows(observed_with(widened, long_form).table)), expected);
  EXPECT_EQ(spelled(merge_rows(observed_with(widened, wide).table)), expected);
  EXPECT_THAT([&] { read(long_form); }, fails_with("--long 'order,attribute,value'"));
  EXPECT_THAT([&] { read("a,date,b,c" + long_form.substr(long_form.find('\n'))); },
              fails_with("--long 'a,b,c'"));
}

TEST(Forms, FilesMayLackAColumnButNotRenameIt) {
  EXPECT_EQ(read_together({"a,b\nx,y\n", "a\nx\n"}), "a=x b=? x1; a=x b=y x1; ");
  EXPECT_THAT([] { read_together({"a,colour\nx,y\n", "a,color\nx,y\n"}); },
              fails_with("give them one name"));
  EXPECT_THAT([] { read_together({"a,b\nx,y\n", "c,d\nx,y\n"}); },
              fails_with("another kind of table"));
}

TEST(Forms, RepeatsOfAFrameCountAsRows) {
  const Frame frame{{{"paint", {"red", "blue"}, {0, 1}}}, {3, 1}};
  EXPECT_EQ(spelled(read_history(std::vector<HistoryInput>{&frame}).table),
            "paint=blue x1; paint=red x3; ");
}

TEST(Features, ImplyTheirAncestors) {
  const Declarations tree{
      .features = {{"Car", ""}, {"Radio", "Car"}, {"DAB", "Radio"}, {"Hook", "Car"}}};
  const std::string expected =
      "Car=yes Radio=no DAB=no Hook=yes x1; Car=yes Radio=yes DAB=yes Hook=yes x1; ";
  const std::string selected = "order,feature\n1,DAB\n2,Hook\n1,hook\n";
  const History history =
      history_from_text(selected, {.long_form = {"order", "feature"}, .declared = tree});
  EXPECT_EQ(spelled(history.table), expected);
  EXPECT_EQ(spelled(merge_rows(observed_with(history, selected).table)), expected);
  EXPECT_EQ(read("o,n,v\n1,DAB,yes\n1,Hook,1\n2,Hook,yes\n2,DAB,no\n",
                 {.long_form = {"o", "n", "v"}, .declared = tree}),
            expected);
  EXPECT_EQ(read("features,\nDAB; Hook,\nHook,\n", {.declared = tree}), expected);
}

}  // namespace
}  // namespace conet::test
