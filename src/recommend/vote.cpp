#include "recommend/vote.hpp"

#include <tuple>
#include <utility>

namespace conet::recommend {

Vote::Vote(const ProductIndex& index, std::size_t attributes)
    : index_(&index),
      depth_(std::max<std::size_t>(3, std::bit_width(attributes))),
      planes_(depth_ * index.everything().size()),
      holders_(attributes + holders_per_step),
      everyone_{index.everything(), index.total().products},
      nearest_(everyone_),
      runners_up_(everyone_) {}

void Vote::reset(std::span<const Choice> choices) {
  std::size_t count = 0;
  for (const Choice choice : choices) holders_[count++] = index_->holders(choice);
  std::fill_n(holders_.data() + count, holders_per_step, index_->nobody());
  const std::size_t steps = (count + holders_per_step - 1) / holders_per_step;
  count_matches({holders_.data(), steps * holders_per_step}, counters());
  choices_ = count;
  forget();
}

void Vote::adjust(Choice choice, bool add) {
  adjust_matches(index_->holders(choice), add, counters());
  choices_ = add ? choices_ + 1 : choices_ - 1;
  forget();
}

void Vote::leave_out(std::size_t product) {
  everyone_.set = index_->everything();
  everyone_.size = index_->total().products;
  if (index_->products().orders[product] == 1) {
    toggle(everyone_.set.data(), product);
    --everyone_.size;
  }
  left_out_ = product;
  forget();
}

void Vote::select(std::size_t matches, Voters& voters) {
  voters.size = select_matches(counters(), matches, everyone_.set.data(), voters.set.data());
}

const Voters& Vote::nearest() {
  if (std::exchange(knows_nearest_, true)) return nearest_;
  // Usually some product has every choice, which saves looking for the maximum.
  most_matches_ = choices_;
  select(most_matches_, nearest_);
  if (nearest_.size == 0) {
    most_matches_ = most_matches(counters(), everyone_.set.data(), nearest_.set.data());
    select(most_matches_, nearest_);
  }
  return nearest_;
}

std::size_t Vote::distance() {
  std::ignore = nearest();
  return choices_ - most_matches_;
}

const Voters& Vote::runners_up() {
  if (std::exchange(knows_runners_up_, true)) return runners_up_;
  const std::size_t matches = choices_ - distance();
  // Where the nearest have no match at all, no product has one match either.
  select(matches == 0 ? 1 : matches - 1, runners_up_);
  return runners_up_;
}

void Vote::tally(const Voters& voters, AttributeId attribute, Repeats repeats, Tally* out) const {
  index_->tally(voters.set, voters.size, attribute, repeats, out);
  if (repeats == Repeats::count && has_left_out_order(voters)) {
    --out[index_->products().columns[attribute][*left_out_]].orders;
  }
}

Tally Vote::tally(const Voters& voters) const {
  Tally result = index_->tally(voters.set);
  if (has_left_out_order(voters)) --result.orders;
  return result;
}

}  // namespace conet::recommend
