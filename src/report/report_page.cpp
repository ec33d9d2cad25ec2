// A report's figures as one page. Pictures are inline SVG, and every text of the user's passes
// through markup_of(). The page's own policy forbids scripts and requests all the same.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/wording.hpp"

namespace conet::report {
namespace {

/// Longer lists and texts would crowd the figures out of a cell or a card.
constexpr std::size_t most_listed_names = 8;
constexpr std::size_t most_text_bytes = 400;

// The colours c0 to c7 are Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>What customers choose</title>
<style>
body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;margin:0}
main{max-width:1120px;margin:auto;padding:24px 20px 60px}
h1{font-size:28px;margin:0}h2{font-size:20px;margin:36px 0 2px}h3{font-size:16px;margin:0 0 6px}
p{margin:2px 0 12px}.note,th{color:#566070;font-weight:400}.note{font-size:13.5px}
nav{display:flex;flex-wrap:wrap;gap:2px 16px}nav a{color:#0b5fa5}
.tag{font-size:12px;font-weight:600;padding:2px 8px;border-radius:9px;white-space:nowrap;vertical-align:2px;background:#eef1f5}
.forecast{background:#fdf0d5}.card th{font-size:12px;padding:0 6px 0 0}.card summary{margin:6px 0 0;font-size:13.5px}
.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,330px),1fr));gap:14px}
.card{border:1px solid #d8dde5;border-radius:8px;padding:12px 14px;break-inside:avoid}
.card .note{margin:10px 0 3px}.card ul{margin:0;padding-left:18px;font-size:13.5px}
table{border-collapse:collapse;width:100%}th{text-align:left;font-size:13.5px}
td,th{padding:5px 12px 5px 0}td,h3,li,p{overflow-wrap:anywhere}
.list td{border-top:1px solid #e6e9ef}.list .bar{width:22%}.list td{min-width:3em}.list td:has(b){min-width:min(12em,20vw)}
.card table{font-size:13.5px;table-layout:fixed}.card td{padding:1px 6px 1px 0}
.card .bar{width:27%}.card .wide{width:56%}.card .number{width:3.6em}
.number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}
svg{display:block;width:100%}td svg{height:13px}svg text{font-size:11px;fill:#566070}
.track{fill:#eef1f5}.mark{fill:#1c2430}polyline{fill:none;stroke:#0072b2;stroke-width:2}
.c0{fill:#0072b2}.c1{fill:#e69f00}.c2{fill:#009e73}.c3{fill:#cc79a7}
.c4{fill:#56b4e9}.c5{fill:#d55e00}.c6{fill:#e6d52b}.c7{fill:#9aa3ad}
pre{font-size:13px;white-space:pre-wrap}summary{cursor:pointer;margin-top:28px}
@media(max-width:640px){main{padding:16px 12px}.list{font-size:13px}.list th{font-size:12px;white-space:normal}
.list td,.list th{padding-right:6px}.list .bar{width:0;min-width:0;padding:0}.list .bar svg{display:none}}
</style></head><body><main>
<h1>What customers choose</h1>
)";

std::string markup_of(const Json& text) {
  return escape_markup(shorten(text.get_ref<const std::string&>(), most_text_bytes));
}

std::string share_of(const Json& share) {
  return escape_markup(percent(share.get<double>()));
}

/// Of an object with "attribute" and "value".
std::string option_of(const Json& choice) {
  return fmt::format("{} = <b>{}</b>", markup_of(choice["attribute"]), markup_of(choice["value"]));
}

std::string names_of(const Json& names) {
  std::vector<std::string> list;
  for (const Json& name : names) list.push_back(markup_of(name));
  return list_some(list, most_listed_names);
}

/// `title` is markup.
std::string rectangle(std::string_view style, double left, double width,
                      std::string_view title = {}) {
  return fmt::format(R"(<rect class="{}" x="{:.1f}%" width="{:.1f}%" height="100%">{}</rect>)",
                     style, 100 * left, 100 * width,
                     title.empty() ? "" : fmt::format("<title>{}</title>", title));
}

/// A cell with a bar, and one with its number. A mark shows another share, if there is one.
std::string bar_cells(const Json& share, const Json& overall = {}, std::size_t colour = 0) {
  // Of the bar: a thin line that still shows on a narrow card.
  constexpr double mark_width = 0.012;
  std::string bar = rectangle("track", 0, 1) + rectangle(fmt::format("c{}", colour), 0, share);
  if (!overall.is_null()) {
    bar +=
        rectangle("mark", overall.get<double>() * (1 - mark_width), mark_width, share_of(overall));
  }
  return fmt::format(
      R"(<td class="bar"><svg aria-hidden="true">{}</svg></td><td class="number">{}</td>)", bar,
      share_of(share));
}

std::string stacked_bar(const Json& shares, const Json& groups) {
  std::string bar;
  std::vector<std::string> titles;
  double left = 0;
  for (std::size_t group = 0; group < shares.size(); ++group) {
    titles.push_back(markup_of(groups[group]) + ": " + share_of(shares[group]));
    bar += rectangle(fmt::format("c{}", group), left, shares[group], titles.back());
    left += shares[group].get<double>();
  }
  return fmt::format(R"(<svg role="img" aria-label="{}">{}</svg>)", join(titles, ", "), bar);
}

std::string findings_table(const Json& findings) {
  std::string rows;
  for (const Json& rule : findings) {
    rows += fmt::format(
        "<tr><td>{}</td><td class=\"number\">{}</td><td>{}</td>{}<td "
        "class=\"number\">{}</td></tr>\n",
        markup_of(rule["condition"]), with_commas(rule["orders"]), option_of(rule),
        bar_cells(rule["share"], rule["overall_share"]), share_of(rule["overall_share"]));
  }
  return R"(<table class="list"><tr><th>When</th><th class="number">Orders</th><th>They choose</th>)"
         R"(<th colspan="2">Share of them</th><th class="number">Overall</th></tr>)" +
         rows + "</table>\n";
}

std::string together_table(const Json& pairs) {
  std::string rows;
  for (const Json& pair : pairs) {
    rows += fmt::format(
        "<tr><td>{}</td><td>{}</td>{}<td class=\"number\">{}</td><td "
        "class=\"number\">{}</td></tr>\n",
        option_of(pair["first"]), option_of(pair["second"]),
        bar_cells(pair["share"], pair["overall_share"]), share_of(pair["overall_share"]),
        share_of(pair["share_of_both"]));
  }
  return R"(<table class="list"><tr><th>Those who choose</th><th>also choose</th>)"
         R"(<th colspan="2">Share of them</th><th class="number">Overall</th>)"
         R"(<th class="number">Orders with both</th></tr>)" +
         rows + "</table>\n";
}

std::string customer_card(const Json& kind) {
  std::vector<std::string> choices;
  for (const Json& choice : kind["choices"]) choices.push_back(option_of(choice));
  std::string card =
      fmt::format("<h3>{} of orders</h3><p>{}</p>", share_of(kind["share"]), join(choices, ", "));
  if (kind["traits"].empty()) return card + R"(<p class="note">No option stands out.</p>)";
  card += "<table>";
  for (const Json& trait : kind["traits"]) {
    card += fmt::format("<tr><td>{}</td>{}</tr>", option_of(trait),
                        bar_cells(trait["share"], trait["overall_share"]));
  }
  return card + "</table>";
}

/// A table that is folded away under `title`, which is markup.
std::string every_take_rate(const Json& attribute, std::string_view title) {
  std::vector<Json> values = attribute["values"];
  if (attribute["kind"] == "number") {
    std::ranges::stable_sort(values, natural_less, [](const Json& value) -> const std::string& {
      return value["value"].get_ref<const std::string&>();
    });
  }
  std::string rows;
  for (const Json& value : values) {
    rows += fmt::format(
        R"(<tr><td>{}<td class="number">{}<td class="number">{}<td class="number">{})",
        markup_of(value["value"]), with_commas(value["orders"]), share_of(value["share"]),
        value.contains("forecast") ? share_of(value["forecast"]) : "");
  }
  return fmt::format(
      R"(<details><summary>{}</summary><table><tr><th>Value<th class="number">Orders)"
      R"(<th class="number">Past<th class="number">Forecast{}</table></details>)",
      title, rows);
}

std::string attribute_card(const Json& attribute) {
  const Json& groups = attribute["groups"];
  const Json& forecasts = attribute["forecasts"];
  std::string card = fmt::format(
      R"(<h3>{}{}</h3><table><tr><td></td><td class="bar"></td><th class="number">Past</th>{}</tr>)",
      markup_of(attribute["name"]), attribute["role"] == "context" ? " (a context)" : "",
      forecasts.is_null() ? "" : R"(<th class="number">Forecast</th>)");
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const Json forecast = forecasts.is_null() ? Json() : forecasts[group];
    card += fmt::format(
        "<tr><td>{}</td>{}{}</tr>", markup_of(groups[group]),
        bar_cells(attribute["shares"][group], forecast, group),
        forecast.is_null() ? "" : R"(<td class="number">)" + share_of(forecast) + "</td>");
  }
  card += "</table>";
  if (const std::size_t values = attribute["values"].size(); values > groups.size()) {
    card += every_take_rate(attribute, "All " + count_of(values, "value"));
  }
  if (const Json& driver = attribute["driver"]; !driver.is_null()) {
    card +=
        fmt::format(R"(<p class="note">Forecast by {}</p><table>)", markup_of(driver["attribute"]));
    for (const Json& row : driver["values"]) {
      card += fmt::format(R"(<tr><td>{}</td><td class="wide">{}</td></tr>)",
                          markup_of(row["value"]), stacked_bar(row["shares"], groups));
    }
    card += "</table>";
  }
  if (attribute["parents"].empty()) return card;
  card += fmt::format(R"(<p class="note">Depends on {}</p><ul>)", names_of(attribute["parents"]));
  for (const Json& rule : attribute["rules"]) {
    card += fmt::format("<li>{}: <b>{}</b> in {} of {}</li>", markup_of(rule["condition"]),
                        markup_of(rule["value"]), share_of(rule["share"]),
                        count_of(rule["orders"], "order"));
  }
  return card + "</ul>";
}

/// A line through the periods' shares, on a scale from 0 to the highest.
std::string trend_card(const Json& trend, const Json& periods) {
  // The plot within a picture of 300 by 100, with room for labels to the left and below.
  constexpr double left = 38;
  constexpr double width = 255;
  constexpr double bottom = 82;
  constexpr double height = 72;
  const Json& shares = trend["shares"];
  const Json& top = *std::max_element(shares.begin(), shares.end());
  std::string points;
  std::string dots;
  for (std::size_t period = 0; period < shares.size(); ++period) {
    if (shares[period].is_null()) continue;
    const double x = left + width * period / (shares.size() - 1);
    const double y = bottom - height * shares[period].get<double>() / top.get<double>();
    points += fmt::format("{:.1f},{:.1f} ", x, y);
    dots += fmt::format(
        R"(<circle class="c0" cx="{:.1f}" cy="{:.1f}" r="3"><title>from {}: {}</title></circle>)",
        x, y, markup_of(periods[period]["first_date"]), share_of(shares[period]));
  }
  return fmt::format(
      R"(<p>{0}: from {1} to {2}</p><svg viewBox="0 0 300 100" role="img" aria-label="From {1} to {2}">)"
      R"(<rect class="track" x="38" y="10" width="255" height="72"/><polyline points="{3}"/>{4})"
      R"(<text x="32" y="14" text-anchor="end">{5}</text><text x="32" y="85" text-anchor="end">0%</text>)"
      R"(<text x="38" y="97">{6}</text><text x="293" y="97" text-anchor="end">{7}</text></svg>)",
      option_of(trend), share_of(trend["old_share"]), share_of(trend["new_share"]), points, dots,
      share_of(top), markup_of(periods.front()["first_date"]),
      markup_of(periods.back()["last_date"]));
}

std::string weak_table(const Json& attributes) {
  std::vector<std::pair<std::string, std::string>> columns{{"dead", "Cannot be built"},
                                                           {"never_sold", "Never sold"},
                                                           {"hardly_sold", "Hardly sells now"}};
  std::erase_if(columns, [&](const auto& column) {
    return std::all_of(attributes.begin(), attributes.end(),
                       [&](const Json& entry) { return entry[column.first].empty(); });
  });
  std::string table = R"(<table class="list"><tr><th>Attribute</th>)";
  for (const auto& [key, title] : columns) table += "<th>" + title + "</th>";
  for (const Json& entry : attributes) {
    table += "</tr>\n<tr><td>" + markup_of(entry["attribute"]) + "</td>";
    for (const auto& [key, title] : columns) {
      std::vector<std::string> values;
      for (const Json& option : entry[key]) {
        values.push_back(markup_of(option["value"]));
        if (option["orders"] == 0) continue;
        values.back() += R"( <span class="note">()" + with_commas(option["orders"]) + ")</span>";
      }
      table += "<td>" + list_some(values, most_listed_names) + "</td>";
    }
  }
  return table + "</tr></table>\n";
}

template <typename Draw>
std::string cards(const Json& items, const Draw& draw) {
  std::string all = "<div class=\"cards\">\n";
  for (std::size_t item = 0; item < std::min(items.size(), most_cards); ++item) {
    all += "<div class=\"card\">" + draw(items[item]) + "</div>\n";
  }
  return all + "</div>\n";
}

std::string attribute_cards(const Json& attributes) {
  std::string rest;
  for (std::size_t each = most_cards; each < attributes.size(); ++each) {
    rest += every_take_rate(attributes[each], markup_of(attributes[each]["name"])) + '\n';
  }
  return cards(attributes, attribute_card) +
         (rest.empty()
              ? ""
              : R"(<p></p><div class="card"><h3>The other attributes</h3>)" + rest + "</div>");
}

std::string introduction(const Json& figures) {
  if (figures["attributes"].empty()) {
    return "<p>This model has no counts of orders, so it gives no shares.</p>\n";
  }
  std::string text = fmt::format("<p>{} with {}", count_of(figures["orders"], "order"),
                                 count_of(figures["attributes"].size(), "attribute"));
  if (!figures["first_date"].is_null()) {
    text += fmt::format(", from {} to {}", markup_of(figures["first_date"]),
                        markup_of(figures["last_date"]));
  }
  return text +
         ". Past figures count those orders. A forecast is what the model expects of the "
         "next ones, with the options that are on sale today, even any that nobody has bought "
         "yet.</p>\n";
}

}  // namespace

std::string report_page(const Json& figures, std::string_view rules) {
  const std::string past = R"(<span class="tag">Past orders</span> )";
  const std::string forecast = R"(<span class="tag forecast">Forecast</span>)";
  std::string links;
  std::string body;
  const auto add = [&](const char* key, const char* title, std::string_view tags, const char* note,
                       const auto& draw) {
    if (figures[key].empty()) return;
    links += fmt::format("<a href=\"#{}\">{}</a> ", key, title);
    body += fmt::format("<h2 id=\"{}\">{} {}</h2>\n<p class=\"note\">{}</p>\n{}", key, title, tags,
                        note, draw(figures[key]));
  };
  add("findings", "Strongest findings", past,
      "Where many customers choose very differently from the rest, beyond what the catalogue "
      "forces. With dates, older orders count for less. A dark mark is the overall share.",
      findings_table);
  add("customers", "Kinds of customer", forecast,
      "Groups by the choices that say most about the others, each with the options that set it "
      "apart.",
      [](const Json& kinds) { return cards(kinds, customer_card); });
  add("trends", "Trends", past,
      "The largest moves from the first third of the history to the last, beyond chance.",
      [&](const Json& trends) {
        return cards(trends,
                     [&](const Json& trend) { return trend_card(trend, figures["periods"]); });
      });
  add("together", "Options that sell together", forecast,
      "Pairs that are common, and much commoner than if they had nothing to do with each other.",
      together_table);
  add("attributes", "Take rates, and what drives them", past + forecast,
      "A bar is the past share, and its dark mark the forecast. The attributes that explain most "
      "come first. These are associations, and need not be "
      "causes.",
      attribute_cards);
  add("weak_options", "Options that are dead or hardly sell", past,
      "In brackets: all their orders.", weak_table);

  std::string lines;
  std::istringstream stream{std::string(rules)};
  for (std::string line; std::getline(stream, line);) lines += escape_markup(line) + '\n';
  return fmt::format(
      "{}{}<nav>{}</nav>\n{}<details{}><summary>The rules</summary><pre>{}</pre></details>\n"
      "</main></body></html>\n",
      head, introduction(figures), links, body, figures["attributes"].empty() ? " open" : "",
      lines);
}

}  // namespace conet::report
