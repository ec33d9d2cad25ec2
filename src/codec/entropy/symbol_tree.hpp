// Turns a symbol into binary decisions of the form "is it at least this split?". Symbols keep their
// order, so close numbers share decisions, and common symbols sit near the root, which saves time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace conet::codec {

using Symbol = std::uint16_t;
inline constexpr std::uint32_t max_symbols = 65'535;

class SymbolTree {
 public:
  /// The symbols from `low` to below `high`. Child 1 has those from `split` on.
  struct Node {
    Symbol low;
    Symbol split;
    Symbol high;
    /// 0 stands for a single symbol.
    std::array<Symbol, 2> children;
  };

  /// There are at least two symbols. `splits` gives the top of the tree in preorder; a 0, or the
  /// end of the list, stands for a subtree that halves its ranges. Throws an Error for a stray
  /// split.
  SymbolTree(std::uint32_t symbols, std::span<const Symbol> splits);

  [[nodiscard]] std::uint32_t symbols() const { return nodes_.front().high; }
  /// The root is first. Nodes that follow each other on a path lie close, to share cache lines.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

 private:
  Symbol build(Symbol low, Symbol high, std::span<const Symbol>& splits);
  void move_top_to_front();

  std::vector<Node> nodes_;
};

/// The most splits that a tree may list, which bounds its depth.
inline constexpr std::size_t max_listed_splits = 255;

/// Splits that balance the symbols' counts, in those ranges that hold at least `least_count`.
std::vector<Symbol> balanced_splits(std::span<const std::uint32_t> counts,
                                    std::uint32_t least_count);

}  // namespace conet::codec
