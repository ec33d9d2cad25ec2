// From the command line's words to a Question, and from a conflict to advice.
#include "cli/query.hpp"

#include "cli/fail.hpp"
#include "conet/text.hpp"

namespace conet::cli {

void QueryArguments::declare(Command& command) {
  command.argument("MODEL", &model_, "A model file, or a CP-net in XML");
  command.argument("CHOICES", &words_, "The choices so far, each as NAME=VALUE, oldest first");
  command.option("--where", "RULE", &wishes_,
                 "A wish for this question alone, such as 'colour != black and price <= 45000'");
  command.option("--lock", "A,B,...", &question_.lock, "Repairs never give up these choices")
      .comma_separated();
  command.option("--on", "DATE", &question_.on, "Offer what is on sale that day (default: today)");
  command.option("--input", "CSV", &stream.input,
                 "Fill the empty cells of every row; CHOICES then apply to all rows");
  command.flag("--hidden", hidden, "Also show the attributes that only the catalogue has");
  command.option("--time-limit", "SECONDS", &time_limit_,
                 "Give up on a question after this long (default: 10; 0 for no limit)");
  stream.declare(command);
}

Configuration& QueryArguments::load(const Monitor& monitor) {
  // The recommender answers without the rules.
  Configuration& configuration =
      configuration_.emplace(Model::load(model_, Compilation::on_first_use));
  for (const std::string& word : words_) {
    question_.choices.push_back(split_choice(word, configuration.schema()));
  }
  question_.where = wishes_.size() > 1 ? "(" + join(wishes_, ") and (") + ")" : join(wishes_, "");
  configuration.set_time_limit(time_limit_, monitor);
  configuration.set_question(question_);
  return configuration;
}

Configuration& QueryArguments::open(Console& console) {
  Configuration& configuration = load(console.monitor());
  for (const std::string& note : configuration.notes()) console.note(note);
  return configuration;
}

ExitStatus QueryArguments::run_rows(Console& console, BatchOptions options) {
  if (hidden) fail("--hidden is for one product, and does not go with --input");
  const Model& model = load(console.monitor()).model();
  options.where = question_.where;
  options.on = question_.on;
  options.time_limit = time_limit_;
  return stream.run(console, model, model_,
                    {.batch = std::move(options), .defaults = question_.choices});
}

void QueryArguments::report(Console& console, const Conflict& conflict) const {
  const Schema& schema = configuration_->schema();
  console.warn(describe(conflict, schema));
  for (const Citation& citation : conflict.rules) console.warn("by " + cite(citation));
  if (conflict.repairs.empty() && conflict.choices.size() > 1) {
    console.warn("no repair keeps the last choice, the locked ones and the contexts");
  }
  for (const Repair& repair : conflict.repairs) {
    std::vector<std::string> parts;
    if (!repair.dropped.empty()) parts.push_back(describe(repair.dropped, schema));
    if (!repair.replacements.empty())
      parts.back() += " for " + describe(repair.replacements, schema);
    for (const std::string& wish : repair.dropped_wishes)
      parts.push_back("the wish " + printable(wish));
    const char* opening =
        conflict.wishes.empty() ? "to keep the last choice," : "to get a product,";
    console.warn(fmt::format("{} give up {}", &repair == conflict.repairs.data() ? opening : "or",
                             join(parts, ", and ")));
  }
}

std::string caveat(const Exactness& exactness) {
  if (exactness.is_exact) return "";
  if (!exactness.margin) return "\nThe shares are rough: they could not be worked out exactly.\n";
  return fmt::format("\nThe shares come from drawn products, and may be off by {:.1f} points.\n",
                     100 * *exactness.margin);
}

std::string cite(const Citation& citation) {
  return printable(citation.place() + ": " + citation.text);
}

}  // namespace conet::cli
