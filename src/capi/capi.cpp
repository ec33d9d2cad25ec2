// The C API on Configuration::ask().
#include <cstdlib>

#include "capi/boundary.hpp"
#include "conet/version.hpp"

namespace conet::capi {
namespace {

Result open_model(Source& source, conet_model** model) {
  const std::string text = read_text(source);
  *model =
      new conet_model(at_place([&] { return source.name(); }, [&] { return Model::parse(text); }));
  return {};
}

/// Working memory for the length of one call.
class Loan {
 public:
  explicit Loan(conet_model& owner) : owner_(owner) {
    const std::scoped_lock lock(owner_.mutex);
    if (owner_.idle.empty()) owner_.idle.emplace_back(owner_.model);
    held_.splice(held_.begin(), owner_.idle, owner_.idle.begin());
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    const std::scoped_lock lock(owner_.mutex);
    owner_.idle.splice(owner_.idle.begin(), held_);
  }

  Configuration* operator->() { return &held_.front(); }

 private:
  conet_model& owner_;
  std::list<Configuration> held_;
};

conet_status ask(conet_model* model, Query query, const char* question, char** json) {
  return guarded(json, [&]() -> Result {
    Loan configuration(*required(model, "the model"));
    configuration->set_time_limit(model->time_limit);
    Reply reply = configuration->ask(query, required(question, "the question"));
    return {reply.outcome == Outcome::answered ? CONET_OK : CONET_NO_PRODUCT,
            std::move(reply.json)};
  });
}

}  // namespace
}  // namespace conet::capi

const char* conet_version() {
  return conet::version().data();
}

conet_status conet_open(const char* path, conet_model** model, char** json) {
  return conet::capi::guarded(json, [&] {
    *conet::capi::required(model, "the place for the model") = nullptr;
    conet::FileSource source(conet::capi::required(path, "the path"));
    return conet::capi::open_model(source, model);
  });
}

conet_status conet_open_bytes(const char* bytes, size_t size, conet_model** model, char** json) {
  return conet::capi::guarded(json, [&] {
    *conet::capi::required(model, "the place for the model") = nullptr;
    conet::MemorySource source({conet::capi::required(bytes, "the content"), size}, "the model");
    return conet::capi::open_model(source, model);
  });
}

void conet_close(conet_model* model) {
  delete model;
}

conet_status conet_set_time_limit(conet_model* model, double seconds) {
  if (model == nullptr || !(seconds >= 0)) return CONET_BAD_INPUT;
  model->time_limit = seconds;
  return CONET_OK;
}

conet_status conet_complete(conet_model* model, const char* question, char** json) {
  return conet::capi::ask(model, conet::Query::complete, question, json);
}

conet_status conet_recommend(conet_model* model, const char* question, char** json) {
  return conet::capi::ask(model, conet::Query::recommend, question, json);
}

conet_status conet_summary(conet_model* model, char** json) {
  return conet::capi::guarded(json, [&] {
    return conet::capi::Result{.json = conet::capi::required(model, "the model")->model.summary()};
  });
}

void conet_free(char* json) {
  std::free(json);
}
