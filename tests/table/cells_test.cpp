#include "table/cells/dates.hpp"
#include "table/cells/lists.hpp"
#include "table/cells/numbers.hpp"
#include "table/csv/cell_format.hpp"
#include "table/helpers.hpp"

namespace conet::test {
namespace {

using Texts = std::vector<std::string>;

std::string amounts(const Texts& cells, std::string_view decimal = {}) {
  reading::NumberColumn column(decimal);
  for (const std::string& cell : cells) column.see(reading::read_number(cell));
  Texts numbers;
  for (const std::string& cell : cells) {
    numbers.push_back(reading::number_text(column.value_of(reading::read_number(cell), cell)));
    column.check_unit(reading::read_number(cell), cell);
  }
  return tidy(join(numbers, " ") + " " + column.unit());
}

TEST(Money, IsReadAsProgramsAndPeopleWriteIt) {
  for (const auto& [cell, amount] :
       std::vector<std::pair<std::string, std::string>>{{"1.250,50-", "-1250.5"},
                                                        {"(1,250.50)", "-1250.5"},
                                                        {"($12.50)", "-12.5 $"},
                                                        {"$(12.50)", "-12.5 $"},
                                                        {"12,50- €", "-12.5 EUR"},
                                                        {"12,50 €-", "-12.5 EUR"},
                                                        {"–12,5", "-12.5"},
                                                        {"1.250,-", "1250"},
                                                        {"Fr. 1’250.–", "1250 Fr."},
                                                        {"CHF 1250", "1250 CHF"},
                                                        {"R$ 1.250,50", "1250.5 R$"},
                                                        {"US$12", "12 US$"},
                                                        {"1 250,50 zł", "1250.5 zł"},
                                                        {"₹1,25,000", "125000 ₹"},
                                                        {"$-", "0"},
                                                        {"- €", "0"},
                                                        {".5", "0.5"},
                                                        {"+3 m2", "3 m2"}}) {
    EXPECT_EQ(amounts({cell}), amount) << cell;
  }
  for (const std::string cell :
       {"RAL 3020", "10-20", "10x20", "-", "(12", "1.2.3", "12,34,5", "--5", "$5 €"})
    EXPECT_FALSE(reading::read_number(cell).is_number()) << cell;
}

TEST(Money, HasOneUnitInAColumn) {
  EXPECT_EQ(amounts({"5", "7 €", "EUR 9", "0 $"}), "5 7 9 0 EUR");
  for (const Texts& cells : {Texts{"900", "5万"}, {"900", "5k"}, {"900", "10%"}, {"$5", "7 €"}})
    EXPECT_THAT([&] { amounts(cells); }, fails_with("unit"));
  EXPECT_EQ(amounts({"89.99"}, "comma"), "89.99");
  EXPECT_THAT([] { amounts({"89.99", "1.200"}, "comma"); }, fails_with("contradict --decimal"));
}

std::string periods(const Texts& cells, std::string_view order = {}) {
  reading::DateColumn column(order);
  for (const std::string& cell : cells) column.see(reading::read_date(cell), cell);
  const auto [first, last] = column.period_of(reading::read_date(cells[0]), cells[0]);
  return reading::date_text(first) + (first == last ? "" : ".." + reading::date_text(last));
}

TEST(Dates, ComeFromJavaDatabasesAndOtherCountries) {
  for (const std::string cell :
       {"Tue Mar 05 10:06:00 UTC 2024", "Tue Mar  5 10:06:00 2024", "05.03.2024 10.06",
        "5.3.2024 klo 9.30", "05-Mar-24 10.06.00.000000 AM", "2024-03-05-10.06.00.000000",
        "Tue Mar 05 2024 10:06:00 GMT+0100 (Central European Standard Time)", "2024. 3. 5.",
        "5 mars 2024 à 10h06", "05MAR2024:10:06:00", "2024-03-05T10:06:00Z"}) {
    EXPECT_EQ(periods({cell}), "2024-03-05") << cell;
  }
  EXPECT_EQ(periods({"9999-12-31"}), "9999-12-31");
  EXPECT_EQ(periods({"Feb 2028"}), "2028-02-01..2028-02-29");
  EXPECT_EQ(periods({"Mar-27"}), "2027-03-01..2027-03-31");
  EXPECT_EQ(periods({"2027-Q4"}), "2027-10-01..2027-12-31");
}

TEST(Dates, AreRightOrRefused) {
  EXPECT_THAT([] { periods({"Mar 05"}); }, fails_with("no date"));
  EXPECT_THAT([] { periods({"Mar-05", "Mar-06"}); }, fails_with("without a year"));
  EXPECT_THAT([] { periods({"24/03/05", "24/03/15"}); }, fails_with("--date-order ymd"));
  EXPECT_EQ(periods({"24/03/05"}, "ymd"), "2024-03-05");
  EXPECT_EQ(periods({"03.05.2024"}, "mdy"), "2024-03-05");
  EXPECT_EQ(periods({"03.05.2024", "03.15.2024"}), "2024-03-05");
  EXPECT_THAT([] { periods({"13/05/2024"}, "mdy"); }, fails_with("--date-order mdy"));
  for (const bool is_year_first : {false, true}) {
    Texts cells;
    for (int day = 5; day < 25; ++day)
      cells.push_back(is_year_first ? fmt::format("24/03/{:02}", day)
                                    : fmt::format("{:02}/03/24", day));
    EXPECT_EQ(periods(cells), "2024-03-05");
  }
}

TEST(Formats, ShowWhatASpreadsheetWouldSave) {
  struct Case {
    double number;
    std::string format;
    std::string text;
  };
  for (const auto& [number, format, text] :
       std::vector<Case>{{1.0 / 3, "", "0.333333"},
                         {-1.125, "General", "-1.125"},
                         {7016, R"("RAL "0000)", "RAL 7016"},
                         {4002, R"(000\-000)", "004-002"},
                         {7, "000", "007"},
                         {1.1, "0.00", "1.10"},
                         {2.3456, "0.0", "2.3456"},
                         {0.15, "0%", "15%"},
                         {5, R"(General" mm")", "5 mm"},
                         {-1250, R"(#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407])", "-1250.00 €"},
                         {12, R"(_("$"* #,##0.00_);_("$"* \(#,##0.00\))", "$12.00"},
                         {5000, R"(0,"k")", "5000"},
                         {0.5, "0.00E+00", "0.5"},
                         {0.75, "h:mm AM/PM", "18:00"},
                         {45356.5, "dd/mm/yy hh:mm", "2024-03-05"},
                         {45356, "mmm-yy", "2024-03"},
                         {45356, "[$-409]mmmm", "March"},
                         {5, "@", "5"}}) {
    EXPECT_EQ(show_number(number, format, reading::spreadsheet_day_of_1970).text, text) << format;
  }
}

TEST(Lists, AnItemMayHoldASemicolon) {
  const Texts items{"rack; large", "bell"};
  EXPECT_EQ(reading::split_list(reading::join_list(items), ';'), items);
}

TEST(Choices, HaveTheUnitOfTheirAttribute) {
  const SchemaPtr schema = history_from_text("a,b_cm,c\n100 cm,100,100\n300 cm,300,300\n",
                                             {.numeric = {"a", "b_cm", "c"}})
                               .table.schema;
  for (const AttributeId attribute : {AttributeId{0}, AttributeId{1}}) {
    EXPECT_EQ(reading::plain_number(*schema, attribute, "200 CM"), "200");
    EXPECT_THAT([&] { reading::plain_number(*schema, attribute, "200 mm"); }, fails_with("in cm"));
  }
  EXPECT_THAT([&] { reading::plain_number(*schema, AttributeId{2}, "200 mm"); },
              fails_with("without a unit"));
}

}  // namespace
}  // namespace conet::test
