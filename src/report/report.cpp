// Gathers a model's figures as JSON, from which the page is then drawn.
#include "conet/report.hpp"

#include <cmath>

#include "report/figures.hpp"

namespace conet {

Json report::history_json(const HistorySummary& history) {
  const auto date = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"orders", history.orders},
          {"first_date", date(history.first_date)},
          {"last_date", date(history.last_date)}};
}

Report make_report(const Model& model, const Monitor& monitor) {
  report::ShareCache marginals(model, monitor);
  Json figures = report::history_json(model.history());
  if (model.history().orders == 0)
    figures["orders"] = std::llround(marginals.orders(AttributeId{0}));
  report::add_attributes(figures, marginals);
  figures["customers"] = report::customer_segments(marginals);
  figures["together"] = report::options_sold_together(marginals);
  report::add_trends(figures, model);
  figures["weak_options"] = report::weak_options(marginals);
  return {dump_json(figures), report::report_page(figures, show_text(model.any_net()))};
}

}  // namespace conet
