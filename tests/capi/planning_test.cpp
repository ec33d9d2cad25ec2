#include "base/json.hpp"
#include "conet.h"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

TEST(CApiPlanning, AnswersInJson) {
  conet_model* model = nullptr;
  ASSERT_EQ(conet_open(source_path("tests/golden/model_v2.json").c_str(), &model, nullptr),
            CONET_OK);
  const auto ask = [&](auto call, const char* question, conet_status status = CONET_OK) {
    char* json = nullptr;
    EXPECT_EQ(call(model, question, &json), status) << json;
    Json answer = parse_json(json);
    conet_free(json);
    return answer;
  };
  EXPECT_EQ(ask(conet_nearest, R"({"top": 2})")["products"].size(), 2U);
  EXPECT_TRUE(ask(conet_forecast, R"({"orders": 10})").contains("take_rates"));
  EXPECT_FALSE(ask(conet_sample, R"({"orders": 3})").contains("error"));
  EXPECT_TRUE(ask(conet_sample, R"({"top": 3})", CONET_BAD_INPUT).contains("error"));
  conet_close(model);
}

}  // namespace
}  // namespace conet::test
