#include "recommend/inference/likeliest.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace conet::recommend {
namespace {

/// For one product. With these, about 1% of answers miss the likeliest product.
constexpr std::size_t first_width = 8;
constexpr double first_floor = 0.04;
/// Among thousands of values, such as a car's model, many are about equally likely at first. So the
/// beam widens once more for each so many.
constexpr std::size_t values_per_beam = 256;
/// Separable nets give a product once for each class, so the threshold seldom stops the search.
constexpr std::size_t first_weighed = 16;
constexpr std::size_t weighed_per_product = 6;
constexpr std::size_t most_checked_cells = 1 << 15;
constexpr std::size_t most_repaired_cells = 1 << 11;
constexpr std::size_t most_climbed_cells = 1 << 16;
/// Past this many combinations of open contexts, the likeliest stands for all.
constexpr double most_contexts = 256;

std::size_t hash_of(RowView row) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(row.data()), row.size_bytes()});
}

}  // namespace

NextPath next_path(const Question& question, std::span<const HeaviestPaths> paths) {
  NextPath next{0, -HUGE_VAL};
  double heaviest = -HUGE_VAL;
  for (std::size_t part = 0; part < paths.size(); ++part) {
    const double weight = question.log_weight(part) + std::log(paths[part].peek());
    next.log_unseen =
        add_logs(next.log_unseen, question.log_weight(part) + std::log(paths[part].bound()));
    if (weight <= heaviest) continue;
    heaviest = weight;
    next.part = part;
  }
  return next;
}

std::span<const Likeliest::Found> Likeliest::find(Question& question, std::size_t count) {
  question_ = &question;
  count_ = count;
  size_ = 0;
  seen_.clear();
  met_unbuildable_ = false;
  product_ = question.evidence.fixed();
  contexts_.clear();
  for (const AttributeId attribute : question.evidence.ids()) {
    const bool is_context =
        question.distribution.schema().attributes()[attribute].role == Role::context;
    if (is_context && !question.evidence.is_chosen(attribute)) contexts_.push_back(attribute);
  }
  const auto list = [&] { question.list([&](RowView product) { consider(product); }); };

  const bool wants_several = count > 1 || !contexts_.empty();
  if (question.distribution.is_small) {
    list();
    return {found_.data(), size_};
  }
  std::size_t widening = 1;
  for (const AttributeId attribute : question.evidence.open()) {
    widening = std::max(widening, question.evidence.options(attribute).size() / values_per_beam);
  }
  const std::size_t width = wants_several ? 4 * (count + first_width) : first_width;
  search(widening * width, wants_several ? 1e-9 : first_floor / static_cast<double>(widening));
  // Where the beam's best could not all be built, what it dropped may matter.
  if (size_ == count && (!met_unbuildable_ || log_bar() >= log_unseen()))
    return {found_.data(), size_};
  if (question.can_list()) {
    list();
  } else {
    search(8 * (count + first_width), 1e-9);
    repair_some();
    climb();
    branch_out();
  }
  return {found_.data(), size_};
}

/// About the most that a product may weigh which no part has given.
double Likeliest::log_unseen() const {
  double unseen = -HUGE_VAL;
  for (std::size_t part = 0; part < paths_.size(); ++part) {
    const double share = std::max(paths_[part].bound(), question_->lattices[part].risk);
    unseen = add_logs(unseen, question_->log_weight(part) + std::log(share));
  }
  return unseen;
}

double Likeliest::log_bar() const {
  return size_ < count_ ? -HUGE_VAL : found_[size_ - 1].log_probability;
}

void Likeliest::search(std::size_t width, double floor) {
  Question& question = *question_;
  paths_.resize(question.lattices.size());
  for (std::size_t part = 0; part < paths_.size(); ++part) {
    question.lay_out(part, {Breadth::Goal::heaviest, width, floor});
  }
  double heaviest = -HUGE_VAL;
  for (std::size_t part = 0; part < paths_.size(); ++part) {
    heaviest = std::max(heaviest, question.log_weight(part));
  }
  for (std::size_t part = 0; part < paths_.size(); ++part) {
    // Later choices turned against what the beam had kept, so it may have dropped the best.
    if (question.lattices[part].risk * std::exp(question.log_weight(part) - heaviest) > 4) {
      question.lay_out(part, {Breadth::Goal::heaviest, 4 * width, floor / 16});
    }
    paths_[part].start(question.lattices[part], floor);
  }

  std::size_t checks_left =
      question.affordable(most_checked_cells, first_weighed) + 2 * weighed_per_product * count_;
  const std::size_t last_weighed = seen_.size() +
                                   weighed_per_product * (count_ + contexts_.size()) +
                                   first_weighed + paths_.size();
  for (; checks_left > 0 && seen_.size() < last_weighed; --checks_left) {
    const auto [next, unseen] = next_path(question, paths_);
    if (std::isinf(unseen) || (contexts_.empty() && log_bar() >= unseen)) return;
    paths_[next].take(product_);
    consider(product_);
  }
}

void Likeliest::consider(RowView product) {
  if (!question_->is_buildable(product)) {
    met_unbuildable_ = true;
    return;
  }
  candidate_.assign(product.begin(), product.end());
  for (const AttributeId context : contexts_) candidate_[context] = open_value;
  if (!seen_.insert(hash_of(candidate_)).second) return;
  const double log_probability = sum_over_contexts(question_->log_probability(product));
  // Of equally likely products, the one with the first values comes first.
  const auto loses = [&](const Found& other) {
    return log_probability > other.log_probability ||
           (log_probability == other.log_probability && candidate_ < other.product);
  };
  if (size_ == count_ && !loses(found_[size_ - 1])) return;
  size_ = std::min(size_ + 1, count_);
  if (size_ > found_.size()) found_.emplace_back();
  std::size_t place = size_ - 1;
  for (; place > 0 && loses(found_[place - 1]); --place)
    std::swap(found_[place], found_[place - 1]);
  found_[place].log_probability = log_probability;
  found_[place].product = candidate_;
}

double Likeliest::sum_over_contexts(double alone) {
  const Evidence& evidence = question_->evidence;
  double combinations = 1;
  for (const AttributeId context : contexts_) {
    combinations *= static_cast<double>(evidence.options(context).size());
  }
  if (contexts_.empty() || combinations > most_contexts) return alone;
  double sum = -HUGE_VAL;
  for (std::size_t combination = 0; combination < static_cast<std::size_t>(combinations);
       ++combination) {
    std::size_t rest = combination;
    for (const AttributeId context : contexts_) {
      const std::span<const Option> options = evidence.options(context);
      candidate_[context] = options[rest % options.size()].value;
      rest /= options.size();
    }
    if (question_->is_buildable(candidate_))
      sum = add_logs(sum, question_->log_probability(candidate_));
  }
  for (const AttributeId context : contexts_) candidate_[context] = open_value;
  return sum;
}

/// Each part's heaviest products, made buildable.
void Likeliest::repair_some() {
  Question& question = *question_;
  const std::size_t repairs =
      std::min<std::size_t>(16, question.affordable(most_repaired_cells, 1));
  for (std::size_t part = 0; part < paths_.size(); ++part) {
    paths_[part].start(question.lattices[part], 0);
    for (std::size_t done = 0; done < repairs && paths_[part].peek() > 0; done += paths_.size()) {
      paths_[part].take(product_);
      question.repair(question.evidence.fixed(), product_);
      consider(product_);
    }
  }
}

/// A found product with its contexts given values that it can be built in.
Row Likeliest::with_contexts(std::size_t index) {
  const Row kept = found_[index].product;
  Row product = kept;
  for (const AttributeId context : contexts_)
    product[context] = question_->evidence.options(context)[0].value;
  if (!contexts_.empty()) question_->repair(kept, product);
  return product;
}

/// Changes one value of the best product at a time, while that gains.
void Likeliest::climb() {
  const Evidence& evidence = question_->evidence;
  std::size_t tries_left = question_->affordable(most_climbed_cells, 0);
  for (double reached = -HUGE_VAL; found_[0].log_probability > reached;) {
    reached = found_[0].log_probability;
    product_ = with_contexts(0);
    for (const AttributeId attribute : evidence.open()) {
      ValueId best = product_[attribute];
      for (const Option& option : evidence.options(attribute)) {
        if (tries_left-- == 0) return;
        const double before = found_[0].log_probability;
        product_[attribute] = option.value;
        consider(product_);
        if (found_[0].log_probability > before) best = option.value;
      }
      product_[attribute] = best;
    }
  }
}

/// While products are lacking: keeps the first values of a found one, changes the next, and repairs
/// the rest. Every buildable product is reached in this way sooner or later.
void Likeliest::branch_out() {
  const Evidence& evidence = question_->evidence;
  std::vector<Row> done;
  const auto is_new = [&](const Found& found) {
    return std::ranges::find(done, found.product) == done.end();
  };
  while (size_ < count_) {
    const std::size_t index =
        std::ranges::find_if(std::span(found_).first(size_), is_new) - std::span(found_).begin();
    if (index == size_) return;
    Row kept = done.emplace_back(found_[index].product);
    const Row model = with_contexts(index);
    for (std::size_t place = evidence.open().size(); size_ < count_ && place-- > 0;) {
      const AttributeId attribute = evidence.open()[place];
      if (kept[attribute] == open_value) continue;
      for (const Option& option : evidence.options(attribute)) {
        kept[attribute] = option.value;
        product_ = model;
        if (option.value != model[attribute] && question_->repair(kept, product_))
          consider(product_);
      }
      kept[attribute] = open_value;
    }
  }
}

}  // namespace conet::recommend
