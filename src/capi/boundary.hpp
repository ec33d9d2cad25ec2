// What the calls of the C API share. Each goes through guarded(), the one error boundary.
#pragma once

#include <atomic>
#include <cstring>
#include <list>
#include <mutex>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "conet.h"
#include "conet/configuration.hpp"

struct conet_model {  // NOLINT(readability-identifier-naming): C's name.
  explicit conet_model(conet::Model opened) : model(std::move(opened)) {}

  const conet::Model model;
  std::atomic<double> time_limit = conet::question_time_limit;
  std::mutex mutex;
  /// Working memory that no call is using. Callers' threads come and go, so none is tied to one.
  std::list<conet::Configuration> idle;
};

namespace conet::capi {

struct Result {
  conet_status status = CONET_OK;
  /// Empty for none.
  std::string json;
};

inline Result refusal(conet_status status, const std::exception& error) {
  return {status, dump_json({{"error", error.what()}})};
}

template <typename Work>
Result attempt(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    return refusal(CONET_BAD_INPUT, error);
  } catch (const TimedOut& error) {
    return refusal(CONET_TIMED_OUT, error);
  } catch (const std::exception& error) {
    return refusal(CONET_FAILED, error);
  }
}

template <typename Work>
conet_status guarded(char** json, const Work& work) noexcept {
  if (json != nullptr) *json = nullptr;
  try {
    const Result result = attempt(work);
    if (json == nullptr || result.json.empty()) return result.status;
    *json = strdup(result.json.c_str());
    return *json == nullptr ? CONET_FAILED : result.status;
  } catch (...) {
    return CONET_FAILED;
  }
}

template <typename Pointee>
Pointee* required(Pointee* pointer, std::string_view name) {
  if (pointer == nullptr) fail("{} is null", name);
  return pointer;
}

}  // namespace conet::capi
