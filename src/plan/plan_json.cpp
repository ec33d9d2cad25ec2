// The planner's questions and answers as JSON; docs/planning.md has the shapes.
#include <cmath>
#include <deque>

#include "base/fail.hpp"
#include "base/json.hpp"
#include "conet/text.hpp"
#include "model/question_json.hpp"
#include "plan/plan_context.hpp"

namespace conet {
namespace {

/// Further digits would only be those of single precision, or of chance.
double rounded(double number) {
  return std::round(number * 1e6) / 1e6;
}

/// `pick` takes what is wanted of each estimate.
template <typename Pick>
Json outlook_json(const Outlook& outlook, const Pick& pick) {
  Json json{{"take_rates", Json::object()}, {"totals", Json::object()}, {"parts", Json::object()}};
  for (const AttributeId attribute : IdRange<AttributeId>(outlook.take_rates.size())) {
    // Appended, since looking a key up takes time in proportion to the object.
    Json rates = Json::object();
    for (const ValueId value : outlook.schema->value_ids(attribute)) {
      rates.get_ref<Json::object_t&>().emplace_back(outlook.schema->text(attribute, value),
                                                    pick(outlook.take_rates[attribute][value]));
    }
    json["take_rates"].get_ref<Json::object_t&>().emplace_back(outlook.schema->name(attribute),
                                                               std::move(rates));
  }
  const bool has_currencies =
      std::ranges::count(outlook.totals, "price", &Outlook::Figure::name) > 1;
  for (const auto& [name, currency, estimate] : outlook.totals) {
    const bool stands_apart = has_currencies && name == "price";
    (stands_apart ? json["prices"][currency] : json["totals"][name]) = pick(estimate);
  }
  for (const auto& [name, currency, estimate] : outlook.parts) json["parts"][name] = pick(estimate);
  return json;
}

Json outlook_json(const Outlook& outlook) {
  Json json =
      outlook_json(outlook, [](const Estimate& estimate) { return Json(rounded(estimate.value)); });
  for (const Outlook::Figure& total : outlook.totals) {
    if (!total.currency.empty() && !json.contains("prices")) json["currency"] = total.currency;
  }
  json["intervals"] = outlook_json(outlook, [](const Estimate& estimate) {
    return Json::array({rounded(estimate.low), rounded(estimate.high)});
  });
  return json;
}

template <typename Result, typename Write>
std::string answer_json(const Answer<Result>& answer, const Configuration& configuration,
                        const Write& write) {
  if (const auto* conflict = std::get_if<Conflict>(&answer))
    return configuration.to_json(Answer<Completion>(*conflict));
  Json json = write(std::get<Result>(answer));
  if (const auto& notes = std::get<Result>(answer).notes; !notes.empty()) json["notes"] = notes;
  return dump_json(json);
}

void add_exactness(const Exactness& exactness, Json& json) {
  json["exact"] = exactness.is_exact;
  if (exactness.margin) json["margin"] = *exactness.margin;
}

std::uint64_t read_whole(const Json& question, std::string_view key, std::uint64_t otherwise) {
  const Json* given = find_member(question, key);
  return given == nullptr || given->is_null() ? otherwise
                                              : as_count(*given, fmt::format("\"{}\"", key));
}

}  // namespace

std::string Planner::to_json(const Answer<Nearest>& answer) const {
  return answer_json(answer, configuration(), [&](const Nearest& nearest) {
    Json products = Json::array();
    for (const NearProduct& near : nearest.products) {
      Json& json = products.emplace_back(parse_json(
          configuration().to_json(Answer<Completion>(Completion{Method::best, {near.product}}))));
      json.erase("method");
      json.erase("notes");
      json["changes"] = Json::object();
      for (const auto& [name, from, to] : near.changes)
        json["changes"][name] = {{"from", from}, {"to", to}};
      for (const auto& [name, cell] : near.cells) json["row"][name] = cell;
      if (near.line > 0) json["line"] = near.line;
    }
    return Json{{"products", std::move(products)}};
  });
}

std::string Planner::to_json(const Answer<Forecast>& answer) const {
  return answer_json(answer, configuration(), [&](const Forecast& forecast) {
    Json json = outlook_json(forecast.present);
    json["orders"] = forecast.orders;
    add_exactness(forecast.exactness, json);
    if (!forecast.changed) return json;
    json["changed"] = outlook_json(*forecast.changed);
    json["changed"]["moved"] = rounded(forecast.moved);
    json["changed"]["unserved"] = rounded(forecast.unserved);
    return json;
  });
}

Reply ask_planner(const Model& model, PlanQuery query, std::string_view question,
                  const PlanLimits& limits, const Monitor& monitor) {
  const Json json = parse_json(question);
  as_object(json, "the question");
  std::deque<MemorySource> texts;
  const auto table = [&](const Json& text, std::string_view key) {
    const std::string name = fmt::format("\"{}\"", key);
    return TableSource{&texts.emplace_back(as_string(text, name), name)};
  };
  Planner planner(model, read_question(json, model.schema()), monitor, limits.disclosure);
  const auto reply = [&](const auto& answer) -> Reply {
    return {planner.to_json(answer), static_cast<Outcome>(answer.index())};
  };
  if (query == PlanQuery::nearest) {
    allow_only(json, {"choices", "where", "on", "lock", "top", "among"});
    NearestOptions options{.top = read_count(json, "top", limits.max_top)};
    const Json among = json.value("among", Json());
    if (among == true && limits.stock.source == nullptr)
      fail("there is no table of units in stock");
    if (!among.is_null() && among != false)
      options.among = among == true ? limits.stock : table(among, "among");
    return reply(planner.nearest(options));
  }
  const std::uint64_t seed = read_whole(json, "seed", 0);
  if (query == PlanQuery::sample) {
    allow_only(json, {"choices", "where", "on", "orders", "seed"});
    StringSink csv;
    const Answer<Sampled> answer = planner.sample(
        {read_count(json, "orders", limits.max_orders), seed, Formulas::verbatim}, csv);
    return {answer_json(answer, planner.configuration(),
                        [&](const Sampled& sampled) {
                          Json result{{"csv", std::move(csv.text)}};
                          add_exactness(sampled.exactness, result);
                          return result;
                        }),
            static_cast<Outcome>(answer.index())};
  }
  if (limits.disclosure != nullptr) fail("forecasts are not public");
  allow_only(json, {"choices", "where", "on", "orders", "seed", "if", "options", "parts"});
  ForecastOptions options{.orders = read_whole(json, "orders", ForecastOptions().orders),
                          .seed = seed,
                          .change = read_words(json, "if")};
  if (const Json* parts = find_member(json, "parts"); parts != nullptr && !parts->is_null())
    options.parts = table(*parts, "parts");
  if (const Json* given = find_member(json, "options")) {
    for (const Json& text : *given) options.options.push_back(table(text, "options"));
  }
  return reply(planner.forecast(options));
}

}  // namespace conet
