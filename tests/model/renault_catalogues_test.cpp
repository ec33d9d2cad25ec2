#include <array>

#include "support/answer_audit.hpp"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

void check_renault(const std::string& name, const std::string& products,
                   std::uint64_t buildable_rows, int queries) {
  FileSource orders(data_path("renault/" + name + ".csv"));
  const Table history = read_history(orders).table;
  const std::filesystem::path xcsp = data_path("renault/" + name + ".constraints.xml");
  FileSource file(xcsp);
  const Catalogue catalogue = Catalogue::compile(history.schema, std::array<Source*, 1>{&file});
  const CatalogueReport report = report_on(catalogue, &history);
  EXPECT_EQ(report.products, products);
  EXPECT_EQ(report.rows->buildable, buildable_rows);
  if (queries == 0) return;

  const Model model = Model::learn(history, {.effort = Effort::low}).with_catalogue(catalogue);
  const AnswerAudit::Tally tally = AnswerAudit(model, xcsp).run(queries);
  EXPECT_EQ(tally.wrong, 0);
  EXPECT_GT(tally.products, queries / 4);
  EXPECT_GT(tally.conflicts, queries / 10);
}

TEST(RenaultCatalogues, HaveTheKnownCounts) {
  SKIP_WITHOUT_DATA();
  check_renault("small", "110616", 710, 0);
  check_renault("big", "93797158578186240", 8335, 0);
}

TEST(RenaultCatalogues, AnIndependentSolverAcceptsEveryAnswer) {
  SKIP_WITHOUT_DATA();
  check_renault("medium", "247080", 8252, 100);
}

}  // namespace
}  // namespace conet::test
