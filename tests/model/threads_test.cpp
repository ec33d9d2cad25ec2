// The same results at any thread count. These are also the tests that the thread sanitizer runs.
#include <thread>

#include "codec/tables.hpp"
#include "conet/archive.hpp"
#include "conet/batch.hpp"
#include "conet/configuration.hpp"
#include "support/fixtures.hpp"

namespace conet::test {
namespace {

const std::string& orders() {
  static const std::string text = file_text(source_path("examples/bikes/orders.csv"));
  return text;
}

Model bikes(unsigned threads) {
  const Table history = history_from_text(orders(), {.threads = threads}).table;
  FileSource rules(source_path("examples/bikes/catalogue.txt"));
  const std::array<Source*, 1> files{&rules};
  return Model::learn(history, {.effort = Effort::low, .threads = threads})
      .with_catalogue(Catalogue::compile(history.schema, files));
}

TEST(Threads, LearningGivesTheSameFile) {
  EXPECT_EQ(bikes(1).to_json(), bikes(3).to_json());
}

TEST(Threads, StreamsAndBatchesGiveTheSameRows) {
  const Model model = bikes(0);
  Random random(1);
  std::string csv = "id,line,frame\n";
  for (int row = 0; row < 9000; ++row) {
    csv += std::to_string(row) + (random.chance(0.5) ? ",cargo," : ",,") +
           (random.chance(0.01) ? "carbon\n" : "\n");
  }
  Table queries(model.visible_schema());
  while (queries.rows() < 1500) queries.append(random_row(random, *queries.schema, 0.9));
  for (const Method method : {Method::best, Method::sweep}) {
    const auto results = [&](unsigned threads) {
      const BatchOptions options{.method = method, .threads = threads};
      MemorySource source(csv);
      StringSink sink;
      const auto note = [&](const RowFailure& failure) {
        sink.write(std::to_string(failure.line));
      };
      stream_csv(model, source, sink, {.batch = options, .on_failure = note});
      Table rows = queries;
      const std::vector<std::size_t> failed = run_batch(model, rows, options);
      return std::tuple(sink.text, failed, rows.columns);
    };
    EXPECT_TRUE(results(1) == results(3));
  }
}

TEST(Threads, ShareOneModel) {
  const std::string text = bikes(0).to_json();
  MemorySource source(text);
  const Model model = Model::read(source);
  std::array<std::vector<Row>, 3> products;
  {
    std::vector<std::jthread> threads;
    threads.reserve(products.size());
    for (std::vector<Row>& mine : products) {
      threads.emplace_back([&] {
        Configuration bike(model);
        bike.choose("LINE", "Cargo");
        for (const Method method : {Method::best, Method::sweep}) {
          const auto answer = bike.complete({.method = method, .why = true, .hidden = true});
          mine.push_back(std::get<Completion>(answer).products.front().row);
        }
      });
    }
  }
  EXPECT_THAT(products, ::testing::Each(products.front()));
}

TEST(Threads, CompressingGivesTheSameArchive) {
  const std::string archive = test::packed(orders(), {.threads = 3});
  EXPECT_EQ(archive, test::packed(orders(), {.threads = 1}));
  EXPECT_EQ(test::unpacked(archive), orders());
}

}  // namespace
}  // namespace conet::test
