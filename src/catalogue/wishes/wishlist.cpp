// Parses a question's wishes, and puts them in force in the WishSolver, which Feasibility then
// asks. Conflicts and repairs are in wish_conflicts.cpp.
#include "catalogue/wishes/wishlist.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/sorting.hpp"
#include "base/text.hpp"
#include "catalogue/wishes/wish_solver.hpp"

namespace conet {
namespace {

std::optional<Decimal> as_price(Amount amount) {
  return amount == unreachable ? std::nullopt : std::optional(Decimal{amount});
}

}  // namespace

Wishlist::Wishlist(const Catalogue& catalogue, Feasibility& feasibility)
    : catalogue_(catalogue), feasibility_(feasibility) {
  renew_solver(today());
}

Wishlist::~Wishlist() = default;

/// Unless the present one serves that day.
void Wishlist::renew_solver(const std::string& day) {
  const OptionsTable* options = options_of(catalogue_);
  std::string period = options != nullptr ? period_key(*options, day) : "";
  if (solver_ && period == period_ && !solver_->is_too_large()) return;
  const Monitor monitor = solver_ ? solver_->monitor : Monitor();
  solver_ = std::make_shared<WishSolver>(catalogue_, day);
  solver_->monitor = monitor;
  period_ = std::move(period);
  totalled_.clear();
  for (std::size_t quantity = 0; quantity < price_list()->totals().size(); ++quantity) {
    std::ranges::copy(solver_->conditions().scope(price_list()->totals()[quantity]),
                      std::back_inserter(totalled_));
    for (const Choice choice : options->missing[quantity]) totalled_.push_back(choice.attribute);
  }
  sort_unique(totalled_);
}

const PriceList* Wishlist::price_list() const {
  return &solver_->price_list();
}

bool Wishlist::empty() const {
  return solver_->wishes.empty();
}

Demands Wishlist::demands_without(std::span<const std::size_t> dropped) const {
  Positions kept;
  for (std::size_t position = 0; position < solver_->wishes.size(); ++position) {
    if (std::ranges::count(dropped, position) == 0) kept.push_back(position);
  }
  return solver_->demands_of(kept);
}

void Wishlist::impose(Demands demands) {
  const Demands& in_force = solver_->in_force = std::move(demands);
  const bool is_free =
      in_force.excluded.empty() && in_force.gates.empty() && in_force.price_limits.empty();
  set_wishes(feasibility_, is_free ? nullptr : solver_);
}

void Wishlist::parse(std::string_view rule, const SchemaPtr& spelling) {
  const Document document{"", std::string(rule)};
  StatementReader reader(document);
  std::optional<Vocabulary> respelt;
  for (std::vector<Token> tokens; !(tokens = reader.next()).empty();) {
    const bool is_respelt = spelling && spelling != catalogue_.shared_schema();
    std::optional<Vocabulary>& words = is_respelt ? respelt : vocabulary_;
    if (!words) words.emplace(is_respelt ? spelling : catalogue_.shared_schema());
    RuleParser parser(tokens, RuleParser::Source::question, *words, solver_->conditions(),
                      price_list()->totals());
    at_place([&] { return document.place(0); },
             [&] {
               for (Conjunct& conjunct : parser.parse_conjuncts()) {
                 solver_->monitor.throw_if_stopped();
                 solver_->wishes.insert(solver_->wishes.begin() + std::ssize(texts_),
                                        solver_->wish_for(conjunct.gate));
                 texts_.push_back(std::move(conjunct.text));
               }
             });
    std::ranges::copy(parser.named_totals(), std::back_inserter(named_totals_));
  }
}

void Wishlist::set_monitor(const Monitor& monitor) {
  solver_->monitor = {.stop = monitor.stop, .deadline = monitor.deadline};
  feasibility_.set_monitor(monitor);
}

void Wishlist::set(std::string_view where, std::string_view on, const SchemaPtr& spelling) {
  std::pair<std::string, std::string> where_and_day(where, on.empty() ? today() : tidy(on));
  const bool is_respelt = spelling && spelling != catalogue_.shared_schema() && !where.empty();
  if (!is_respelt && where_and_day_ == where_and_day) return restore();

  const auto clear = [&] {
    solver_->wishes.erase(solver_->wishes.begin(), solver_->wishes.begin() + std::ssize(texts_));
    texts_.clear();
    named_totals_.clear();
  };
  clear();
  where_and_day_.reset();
  is_changed_ = false;
  try {
    if (!is_iso_date(where_and_day.second)) fail("{} is not a day such as 2027-03-01", quote(on));
    renew_solver(where_and_day.second);
    parse(where, spelling);
  } catch (...) {
    clear();
    impose(demands_without({}));
    throw;
  }
  impose(demands_without({}));
  if (!is_respelt) where_and_day_ = std::move(where_and_day);
}

void Wishlist::keep_cheapest(RowView choices) {
  const std::optional<Decimal> lowest = lowest_price(choices);
  if (!lowest) return;
  is_changed_ = true;
  Demands demands = solver_->in_force;
  solver_->limit_price(demands, lowest->millionths);
  impose(std::move(demands));
}

void Wishlist::drop(std::span<const std::size_t> wishes) {
  if (wishes.empty()) return restore();
  is_changed_ = true;
  impose(demands_without(wishes));
}

void Wishlist::restore() {
  if (std::exchange(is_changed_, false)) impose(demands_without({}));
}

bool Wishlist::has_prices() const {
  const OptionsTable* options = options_of(catalogue_);
  return options != nullptr && options->price();
}

std::optional<Decimal> Wishlist::lowest_price(RowView choices) {
  if (!has_prices()) {
    fail(
        "the model has no prices; give it an options table with the column 'price', by 'conet "
        "constrain --options'");
  }
  return as_price(solver_->cheapest(solver_->in_force, choices));
}

std::vector<std::vector<std::optional<Decimal>>> Wishlist::lowest_prices(RowView choices,
                                                                         Hidden hidden) {
  const std::size_t attributes =
      hidden == Hidden::include ? catalogue_.schema().size() : catalogue_.visible_attributes();
  Demands unlimited = solver_->in_force;
  unlimited.price_limits.clear();
  const ValueTable<Amount> lowest = solver_->lowest_prices(unlimited, choices, attributes);
  std::vector<std::vector<std::optional<Decimal>>> prices(attributes);
  for (const AttributeId id : IdRange<AttributeId>(attributes)) {
    prices[id].resize(lowest[id].size());
    std::ranges::transform(lowest[id], prices[id].begin(), as_price);
  }
  return prices;
}

std::optional<Amount> Wishlist::least_cost(const ValueTable<Amount>& costs, RowView choices,
                                           RowSpan product) {
  LinearSum sum;
  for (const AttributeId id : IdRange<AttributeId>(costs.attributes())) {
    if (std::ranges::count(costs[id], 0) < std::ssize(costs[id]))
      sum.by_value[id].assign(costs[id].begin(), costs[id].end());
  }
  sum.check_size(largest_cost - 1);
  const bool with_hidden = product.size() > catalogue_.visible_attributes();
  const Amount least = solver_->least(sum, solver_->in_force, choices, with_hidden);
  if (least == unreachable) return std::nullopt;
  std::copy_n(solver_->product().begin(), product.size(), product.begin());
  return least;
}

Row Wishlist::priced_product(RowView product) {
  const auto is_open = [&](AttributeId id) {
    return id >= product.size() || product[id] == open_value;
  };
  if (std::ranges::any_of(totalled_, is_open)) {
    const bool with_hidden = totalled_.back() >= catalogue_.visible_attributes();
    if (solver_->cheapest(solver_->in_force, product, with_hidden) == unreachable) return {};
    product = solver_->product();
  }
  return {product.begin(), product.end()};
}

Wishlist::Bill Wishlist::bill(RowView product) {
  const Row priced = priced_product(product);
  Bill bill;
  const Schema& schema = catalogue_.schema();
  for (std::size_t quantity = 0; !priced.empty() && quantity < price_list()->totals().size();
       ++quantity) {
    const NamedSum& total = price_list()->totals()[quantity];
    bill.totals.push_back({solver_->conditions().total_of(total, priced)});
    for (const auto [attribute, value] : price_list()->missing(quantity, priced)) {
      bill.notes.push_back(
          fmt::format("{} = {} has no {} in the options table, so the total leaves it out",
                      printable(schema.name(attribute)), printable(schema.text(attribute, value)),
                      printable(total.name)));
    }
  }
  return bill;
}

}  // namespace conet
