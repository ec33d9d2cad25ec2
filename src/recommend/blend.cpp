#include "recommend/blend.hpp"

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "recommend/arithmetic.hpp"

namespace conet::recommend {
namespace {

std::size_t gate_for(const Situation& situation) {
  return situation.clues[nearest_distance] > 0 ? 1 : 0;
}

Clues logs_of(Clues clues) {
  for (float& clue : clues) clue = binary_log(1 + clue);
  return clues;
}

PerExpert exponents(const Gate& gate, const Clues& inputs) {
  PerExpert sums = gate.biases;
  for (std::size_t clue = 0; clue < clue_count; ++clue) {
    for (std::size_t i = 0; i < expert_count; ++i) sums[i] += gate.slopes[clue][i] * inputs[clue];
  }
  return sums;
}

PerExpert normalised(PerExpert parts) {
  const float scale = 1 / std::accumulate(parts.begin(), parts.end(), 0.0F);
  for (float& part : parts) part *= scale;
  return parts;
}

PerExpert says(PerExpert powers, const PerExpert& speaks) {
  // In two loops, since the compiler would vectorise neither half of one.
  for (float& power : powers) power = limit_exponent(power);
  for (std::size_t i = 0; i < expert_count; ++i) {
    powers[i] = limited_power_of_two(powers[i]) * speaks[i];
  }
  return normalised(powers);
}

/// A trial as the fit sees it: with the logarithms of its clues centred and scaled.
struct Example {
  Clues inputs;
  PerExpert start;
  const Trial* trial;
};

/// Kingma and Ba's Adam, without its correction of the first steps.
class Descent {
 public:
  void add(const Example& example) {
    PerExpert powers = exponents(position_, example.inputs);
    for (std::size_t i = 0; i < expert_count; ++i) powers[i] += example.start[i];
    const PerExpert before = says(powers, example.trial->situation.speaks);
    PerExpert pull;
    for (std::size_t i = 0; i < expert_count; ++i) {
      pull[i] = before[i] * (example.trial->chances[i] + 1e-9F);
    }
    pull = normalised(pull);
    for (std::size_t i = 0; i < expert_count; ++i) pull[i] -= before[i];
    for (std::size_t i = 0; i < expert_count; ++i) gradient_.biases[i] += pull[i];
    for (std::size_t clue = 0; clue < clue_count; ++clue) {
      const float input = example.inputs[clue];
      for (std::size_t i = 0; i < expert_count; ++i) gradient_.slopes[clue][i] += pull[i] * input;
    }
  }

  void step(float rate, float decay) {
    const auto move = [&](PerExpert& position, PerExpert& gradient, PerExpert& mean,
                          PerExpert& square) {
      for (std::size_t i = 0; i < expert_count; ++i) {
        const float slope = std::exchange(gradient[i], 0.0F) - decay * position[i];
        mean[i] += 0.1F * (slope - mean[i]);
        square[i] += 0.01F * (slope * slope - square[i]);
        position[i] += rate * mean[i] / (std::sqrt(square[i]) + 1e-3F);
      }
    };
    move(position_.biases, gradient_.biases, mean_.biases, square_.biases);
    for (std::size_t clue = 0; clue < clue_count; ++clue) {
      move(position_.slopes[clue], gradient_.slopes[clue], mean_.slopes[clue],
           square_.slopes[clue]);
    }
  }

  [[nodiscard]] const Gate& position() const { return position_; }

 private:
  Gate position_;
  Gate gradient_;
  Gate mean_;
  Gate square_;
};

struct Scaling {
  float centre;
  float factor;
};

Scaling standardise(std::vector<Example>& examples, std::size_t clue) {
  double sum = 0;
  double squares = 0;
  for (const Example& example : examples) {
    sum += example.inputs[clue];
    squares += example.inputs[clue] * example.inputs[clue];
  }
  const auto count = static_cast<double>(examples.size());
  const double mean = sum / count;
  // The added variance keeps a clue that barely varies here from getting a steep slope.
  const Scaling scaling{static_cast<float>(mean),
                        static_cast<float>(1 / std::sqrt(squares / count - mean * mean + 0.25))};
  for (Example& example : examples) {
    example.inputs[clue] = (example.inputs[clue] - scaling.centre) * scaling.factor;
  }
  return scaling;
}

/// `prior` is the strength of the pull towards `gate`, in trials.
void fit_gate(Gate& gate, std::vector<Example>& examples, float prior, Random random) {
  std::array<Scaling, clue_count> scalings;
  for (std::size_t clue = 0; clue < clue_count; ++clue)
    scalings[clue] = standardise(examples, clue);
  random.shuffle(examples);

  const std::size_t batch = std::clamp<std::size_t>(examples.size() / 64, 16, 128);
  constexpr std::size_t steps = 400;
  Descent descent;
  std::size_t next = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < batch; ++i) {
      descent.add(examples[next]);
      if (++next == examples.size()) next = 0;
    }
    const float rate = 0.15F * static_cast<float>(steps - step) / steps;
    descent.step(rate, prior * batch / static_cast<float>(examples.size()));
  }

  for (std::size_t i = 0; i < expert_count; ++i) {
    gate.biases[i] += descent.position().biases[i];
    for (std::size_t clue = 0; clue < clue_count; ++clue) {
      const float slope = descent.position().slopes[clue][i] * scalings[clue].factor;
      gate.slopes[clue][i] += slope;
      gate.biases[i] -= slope * scalings[clue].centre;
    }
  }
}

}  // namespace

PerExpert Blend::weights(const Situation& situation) const {
  const Clues& clues = situation.clues;
  PerExpert weights = says(exponents(gates[gate_for(situation)], logs_of(clues)), situation.speaks);
  // Where many repeat orders fit the choices, people expect to see their shares, and the fit cannot
  // tell slight departures from them apart. So the other experts' say has a ceiling.
  const float repeats = clues[nearest_order_count] - clues[nearest_product_count];
  const float ceiling = 4 * clues[domain_size] / (4 * clues[domain_size] + repeats);
  const float others = 1 - weights[nearest_orders];
  if (clues[nearest_distance] == 0 && others > ceiling) {
    for (float& weight : weights) weight *= ceiling / others;
    weights[nearest_orders] = 1 - ceiling;
  }
  return weights;
}

Blend default_blend() {
  // Each order that fits counts as one, and the other experts as a few more.
  Gate exact;
  exact.biases = {-1, -2, -1, -3, -1, -1, 1, -1};
  exact.slopes[nearest_order_count][nearest_orders] = 1;
  Gate inexact;
  inexact.biases = {-2, -1, -1, -3, -1, -1, 1, -1};
  return {{exact, inexact}};
}

Blend fit_blend(std::span<const Trial> trials, std::size_t orders, std::uint64_t seed) {
  Blend blend = default_blend();
  // Trials of one order share its luck, so they are worth less than independent ones.
  const float trials_per_order = static_cast<float>(trials.size()) / static_cast<float>(orders);
  const float prior = 0.8F * (1 + trials_per_order / 16);
  parallel_for(blend.gates.size(), [&](std::size_t number) {
    Gate& gate = blend.gates[number];
    std::vector<Example> examples;
    for (const Trial& trial : trials) {
      if (gate_for(trial.situation) != number) continue;
      const Clues inputs = logs_of(trial.situation.clues);
      examples.push_back({inputs, exponents(gate, inputs), &trial});
    }
    if (!examples.empty()) fit_gate(gate, examples, prior, Random(seed, number));
  });
  return blend;
}

}  // namespace conet::recommend
