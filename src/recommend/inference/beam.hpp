// The Forward Sweep with shares: it gives the open attributes values in the net's order, and keeps
// several partial products where Algorithm 3 keeps one.
//
// - All that the rest of the net needs of a partial product is which leaves it leaves possible.
//   Partial products that agree on those merge into one node of the lattice. While no node is
//   thinned out, this is exact variable elimination.
// - A choice further on weighs in at once, by its mean share over the leaves that are still
//   possible. Each step replaces that estimate with a better one, and the last is exact. So
//   `child_seat = yes` favours `line = cargo` before the beam has to decide on the line.
//
// Invariant: a node's forward weight is that of its partial products, times these estimates.
#pragma once

#include <cstdint>
#include <vector>

#include "recommend/inference/lattice.hpp"
#include "recommend/inference/residual_net.hpp"

namespace conet::recommend {

/// Working memory.
class Beam {
 public:
  void sweep(std::span<const ShareTable> net, const Evidence& evidence, const Breadth& breadth,
             Lattice& lattice);

 private:
  using Word = ResidualNet::Word;
  using Child = ResidualNet::Child;

  /// A node of the current layer.
  struct Partial {
    std::size_t state;
    Word hash;
    /// How many nodes of the next layer still have to be made from its state.
    std::uint32_t heirs;
  };
  /// A word in which a candidate's state differs from that of the node it comes from.
  struct Change {
    std::size_t slot;
    Word word;
  };
  /// A node of the next layer, before thinning.
  struct Candidate {
    Word hash;
    double weight;
    std::uint32_t from;
    std::uint32_t node;
    /// Its changes start where those of the candidate before it end.
    std::size_t end_change;
  };

  void step(std::size_t index);
  /// Returns the weight of the candidates: their sum, or the heaviest.
  double expand(std::size_t index, double negligible);
  void expand(std::size_t index, std::uint32_t from, double negligible, Thinning& thinning);
  /// Fills `affected_`, and returns its two parts.
  std::array<std::span<const std::uint32_t>, 2> find_affected(const Word* state);
  /// Narrows the child's leaves to those that `base` leaves, and returns the factor by which that
  /// changes its estimate. `changes` moves past what is written there.
  double narrow(const Child& child, ValueId base, const Word* state, Change*& changes,
                Word& hash) const;
  Change* room_for_changes();
  std::uint32_t candidate_for(Word hash, std::uint32_t from, const Change* end_change);
  void thin(double total);
  void link(double total);
  void inherit(std::size_t first_slot);

  std::span<const ShareTable> net_;
  const Evidence* evidence_ = nullptr;
  Breadth breadth_{};
  Lattice* lattice_ = nullptr;
  ResidualNet residual_;

  /// The states, end to end.
  std::vector<Word> states_;
  std::vector<std::size_t> free_states_;
  std::size_t first_node_ = 0;
  std::vector<Partial> partials_;
  std::vector<Partial> next_partials_;
  /// Where the current node has a leaf that the attribute matters to: the children, and then the
  /// other columns.
  std::vector<std::uint32_t> affected_;
  std::vector<Change> changes_;
  std::vector<Candidate> candidates_;
  /// An open hash table of positions in `candidates_`, plus one.
  std::vector<std::uint32_t> buckets_;
  /// By value of the current attribute.
  std::vector<double> lost_;
  std::vector<double> ranked_;
};

}  // namespace conet::recommend
