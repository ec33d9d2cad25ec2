#include "table/helpers.hpp"

namespace conet::test {
namespace {

using ::testing::AllOf;
using ::testing::Not;
using Texts = std::vector<std::string>;

/// 600 orders, in which the column goes through its cells in turn.
std::string with_column(const std::string& name, const Texts& cells) {
  return name + ",paint\n" + rows_of(600, [&](int row) {
           return "\"" + cells[row % cells.size()] + (row % 7 < 3 ? "\",red" : "\",blue");
         });
}

Texts numbered(int count, const std::function<std::string(int)>& cell) {
  Texts cells;
  cells.reserve(count);
  for (int index = 0; index < count; ++index) cells.push_back(cell(index));
  return cells;
}

std::string made_up_name(int number) {
  return fmt::format("Xa{:c} Yo{:c}", 'a' + number % 26, 'a' + (number + number / 26) % 26);
}

/// "option", the option that gives its role, or "doubt".
std::string fate_of(const std::string& name, const Texts& cells) {
  const ColumnSummary column =
      history_from_text(with_column(name, cells), {.settles_doubts = true}).columns[0];
  if (column.is_in_doubt) return "doubt";
  return column.option.empty() ? "option" : column.option;
}

TEST(People, AreLeftOutOrInDoubtHoweverOftenTheyOrder) {
  for (const int people : {5, 25}) {
    const Texts names = numbered(people, made_up_name);
    for (const std::string name : {"Billing Name", "Account Manager", "Last Modified By",
                                   "Product Owner", "lastName", "Customer No."})
      EXPECT_EQ(fate_of(name, names), "ignore") << name;
    for (const std::string name : {"Sachbearbeiter", "Approver", "Responsable", "x"})
      EXPECT_EQ(fate_of(name, names), "doubt") << name;
    const Texts numbers =
        numbered(people, [](int who) { return fmt::format("DE8112345{:02}", who); });
    EXPECT_EQ(fate_of("Customer VAT", numbers), "doubt");
    EXPECT_EQ(fate_of("phone", numbers), "ignore");
  }
  EXPECT_EQ(fate_of("x", {"a@example.org", "b@example.org"}), "ignore");
  EXPECT_EQ(fate_of("x", numbered(150, [](int who) { return fmt::format("K-{:04}", who); })),
            "doubt");
}

TEST(People, InAFewNotesAreNeverStored) {
  for (const int notes : {2, 10}) {
    const Texts cells = numbered(600, [&](int row) -> std::string {
      if (row < notes) return fmt::format("call {} on 555 010{}", made_up_name(row), row);
      return row % 9 == 0 ? "rush" : "";
    });
    EXPECT_EQ(fate_of("Notes", cells), "ignore");
    EXPECT_EQ(fate_of("x", cells), "doubt");
    EXPECT_EQ(learnt(with_column("x", cells), {.keep = {"x"}}), "x paint");
    EXPECT_EQ(learnt(with_column("x", cells), {.declared = {.attributes = {{"x"}}}}), "x paint");
  }
}

TEST(Options, StayWhateverTheyLookLike) {
  for (const auto& [name, cells] : std::vector<std::pair<std::string, Texts>>{
           {"tyres", {"25 mm road", "40 mm gravel"}},
           {"Ventil", {"2-Weg", "3-Weg"}},
           {"shelf", {"400/600/800", "600/800/1200"}},
           {"battery cell", {"18650", "21700"}},
           {"generation", {"Mark I", "Mark II"}},
           {"contact", {"NO", "NC"}},
           {"Street", {"Pave", "Grvl"}},
           {"phone", {"wired", "bluetooth"}},
           {"customer", {"fleet", "private"}},
           {"customer type", {"a", "b"}},
           {"sizes", {"10/12/14", "12/10/16"}},
           {"body", {"Crew Cab", "King Cab", "Cargo Van", "Crew Van", "Box Van"}},
           {"colour", numbered(150, made_up_name)},
           {"model", numbered(14, [](int at) { return fmt::format("{}i", 116 + 17 * at); })},
           {"roof",
            numbered(14, [](int at) { return std::to_string(1'013 + 601 * at + at * at); })},
           {"v9", numbered(280, [](int at) { return std::to_string(at - 1); })}}) {
    EXPECT_EQ(fate_of(name, cells), "option") << name;
  }
  EXPECT_EQ(fate_of("tone", {"black, white", "white, black", "black"}), "option");
}

TEST(Options, AreNoHeadingsOrTotals) {
  const std::string orders = "model,roof,seats\n" + times(20, "GT,glass,4") + times(4, "Base,,") +
                             times(3, "Total Care,,5");
  EXPECT_EQ(history_from_text(orders).table.orders(), 27);
  EXPECT_EQ(
      history_from_text("model,roof,n\n" + times(9, "GT,glass,1") + "Total GT,,9\n").table.orders(),
      9);
}

TEST(Lists, AStraySeparatorMakesNoNewItems) {
  Texts cells = numbered(600, [](int row) {
    return Texts{"lock, bell", "rack", "bell, rack, lock", "rack, lock"}[row % 4];
  });
  cells[5] = "lock; bell";
  EXPECT_EQ(learnt(with_column("x", cells)), "x/bell x/lock x/rack paint");
  EXPECT_EQ(learnt(with_column("x", {"rack, front; bell", "rack, front", "bell; rack, front", ""})),
            "x/bell x/rack, front paint");
}

TEST(Dates, AreTheOrdersOnlyByName) {
  const Texts days = numbered(
      600, [](int row) { return fmt::format("2024-{:02}-{:02}", row % 12 + 1, row % 28 + 1); });
  EXPECT_EQ(fate_of("order date", days), "date");
  EXPECT_EQ(fate_of("warranty_until", days), "doubt");
  const Texts numbers =
      numbered(600, [](int row) { return fmt::format("{}.55", 24'040 + 31 * row); });
  EXPECT_EQ(fate_of("price", numbers), "ignore");
  EXPECT_EQ(fate_of("x", numbers), "doubt");
  EXPECT_EQ(fate_of("order date", numbers), "doubt");
  EXPECT_EQ(fate_of("order date", {"Jan 05", "Feb 17"}), "doubt");
  for (const std::string slip : {"2042-03-01", "1900-01-01"}) {
    Texts cells = days;
    cells[40] = slip;
    const History history = history_from_text(with_column("order date", cells));
    EXPECT_EQ(history.summary.first_date + " " + history.summary.last_date,
              "2024-01-01 2024-12-28");
    EXPECT_THAT(history.notes, ElementsAre(HasSubstr("line 42: '" + slip)));
  }
}

TEST(Doubts, AreAllInOneStopWithOptionsThatSettleThem) {
  const std::string csv = "\"Agent's, clerk\";until;n;paint\n" + rows_of(60, [](int row) {
                            return fmt::format("{};2030-01-{:02};{};p{}", made_up_name(row % 15),
                                               row % 28 + 1, row % 3 + 1, row % 2);
                          });
  for (const std::string part : {"3 columns are in doubt", "'Xaa Yoa'", "--date 'until'",
                                 "--count-as orders", "--ignore 'Agents clerk,until'"})
    EXPECT_THAT([&] { read(csv, {.count = "n"}); }, fails_with(part));
  EXPECT_EQ(learnt(csv, {.count = "n", .ignore = {"Agents clerk", "until"}, .count_as = "units"}),
            "paint");
}

TEST(Quantities, HaveOneMeaningForLearningAndTesting) {
  const std::string csv = "order no,paint,n\n" + rows_of(20, [](int row) {
                            return fmt::format("A{},p{},{}", row, row % 2, row == 0 ? 41 : 1);
                          });
  for (const auto& [count_as, orders] : {std::pair("", 20), {"orders", 60}}) {
    const History history = history_from_text(csv, {.count = "n", .count_as = count_as});
    EXPECT_EQ(history.table.orders(), orders);
    MemorySource source(csv);
    EXPECT_EQ(read_observations(source, history.table.schema, {.remembered = history.summary})
                  .table.orders(),
              orders);
  }
}

TEST(LongForm, GetsAdviceThatWorks) {
  const std::string lines =
      "Name,Id,Lineitem name,Tax 1 Value\n" + rows_of(90, [](int row) {
        return fmt::format("#{},{},item {},", 1'001 + row / 3,
                           row % 3 == 0 ? std::to_string(7'000 + row) : "", row % 4);
      });
  EXPECT_THAT([&] { read(lines); }, fails_with("--long 'Name,Lineitem name'"));
  EXPECT_THAT([&] { read(lines); }, fails_with("--ignore 'Name'"));
  EXPECT_THAT(learnt(lines, {.long_form = {"Name", "Lineitem name"}}),
              AllOf(HasSubstr("/item 3"), Not(HasSubstr("Id"))));
  EXPECT_EQ(learnt(lines, {.ignore = {"Name"}}), "Lineitem name Tax 1 Value");
  const std::string products = "order,line,attribute,value\n" + rows_of(180, [](int row) {
                                 return fmt::format("{},{},{},v{}", row / 6, row / 2 % 3,
                                                    row % 2 == 0 ? "paint" : "roof", row % 5);
                               });
  EXPECT_THAT([&] { read(products); }, fails_with("--long 'order+line,attribute,value'"));
  const History history =
      history_from_text(products, {.long_form = {"order+line", "attribute", "value"}});
  EXPECT_EQ(history.table.orders(), 90);
  EXPECT_EQ(history.table.schema->size(), 2);
}

TEST(Rows, AreSelectedByARule) {
  const std::string csv =
      "id;status;order date;net\n1;open;30.12.2023;1.200,5\n2;Cancelled;02.01.2024;90\n"
      "3;on hold;31.01.2024;\n4;;01.02.2024;700\n";
  const auto kept = [&](const std::string& rule) {
    const History history = history_from_text(csv, {.ignore = {"status"}, .rows = rule});
    return join(history.table.schema->attributes()[0].values, "");
  };
  for (const auto& [rule, ids] : std::vector<std::pair<std::string, std::string>>{
           {"status != cancelled and order_date >= 2024-01-01", "34"},
           {"status in {on hold, (none)}", "34"},
           {"status not in {open,'on hold'}", "24"},
           {"order date <= 2024-01", "123"},
           {"order date = 2024", "234"},
           {"net>100", "14"},
           {"NOT (net < 100 or id=4)", "13"},
           {"id > 1->net = 90", "12"},
           {"id = 1 or id = 2 and net > 100", "1"},
           {"status != lost", "1234"}}) {
    EXPECT_EQ(kept(rule), ids) << rule;
  }
  for (const auto& [rule, message] : std::vector<std::pair<std::string, std::string>>{
           {"status != canceled", "did you mean 'Cancelled'"},
           {"state = open", "did you mean 'status'"},
           {"status", "expected a sign"},
           {"(id = 1", "expected ')'"},
           {"status > 3", "line 2"},
           {"id > 9", "no row meets"},
           {std::string(999, '('), "nested"}}) {
    const std::string& text = rule;
    EXPECT_THAT([&] { kept(text); }, fails_with(message));
  }
  EXPECT_THAT(history_from_text(csv, {.rows = "id > 2"}).notes,
              Contains(HasSubstr("left out 2 rows by --rows")));
}

TEST(Values, CountUnderTheirNewNames) {
  const std::string csv = "paint,x\nBLK,hitch; mat\nblack,mat\nred,hitch\n";
  const History history = history_from_text(
      csv, {.multi = {"x"},
            .declared = {.renamed = {{"paint", "blk", "black"}, {"x", "hitch", "hook"}}}});
  const std::string expected =
      read("paint,x\nblack,hook; mat\nblack,mat\nred,hook\n", {.multi = {"x"}});
  EXPECT_EQ(spelled(history.table), expected);
  MemorySource source(csv);
  EXPECT_EQ(
      spelled(merge_rows(
          read_observations(source, history.table.schema, {.remembered = history.summary}).table)),
      expected);
}

}  // namespace
}  // namespace conet::test
