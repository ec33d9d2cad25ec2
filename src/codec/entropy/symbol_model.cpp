#include "codec/entropy/symbol_model.hpp"

#include <bit>

namespace conet::codec {
namespace {

template <typename Entry, typename Rule>
constexpr std::array<Entry, 256> tabulate(const Rule& rule) {
  std::array<Entry, 256> table{};
  for (unsigned index = 0; index < 256; ++index) table[index] = static_cast<Entry>(rule(index));
  return table;
}

}  // namespace

const std::array<std::uint8_t, 256> SymbolModel::count_level = tabulate<std::uint8_t>(
    [](unsigned count) { return std::min<unsigned>(std::bit_width(count), 7); });

const std::array<std::uint8_t, 256> SymbolModel::run_level =
    tabulate<std::uint8_t>([](unsigned count) {
      return std::min<unsigned>(std::bit_width(count & max_run), run_levels - 1) +
             (count >= has_varied ? run_levels : 0);
    });

const std::array<std::uint16_t, 256> SymbolModel::counter_rate =
    tabulate<std::uint16_t>([](unsigned count) { return 327'680 / (10 * count + 18); });

SymbolModel::SymbolModel(const SymbolTree& tree, std::span<const std::uint64_t> key_counts,
                         std::size_t length, ModelOptions options)
    : tree_(tree),
      options_(options),
      contexts_(key_counts.size()),
      slots_(key_counts, first_tree_decision + tree.nodes().size(), length),
      weights_(contexts_),
      biases_(first_tree_decision + tree.nodes().size()) {
  constexpr Weight unit = Weight{1} << 32;
  const auto contexts = static_cast<Weight>(contexts_);
  for (Weights& weights : weights_) {
    for (Weight set = 0; set < std::ssize(weights.counters); ++set) {
      const Weight witnesses = set == 0 ? contexts : set;
      weights.counters[set].fill(contexts == 1 ? unit : unit * 5 / 4 / (witnesses + 1));
    }
    for (const Stance stance : {inside, adjacent, on_guess}) {
      for (unsigned level = 1; level < run_levels; ++level) {
        weights.votes[level][stance] = unit * 7 / 4 / (contexts + 1);
        weights.votes[run_levels + level][stance] = contexts == 1 ? 0 : unit / (contexts + 1);
      }
    }
  }
  surprises_.fill(AdaptiveBit(1, 64));
  slow_down();
}

void SymbolModel::slow_down() {
  // A lone context has few weights to learn, and loses by their noise.
  rate_ = contexts_ == 1 ? 512 + 6'400'000 / (100 + mixed_) : 4096 + 19'200'000 / (300 + mixed_);
}

}  // namespace conet::codec
