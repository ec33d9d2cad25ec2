// A Model is a shared pointer to parts that never change. Each with_…() copies the parts, which are
// shared pointers themselves.
#include "conet/model.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalogue/options/options_table.hpp"
#include "conet/version.hpp"
#include "model/model_parts.hpp"
#include "recommend/distribution.hpp"

namespace conet {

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

Model::Model(Parts parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {
  const std::vector<Attribute>& attributes = schema_of(any_net())->attributes();
  if ((recommender() != nullptr && recommender()->schema().attributes() != attributes) ||
      (catalogue() != nullptr && catalogue()->base_schema().attributes() != attributes)) {
    fail("the recommender and the catalogue must be made for the net's attributes and values");
  }
  if (recommender() != nullptr && !std::holds_alternative<CoNet>(any_net())) {
    fail("only a CO-net has a recommender");
  }
}

Model Model::with_catalogue(std::optional<Catalogue> catalogue, const Table* /*history*/) const {
  Parts parts = *parts_;
  parts.catalogue = std::move(catalogue);
  parts.file_hash.reset();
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
  if (recommender() == nullptr || catalogue() == nullptr || catalogue()->has_diagram()) return {};
  return {"the catalogue is too large to compile whole, so probabilities are not exact"};
}

bool Model::has_edited_rules() const {
  return recommender() != nullptr && recommend::Distribution::of(*recommender()).is_edited;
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
