#include "recommend/recommender_data.hpp"

#include "base/fail.hpp"
#include "catalogue/catalogue_data.hpp"
#include "recommend/fit/balance.hpp"

namespace conet {
namespace recommend {
namespace {

/// As when only the prices have changed.
bool allow_the_same(const Catalogue& left, const Catalogue& right) {
  if (left.is_empty() || right.is_empty() ||
      left.visible_schema()->attributes() != right.visible_schema()->attributes()) {
    return false;
  }
  const Circuit& first = CatalogueData::of(left).relaxed_circuit();
  const Circuit& second = CatalogueData::of(right).relaxed_circuit();
  const auto content = [](const Circuit::Node& node) {
    return std::tuple(node.kind, node.attribute, node.size);
  };
  return first.operands == second.operands &&
         std::ranges::equal(first.nodes, second.nodes, {}, content, content);
}

/// Other orders, such as last month's, must not replace the take rates.
bool is_learnt_from(const Table& history, const Schema& schema, const Learnt& learnt) {
  constexpr double rounding = 1e-3;
  return history.schema->attributes() == schema.attributes() &&
         std::abs(history.orders() - learnt.orders) <= 1 + rounding * learnt.orders;
}

}  // namespace

Recommender RecommenderData::make(CoNet shown, Learnt learnt) {
  const auto data = std::make_shared<RecommenderData>();
  std::vector<Default> defaults = find_defaults(shown, learnt);
  data->given_ = learnt.balance;
  data->shared_ = std::make_shared<const Shared>(
      Shared{std::move(shown), std::move(learnt), std::move(defaults)});
  return Recommender(data);
}

Recommender RecommenderData::under(const Recommender& recommender, const Catalogue* catalogue,
                                   const Table* history, std::optional<Balance> stored) {
  const RecommenderData& old = of(recommender);
  const auto alone = old.catalogue_ ? old.alone_ : recommender.data_;
  if (catalogue == nullptr) return Recommender(alone);
  if (catalogue->base_schema().attributes() != recommender.schema().attributes())
    fail("the catalogue was compiled for other attributes or values");
  if (history != nullptr && !is_learnt_from(*history, recommender.schema(), old.learnt()))
    history = nullptr;
  if (history == nullptr && old.catalogue_) {
    if (&CatalogueData::of(*old.catalogue_) == &CatalogueData::of(*catalogue)) return recommender;
    if (allow_the_same(*old.catalogue_, *catalogue)) {
      stored = old.given_ ? *old.given_ : old.balance();
      stored->best_sellers.clear();
    }
  }
  const auto data = std::make_shared<RecommenderData>();
  data->shared_ = old.shared_;
  data->catalogue_ = *catalogue;
  data->alone_ = alone;
  data->given_ = std::move(stored);
  if (history != nullptr) data->compile(history);
  return Recommender(data);
}

std::optional<Recommender> RecommenderData::without_unused_tests(const Recommender& recommender) {
  const RecommenderData& old = of(recommender);
  const Schema& schema = recommender.schema();
  const Net& used = old.distribution().net;
  if (count_tests(used) == count_tests(old.learnt().net)) return std::nullopt;
  std::vector<RuleTable> tables;
  for (const AttributeId attribute : schema.ids()) {
    // The shown rules have all the orders, where the tree has those that the best sellers leave.
    ShareTree tree = old.learnt().net[attribute];
    const std::vector<Rule>& rules = old.shown().table(attribute).rules;
    if (rules.size() != tree.leaves.size()) return std::nullopt;
    for (std::size_t rule = 0; rule < rules.size(); ++rule)
      tree.nodes[tree.leaves[rule]].counts = rules[rule].counts;
    tree.finish();
    if (list_rules(tree, schema).rules != rules) return std::nullopt;
    tables.push_back(list_rules(prune(tree, old.balance().kept[attribute]), schema));
  }
  CoNet shown(old.shown().shared_schema(), std::move(tables), Compilation::on_first_use);
  Learnt learnt = old.learnt();
  learnt.kinds = prune(learnt.kinds, learnt.net, old.balance().kept, schema);
  learnt.net = used;
  Balance balance = old.balance();
  balance.kept = keep_tests(used, true);
  Distribution alone(learnt, schema, nullptr, balance.kept);
  learnt.balance = balance_alone(alone, learnt);
  record_rules(shown, learnt);
  return under(make(std::move(shown), std::move(learnt)), old.catalogue(), nullptr, balance);
}

void RecommenderData::compile(const Table* history) const {
  std::call_once(compiling_, [&] {
    const Schema& schema = shown().schema();
    Distribution& model =
        distribution_.emplace(learnt(), schema, catalogue(), given_ ? given_->kept : KeptTests());
    balance_ = given_ ? restore_balance(model, *given_)
                      : balance_under(model, learnt(), *catalogue_, history);
  });
}

const Distribution& RecommenderData::distribution() const {
  compile(nullptr);
  return *distribution_;
}

const Balance& RecommenderData::balance() const {
  compile(nullptr);
  return balance_;
}

const std::vector<Period>& periods_of(const Recommender& recommender) {
  return RecommenderData::of(recommender).learnt().periods;
}

}  // namespace recommend

const Schema& Recommender::schema() const {
  return data_->shown().schema();
}

double Recommender::orders() const {
  return data_->learnt().orders;
}

Recommender::Parts Recommender::parts() const {
  return {.best_sellers = data_->learnt().best_sellers.size(),
          .kinds = data_->learnt().kinds.count};
}

}  // namespace conet
