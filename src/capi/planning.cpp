// The C API on ask_planner(). It reads tables, so the runtime library does not have it.
#include "capi/boundary.hpp"
#include "conet/plan.hpp"

namespace conet::capi {
namespace {

conet_status plan(conet_model* model, PlanQuery query, const char* question, char** json) {
  return guarded(json, [&]() -> Result {
    const Monitor monitor = Monitor().within(required(model, "the model")->time_limit);
    Reply reply = ask_planner(model->model, query, required(question, "the question"), {}, monitor);
    return {reply.outcome == Outcome::answered ? CONET_OK : CONET_NO_PRODUCT,
            std::move(reply.json)};
  });
}

}  // namespace
}  // namespace conet::capi

conet_status conet_sample(conet_model* model, const char* question, char** json) {
  return conet::capi::plan(model, conet::PlanQuery::sample, question, json);
}

conet_status conet_nearest(conet_model* model, const char* question, char** json) {
  return conet::capi::plan(model, conet::PlanQuery::nearest, question, json);
}

conet_status conet_forecast(conet_model* model, const char* question, char** json) {
  return conet::capi::plan(model, conet::PlanQuery::forecast, question, json);
}
