// Any question gets JSON from the C API, and never an internal failure.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/json.hpp"
#include "conet.h"
#include "conet/catalogue.hpp"
#include "conet/model.hpp"

namespace {

conet_model* open_model() {
  conet::MemorySource orders(
      "market,width,front,extras,n\n"
      "DE,400,oak,light,9\nDE,600,oak,light; lock,9\nNO,600,pine,lock,9\nNO,800,glass,,9\n");
  conet::MemorySource rules(
      "paint: wet, dry\nfront = glass -> paint = dry\nprice -5 when front = oak and paint = wet\n");
  conet::MemorySource prices(
      "attribute,value,price,until\n,,100,\nfront,oak,30,2030-01-01\nfront,pine,0,\npaint,dry,7.5,"
      "\n*,*,0,\n");
  conet::HistoryOptions roles;
  roles.count = "n";
  roles.count_as = "orders";
  roles.context = {"market"};
  roles.numeric = {"width"};
  roles.multi = {"extras"};
  const conet::Model learnt = conet::Model::learn(conet::read_history(orders, roles).table);
  conet::CatalogueFiles files;
  files.add(rules);
  files.set_options(prices);
  const std::string text = learnt.with_catalogue(files.compile(learnt.shared_schema())).to_json();
  conet_model* model = nullptr;
  if (conet_open_bytes(text.data(), text.size(), &model, nullptr) != CONET_OK) std::abort();
  return model;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static conet_model* const model = open_model();
  const std::string question(reinterpret_cast<const char*>(data), size);
  for (const auto ask :
       {conet_complete, conet_recommend, conet_sample, conet_nearest, conet_forecast}) {
    char* json = nullptr;
    if (ask(model, question.c_str(), &json) == CONET_FAILED || !conet::Json::accept(json))
      std::abort();
    conet_free(json);
  }
  conet_model* other = nullptr;
  if (conet_open_bytes(question.data(), size, &other, nullptr) == CONET_FAILED) std::abort();
  conet_close(other);
  return 0;
}
