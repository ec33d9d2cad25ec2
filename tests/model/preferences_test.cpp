#include <fmt/core.h>

#include "model/shop_helpers.hpp"

namespace conet::test {
namespace {

Configuration ruled(const std::string& rules) {
  return Configuration(shop_of(shop_files({{"rules.txt", rules}})));
}

TEST(Preferences, AreFollowedWhereTheyCanBeBuilt) {
  for (const std::string fabric : {"cotton", "linen", "silk"}) {
    Configuration blind = ruled(
        fmt::format("prefer motor = yes when fabric = {0}\nprefer fabric = {0} when size = L\n"
                    "prefer motor = no\nwidth = 60 -> fabric != {0}",
                    fabric));
    const auto product = [&](const std::string& rest) {
      return ask(blind, R"({"choices": {"size": "L", )" + rest + "}")["completion"];
    };
    EXPECT_EQ(product(R"("width": 70})")["fabric"], fabric);
    EXPECT_EQ(product(R"("width": 70})")["motor"], "yes");
    EXPECT_EQ(product(R"("width": 70}, "method": "sweep")")["fabric"], fabric);
    EXPECT_EQ(product(R"("width": 70}, "where": "motor = no")")["motor"], "no");
    EXPECT_NE(product(R"("width": 60})")["fabric"], fabric);
    EXPECT_EQ(product(R"("width": 60})")["motor"], "no");
  }
}

TEST(Preferences, LeadEveryAnswerAndAreCited) {
  for (const std::string fabric : {"cotton", "linen", "silk"}) {
    Configuration blind = ruled("prefer fabric = " + fabric + " when market = NO until 2999-01-01");
    const std::string norway = R"({"choices": {"market": "NO"})";
    const Json answer = ask(blind, norway + R"(, "top": 48, "why": true})");
    EXPECT_EQ(answer["completion"], ask(blind, norway + "}")["completion"]);
    EXPECT_EQ(answer["completion"]["fabric"], fabric);
    EXPECT_EQ(answer["why"]["fabric"]["rules"][0]["line"], 1);
    double sum = answer["probability"];
    for (const Json& other : answer["runners_up"]) sum += other["probability"].get<double>();
    EXPECT_NEAR(sum, 1, 0.002);

    const auto first = [&](const std::string& question) {
      return ask(blind, question, Query::recommend)["recommendations"]["fabric"][0];
    };
    EXPECT_EQ(first(norway + "}")["value"], fabric);
    EXPECT_FALSE(first("{}").contains("preferred"));
    EXPECT_FALSE(first(norway + R"(, "on": "2999-01-02"})").contains("preferred"));
  }
}

TEST(Preferences, NameOneValueOfAnOption) {
  EXPECT_THAT([] { ruled("prefer fabric in {silk, linen}"); }, fails_with("takes one value"));
  EXPECT_THAT([] { ruled("prefer market = NO"); }, fails_with("never suggested"));
}

}  // namespace
}  // namespace conet::test
