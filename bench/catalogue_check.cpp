// Puts random queries to a model, and has an independent solver judge the answers.
//
//   bench_catalogue_check MODEL CATALOGUE.xml QUERIES
#include <fmt/core.h>

#include "../tests/support/answer_audit.hpp"

int main(int count, char** arguments) {
  if (count != 4) return 2;
  conet::test::AnswerAudit audit(conet::Model::load(arguments[1]), arguments[2]);
  const auto tally = audit.run(std::stoi(arguments[3]));
  fmt::print(
      R"({{"queries": {}, "products": {}, "conflicts": {}, "repairs": {}, "values": {}, "wrong": {}}})",
      tally.queries, tally.products, tally.conflicts, tally.repairs, tally.values, tally.wrong);
}
