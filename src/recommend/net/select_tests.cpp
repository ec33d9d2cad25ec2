// The ranked tests are compiled in batches, each of which should make the circuit a few times
// larger, until it is full. A batch that does not fit is halved, and a single test that does not is
// passed over.
//
// The ranking knows nothing of a catalogue, beside which a cheap test can be dear. So there a batch
// must also keep in proportion to its gain.
#include "recommend/net/select_tests.hpp"

#include <cmath>
#include <numeric>

#include "circuit/thresholds.hpp"
#include "recommend/net/rank_tests.hpp"

namespace conet::recommend {

namespace {

double gain_of(std::span<const RankedTest> tests) {
  return std::accumulate(tests.begin(), tests.end(), 0.0,
                         [](double sum, const RankedTest& test) { return sum + test.gain; });
}

/// The last tests often double a circuit, and gain next to nothing. They stay only in a small one.
void drop_dear_tail(std::vector<RankedTest>& ranked, const NetCompiler& compiler) {
  constexpr double negligible_gain = 0.015;
  const double small = thresholds().least_links + static_cast<double>(compiler.least_links());
  double spare = negligible_gain * gain_of(ranked);
  while (!ranked.empty() && ranked.back().size > small && (spare -= ranked.back().gain) > 0)
    ranked.pop_back();
}

}  // namespace

std::size_t affordable_links(const NetCompiler& compiler, std::size_t vectors) {
  const Thresholds& limits = thresholds();
  const auto values = static_cast<double>(ValueTable<char>(compiler.schema()).all().size());
  const double per_value =
      limits.links_per_value + limits.links_per_value_alone / std::pow(vectors, 3);
  const double beside = compiler.is_constrained()
                            ? limits.catalogue_growth * static_cast<double>(compiler.least_links())
                            : 0;
  return std::min(limits.most_links,
                  static_cast<std::size_t>(limits.least_links + per_value * values + beside));
}

KeptTests select_tests(NetCompiler& compiler, std::size_t added_links, const Monitor& monitor) {
  // A batch may take so many times its share of the links, since the weakest tests will get none.
  constexpr double generosity = 6;
  constexpr double growth = 6;
  // The estimate is seldom too high by more than this.
  constexpr double overestimate = 20;
  constexpr double full = 0.7;
  // The search stops after so many steps for each link, which is some tens of compilations.
  const std::size_t steps_per_link = compiler.is_constrained() ? 1'000 : 200;
  constexpr std::size_t most_steps = 8'000'000;
  const Net& net = compiler.net();
  const std::size_t most_links = compiler.least_links() + added_links;
  std::vector<RankedTest> ranked = rank_tests(net, compiler.schema());
  if (!compiler.is_constrained()) drop_dear_tail(ranked, compiler);
  const bool may_fit = ranked.size() == count_tests(net) &&
                       (ranked.empty() || ranked.back().size < overestimate * most_links);
  if (KeptTests all = keep_tests(net, true); may_fit && compiler.compile(all, most_links))
    return all;

  const double total_gain = gain_of(ranked);
  const std::size_t most_work =
      compiler.work() +
      std::min(steps_per_link * most_links, most_steps + 50 * compiler.least_links());
  KeptTests kept = keep_tests(net, false);
  auto links = static_cast<double>(compiler.least_links());
  std::size_t most_taken = ranked.size();
  for (std::size_t next = 0;
       next < ranked.size() && compiler.work() < most_work && links < full * most_links;) {
    monitor.throw_if_stopped();
    const double wanted_size =
        ranked[next > 0 ? next - 1 : 0].size * std::min(growth, most_links / links);
    KeptTests tried = kept;
    double gain = 0;
    std::size_t end = next;
    std::size_t taken = 0;
    for (; end < ranked.size() && taken < most_taken &&
           (taken == 0 || ranked[end].size <= wanted_size);
         ++end) {
      const RankedTest& test = ranked[end];
      if (test.node != 0 && !tried[test.attribute][net[test.attribute].nodes[test.node].parent])
        continue;
      tried[test.attribute][test.node] = true;
      gain += test.gain;
      ++taken;
    }
    if (taken == 0) break;
    const double share = compiler.is_constrained() ? generosity * gain / total_gain : 1;
    const auto limit =
        static_cast<std::size_t>(1.01 * links + share * static_cast<double>(added_links));
    const std::optional<Circuit> circuit = compiler.compile(tried, std::min(most_links, limit));
    if (circuit || taken == 1) next = end;
    most_taken = circuit ? std::max(most_taken, 2 * taken) : std::max<std::size_t>(1, taken / 2);
    if (!circuit) continue;
    links = static_cast<double>(circuit->links());
    kept = std::move(tried);
  }
  return kept;
}

}  // namespace conet::recommend
