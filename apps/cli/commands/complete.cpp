// conet complete: one product, several, or a table of them.
#include "cli/fail.hpp"
#include "cli/query.hpp"
#include "conet/text.hpp"

namespace conet::cli::complete_command {
namespace {

struct Arguments {
  QueryArguments query;
  std::string method;
  std::uint64_t top = 1;
  std::uint64_t distinct = 1;
  bool why = false;
  bool cheapest = false;
};

std::string describe_totals(const Product& product) {
  std::vector<std::string> totals;
  totals.reserve(product.totals.size());
  for (const Total& total : product.totals)
    totals.push_back(printable(total.name) + " " + describe(total.amount));
  return join(totals, ", ");
}

std::string list_products(const std::vector<Product>& products, const Schema& schema) {
  std::vector<std::vector<std::string>> lines;
  for (const Product& product : products) {
    std::vector<Choice> changes = choices_of(product.row);
    std::erase_if(changes, [&](Choice choice) {
      return products.front().row[choice.attribute] == choice.value;
    });
    lines.push_back({fmt::format("{}.", lines.size() + 1)});
    if (product.probability)
      lines.back().push_back(fmt::format("{:.2g}%", 100 * *product.probability));
    if (!product.totals.empty()) lines.back().push_back(describe_totals(product));
    lines.back().push_back(changes.empty() ? "as above" : "with " + describe(changes, schema));
  }
  return align_columns(lines);
}

std::string to_text(const Completion& completion, const Schema& schema) {
  const Product& best = completion.products.front();
  std::vector<std::vector<std::string>> lines;
  auto reason = completion.reasons.begin();
  for (const Choice choice : choices_of(best.row)) {
    lines.push_back({describe({&choice, 1}, schema)});
    if (reason == completion.reasons.end()) continue;
    lines.back().push_back(reason->text);
    for (const Citation& citation : reason->rules) lines.push_back({"", "  " + cite(citation)});
    ++reason;
  }
  const std::string text = align_columns(lines);
  if (completion.products.size() > 1)
    return text + "\n" + list_products(completion.products, schema) +
           caveat(completion.exactness.value_or(Exactness()));
  return best.totals.empty() ? text : text + "\n" + describe_totals(best) + "\n";
}

ExitStatus run(Arguments& arguments, Console& console) {
  QueryArguments& query = arguments.query;
  const Method method = parse_method(arguments.method);
  if (arguments.distinct != 1 && arguments.top == 1) fail("--distinct needs --top, as in --top 3");
  if (!query.stream.input.empty()) {
    if (arguments.top != 1 || arguments.why) {
      fail("--top and --why are for one product, and do not go with --input");
    }
    return query.run_rows(console, {.method = method, .cheapest = arguments.cheapest});
  }
  const CompleteOptions options{.method = method,
                                .top = arguments.top,
                                .why = arguments.why,
                                .hidden = query.hidden,
                                .cheapest = arguments.cheapest,
                                .distinct = arguments.distinct};
  return query.deliver(console, query.open(console).complete(options), to_text);
}

const Registration registration{
    "complete", "Complete a half-chosen product", [](Command& command) {
      auto& arguments = command.state<Arguments>();
      command
          .option("--method", "", &arguments.method,
                  "A likely product (default for learnt models), or the Forward Sweep")
          .one_of({"best", "sweep"});
      command.option("--top", "K", &arguments.top, "Give K distinct products, best first");
      command.option("--distinct", "D", &arguments.distinct,
                     "With --top: each differs from all earlier ones in at least D attributes");
      command.flag("--why", arguments.why, "Give the reason for each value");
      command.flag("--cheapest", arguments.cheapest,
                   "Give the cheapest product, and of those that tie the likeliest");
      arguments.query.declare(command);
      command.examples = {"conet complete model.json line=cargo --why",
                          "conet complete model.json --where 'price <= 2500' --cheapest",
                          "conet complete model.json --input baskets.csv -o products.csv"};
      command.action = [&](Console& console) { return run(arguments, console); };
    }};

}  // namespace
}  // namespace conet::cli::complete_command
