// A Model is a shared pointer to parts that never change. Each with_…() copies the parts, which are
// shared pointers themselves.
#include "conet/model.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/options/options_table.hpp"
#include "conet/version.hpp"
#include "model/model_parts.hpp"
#include "recommend/recommender_data.hpp"

namespace conet {

using recommend::RecommenderData;

Method parse_method(std::string_view name) {
  for (const Method method : {Method::automatic, Method::best, Method::sweep}) {
    if (name == method_name(method)) return method;
  }
  fail("unknown method {}; use 'best' or 'sweep'", quote(name));
}

std::string_view method_name(Method method) {
  if (method == Method::automatic) return "";
  return method == Method::best ? "best" : "sweep";
}

Model::Model(AnyNet net, std::optional<Recommender> recommender, std::optional<Catalogue> catalogue)
    : Model(Parts{.net = std::move(net),
                  .recommender = std::move(recommender),
                  .catalogue = std::move(catalogue)}) {}

Model::Model(Parts parts) {
  const std::vector<Attribute>& attributes = schema_of(parts.net)->attributes();
  if ((parts.recommender && parts.recommender->schema().attributes() != attributes) ||
      (parts.catalogue && parts.catalogue->base_schema().attributes() != attributes)) {
    fail("the recommender and the catalogue must be made for the net's attributes and values");
  }
  if (parts.recommender) {
    if (!std::holds_alternative<CoNet>(parts.net)) fail("only a CO-net has a recommender");
    parts.recommender =
        RecommenderData::under(*parts.recommender, parts.catalogue ? &*parts.catalogue : nullptr);
  }
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

namespace {

/// Values that only the catalogue has become open cells.
Table over_base(Table orders, const SchemaPtr& base) {
  for (const AttributeId attribute : base->ids()) {
    for (ValueId& value : orders.columns[attribute]) {
      if (value >= base->domain_size(attribute)) value = open_value;
    }
  }
  orders.schema = base;
  return orders;
}

}  // namespace

Model Model::with_catalogue(std::optional<Catalogue> catalogue, const Table* history) const {
  Parts parts = *parts_;
  parts.catalogue = std::move(catalogue);
  parts.file_hash.reset();
  if (history != nullptr && parts.recommender && parts.catalogue) {
    std::optional<Table> known;
    if (history->schema != schema_of(parts.net) &&
        history->schema == parts.catalogue->visible_schema())
      history = &known.emplace(over_base(*history, schema_of(parts.net)));
    parts.recommender = RecommenderData::under(*parts.recommender, &*parts.catalogue, history);
    // A net that nobody has seen yet can lose the tests that do not answer.
    const auto pruned =
        parts.document ? std::nullopt : RecommenderData::without_unused_tests(*parts.recommender);
    if (pruned) {
      parts.recommender = pruned;
      parts.net = RecommenderData::of(*pruned).shown();
      parts.lazy = std::make_shared<Parts::LazyNet>();
    }
  }
  return Model(std::move(parts));
}

Model Model::with_history(HistorySummary history) const {
  Parts parts = *parts_;
  parts.history = std::move(history);
  parts.file_hash.reset();
  return Model(std::move(parts));
}

std::string Model::digest() const {
  const std::hash<std::string> hash;
  const std::size_t content = parts_->file_hash ? *parts_->file_hash : hash(to_json());
  // Another release, or another day's options, may answer differently from the same file.
  std::string all = fmt::format("{} {} ", content, version());
  if (const OptionsTable* options = catalogue() == nullptr ? nullptr : options_of(*catalogue())) {
    const std::string day = today();
    for (const OptionRow& row : options->rows) {
      if (day < row.from || (!row.until.empty() && row.until < day))
        all += std::to_string(row.line) + ' ';
    }
  }
  return fmt::format("{:016x}", hash(all));
}

std::vector<std::string> Model::notes() const {
  if (recommender() == nullptr || catalogue() == nullptr) return {};
  const RecommenderData& data = RecommenderData::of(*recommender());
  std::vector<std::string> notes;
  if (data.distribution().is_relaxed)
    notes.emplace_back(
        "the catalogue is too large to compile whole, so probabilities are not exact");
  const std::size_t tests = count_tests(data.learnt().net);
  if (const std::size_t left_out = tests - count_tests(data.distribution().net); left_out > 0) {
    notes.push_back(fmt::format(
        "{} of the net's {} do not fit beside the catalogue, and answers do without them",
        with_commas(left_out), count_of(tests, "test")));
  }
  return notes;
}

bool Model::has_edited_rules() const {
  if (recommender() == nullptr) return false;
  const RecommenderData& data = RecommenderData::of(*recommender());
  return is_edited(data.shown(), data.learnt());
}

const HistorySummary& Model::history() const {
  return parts_->history;
}

const AnyNet& Model::any_net() const {
  return parts_->net;
}

const CompiledNet& Model::compiled_net() const {
  auto& [compiling, compiled] = *parts_->lazy;
  const std::scoped_lock lock(compiling);
  if (!compiled) compiled.emplace(to_co_net(parts_->net));
  return *compiled;
}

const Recommender* Model::recommender() const {
  return parts_->recommender ? &*parts_->recommender : nullptr;
}

const Catalogue* Model::catalogue() const {
  return parts_->catalogue ? &*parts_->catalogue : nullptr;
}

const SchemaPtr& Model::shared_schema() const {
  return parts_->catalogue ? parts_->catalogue->shared_schema() : schema_of(parts_->net);
}

const SchemaPtr& Model::visible_schema() const {
  return parts_->catalogue ? parts_->catalogue->visible_schema() : schema_of(parts_->net);
}

Method Model::resolve(Method method) const {
  if (method == Method::best && !parts_->recommender) {
    fail("the method 'best' needs a model that was learnt with its recommender; use 'sweep'");
  }
  if (method != Method::automatic) return method;
  return parts_->recommender ? Method::best : Method::sweep;
}

}  // namespace conet
