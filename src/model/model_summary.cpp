// What a front end needs to draw a model: openapi.json has the shape. It holds nothing of the
// recommender, and of the counts only each rule's total and share.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/json.hpp"
#include "base/text.hpp"
#include "catalogue/catalogue_data.hpp"
#include "catalogue/options/price_list.hpp"
#include "conet/summary.hpp"
#include "model/public_view.hpp"
#include "model/session.hpp"
#include "net/co/net_json.hpp"
#include "net/co/rule_text.hpp"
#include "net/rankings/any_net_json.hpp"

namespace conet {
namespace {

Json rule_summary(const Model& model, AttributeId attribute, std::size_t position) {
  const CoNet& net = model.net();
  const Rule& rule = net.table(attribute).rules[position];
  Json entry = start_rule(rule.when, net.schema());
  entry["best"] = rule.best == open_value ? Json() : Json(net.schema().text(attribute, rule.best));
  // A CP-net's rules are those of its CO-net, one for one.
  if (const auto* cp_net = std::get_if<CpNet>(&model.any_net())) {
    add_order(entry, cp_net->table(attribute).rules[position].order,
              net.schema().attributes()[attribute]);
  }
  entry["text"] = describe_rule(net, attribute, position);
  if (const RuleSupport support = support_of(rule); support.orders > 0) {
    entry["orders"] = support.orders;
    entry["share"] = static_cast<double>(support.agreeing) / static_cast<double>(support.orders);
  }
  return entry;
}

void add_rules(Json& summary, const Model& model) {
  const CoNet& net = model.net();
  for (const AttributeId attribute : net.schema().ids()) {
    Json& entry = summary["attributes"][std::size_t{attribute}];
    entry["parents"] = names_json(net.table(attribute).parents, net.schema());
    for (std::size_t rule = 0; rule < net.table(attribute).rules.size(); ++rule) {
      entry["rules"].push_back(rule_summary(model, attribute, rule));
    }
  }
  if (std::holds_alternative<LpTree>(model.any_net()))
    summary["nodes"] = net_json(model.any_net())["nodes"];
  const HistorySummary& history = model.history();
  if (history.orders > 0) summary["history"]["orders"] = history.orders;
  if (!history.first_date.empty()) {
    summary["history"]["first_date"] = history.first_date;
    summary["history"]["last_date"] = history.last_date;
  }
}

/// Describes the attributes with their options. With a view, that is all that it shows.
class Summariser {
 public:
  Summariser(const Model& model, const PublicView* view) : session_(model), view_(view) {}

  Json summary() {
    const Model& model = session_.model;
    Json summary{
        {"kind", kind_of(model.any_net())},
        {"method", method_name(model.resolve(Method::automatic))},
        {"has_catalogue", model.catalogue() != nullptr},
        {"has_orders", model.recommender() != nullptr && model.recommender()->orders() > 0},
        {"attributes", Json::array()},
        {"hidden_attributes", Json::array()}};
    for (const AttributeId attribute : schema().ids()) entries_.push_back(entry_of(attribute));
    if (const OptionsTable* table = session_.options()) add_options(summary, *table);
    if (model.catalogue() != nullptr) add_tree(summary, CatalogueData::of(*model.catalogue()).tree);
    for (const AttributeId attribute : schema().ids()) {
      if (!shows(attribute)) continue;
      summary[attribute < session_.visible ? "attributes" : "hidden_attributes"].push_back(
          std::move(entries_[attribute]));
    }
    return summary;
  }

 private:
  [[nodiscard]] const Schema& schema() const { return *session_.schema; }
  template <typename Part>
  [[nodiscard]] bool shows(Part part) const {
    return view_ == nullptr || view_->shows(part);
  }

  Json entry_of(AttributeId attribute) {
    Json entry = attribute_json(schema().attributes()[attribute]);
    entry["values"].clear();
    for (const ValueId value : schema().value_ids(attribute)) {
      const std::string& text = schema().text(attribute, value);
      if (!shows(Choice{attribute, value})) continue;
      entry["values"].push_back(text);
      if (!schema().is_context(attribute) && means_nothing(text)) entry["nothing"] = text;
    }
    add_range(entry, attribute);
    return entry;
  }

  /// Where only the listed numbers can be chosen, "step" is the widest that reaches all of them.
  void add_range(Json& entry, AttributeId attribute) {
    const std::span<const ValueId> rising = schema().rising(attribute);
    std::vector<ValueId> values(rising.begin(), rising.end());
    std::erase_if(values, [&](ValueId value) { return !shows(Choice{attribute, value}); });
    const bool is_exact = !values.empty() && session_.is_judged(attribute);
    if (is_exact) {
      const ValueSet& live =
          session_.feasibility()->valid_values_of(attribute, schema().open_row());
      std::erase_if(values, [&](ValueId value) { return !live.contains(attribute, value); });
    }
    if (values.empty()) return;
    entry["min"] = number_json(schema().text(attribute, values.front()));
    entry["max"] = number_json(schema().text(attribute, values.back()));
    if (!is_exact) return;
    Decimal step;
    for (const ValueId value : values) {
      const double above_min =
          schema().number(attribute, value).value_or(0) - entry["min"].get<double>();
      step.millionths = std::gcd(step.millionths, std::llround(above_min * Decimal::one));
    }
    if (step.millionths > 0) entry["step"] = number_json(step.text());
  }

  /// Of an option's rows, the first that has a cell gives it. Amounts are today's, and only those
  /// that hold for every product: answers have the others.
  void add_row(Json& entry, const OptionRow& row, const OptionsTable& table) const {
    const auto add = [&](const char* key, const std::string& text) {
      if (!text.empty() && !entry.contains(key)) entry[key] = text;
    };
    add("label", row.label);
    add("group", row.group);
    add("image", row.image);
    const bool shows_dates = view_ == nullptr || view_->disclosure().upcoming;
    if (!row.when.empty()) return;
    if (shows_dates) {
      add("from", row.from);
      add("until", row.until);
    }
    if (row.per || row.is_for_attribute()) return;
    for (std::size_t quantity = 0; quantity < row.amounts.size(); ++quantity) {
      const std::string& name = table.quantities[quantity];
      const bool holds = row.covers(today_) || (shows_dates && !entry.contains(name));
      if (const std::optional<Decimal>& amount = row.amounts[quantity];
          amount && holds && (view_ == nullptr || view_->shows_total(quantity))) {
        entry[name] = number_json(amount->text());
      }
    }
  }

  void add_options(Json& summary, const OptionsTable& table) {
    Json& quantities = summary["quantities"] = Json::array();
    for (std::size_t quantity = 0; quantity < table.quantities.size(); ++quantity) {
      if (view_ == nullptr || view_->shows_total(quantity))
        quantities.push_back(table.quantities[quantity]);
    }
    // By attribute and value, since an object's keys are slow to look up.
    std::map<std::pair<AttributeId, ValueId>, Json> options;
    for (const OptionRow& row : table.rows) {
      if (row.from > today_ && view_ != nullptr && !view_->disclosure().upcoming) continue;
      if (!row.option) {
        add_row(summary.emplace("base", Json::object()).first.value(), row, table);
      } else if (row.is_for_attribute()) {
        add_row(entries_[row.option->attribute], row, table);
      } else {
        for (const ValueId value : row.values()) {
          add_row(options[{row.option->attribute, value}], row, table);
        }
      }
    }
    for (auto& [choice, option] : options) {
      if (option.is_null() || !shows(Choice{choice.first, choice.second})) continue;
      Json& own = entries_[choice.first].emplace("options", Json::object()).first.value();
      own.get_ref<Json::object_t&>().emplace_back(schema().text(choice.first, choice.second),
                                                  std::move(option));
    }
    if (const std::optional<std::size_t> price = table.price()) {
      Conditions gates;
      const PriceList prices(*session_.model.catalogue(), today_, gates);
      summary["price_contexts"] = names_json(prices.needs(*price, schema().open_row()), schema());
    }
  }

  /// A feature that is not shown takes its parts with it.
  void add_tree(Json& summary, const std::vector<TreeFeature>& tree) {
    std::vector<std::uint32_t> places;
    for (const TreeFeature& feature : tree) {
      const bool is_root = feature.parent == TreeFeature::none;
      const Choice selected{feature.attribute, feature.selected};
      if (!shows(selected) || (!is_root && places[feature.parent] == TreeFeature::none)) {
        places.push_back(TreeFeature::none);
        continue;
      }
      places.push_back(summary["tree"].size());
      Json entry{{"name", schema().name(feature.attribute)}};
      if (!is_root) entry["parent"] = places[feature.parent];
      if (feature.is_mandatory) entry["mandatory"] = true;
      if (feature.group != TreeFeature::none) {
        entry.update({{"group", feature.group}, {"least", feature.least}, {"most", feature.most}});
      }
      summary["tree"].push_back(std::move(entry));
      if (schema().domain_size(feature.attribute) > 2) continue;
      entries_[feature.attribute]["selected"] = schema().text(feature.attribute, feature.selected);
    }
  }

  Session session_;
  const PublicView* view_;
  std::string today_ = today();
  /// By attribute.
  std::vector<Json> entries_;
};

}  // namespace

std::string Model::summary(const SummaryOptions& options) const {
  Json summary = Summariser(*this, nullptr).summary();
  if (options.rules) add_rules(summary, *this);
  return dump_json(summary);
}

std::string public_summary(const Model& model, const Disclosure& disclosure) {
  const PublicView view(model, disclosure);
  return dump_json(Summariser(model, &view).summary());
}

bool has_total(const Model& model, std::string_view name) {
  return model.catalogue() != nullptr &&
         std::ranges::any_of(model.catalogue()->quantities(), [&](const std::string& total) {
           return spelling_key(total) == spelling_key(name);
         });
}

}  // namespace conet
