#include "conet/recommender.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "recommend/parts.hpp"
#include "recommend/recommender_fit.hpp"

namespace conet {

Recommender Recommender::learn(const Table& history, const CoNet& net,
                               const RecommenderOptions& options, const Monitor& monitor) {
  if (history.schema->attributes() != net.schema().attributes()) {
    fail("the history and the net have different attributes or values");
  }
  std::vector<std::vector<AttributeId>> parents;
  for (const RuleTable& table : net.tables()) parents.push_back(table.parents);
  std::optional<Recommender> recommender;
  with_threads(options.threads, [&] {
    recommender = recommend::RecommenderFit::start(history, options.seed, monitor)->finish(parents);
  });
  return *recommender;
}

const Schema& Recommender::schema() const {
  return *parts_->schema;
}

}  // namespace conet
