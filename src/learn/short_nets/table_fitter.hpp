// Parent sets for full tables, priced by equation 1.
//
// One count of a set's cells prices every set with one more parent. As in exact structure learning
// for Bayesian networks, a set that does not beat all its subsets can never be the best allowed
// one. The others are kept in order of merit, so a fit is mostly a look down that list.
//
// Invariant: the candidates are sorted by their bits, and the empty set is among them.
#pragma once

#include <map>
#include <vector>

#include "learn/trees/fitter.hpp"

namespace conet::learn {

class TableFitter final : public Fitter {
 public:
  /// `miss_bits` is by attribute. `index` and `meter` must outlive the fitter.
  TableFitter(const RowIndex& index, RowSet rows, std::vector<double> miss_bits, WorkMeter& meter);

  Fit fit(AttributeId target, const AttributeSet& allowed) override;
  Fit refit(AttributeId target, const AttributeSet& parents) override;
  /// A leaf for each cell that has rows.
  Tree tree(AttributeId target, const AttributeSet& parents) override;
  void try_harder() override { breadth_ += 4; }

 private:
  struct Candidate {
    double bits;
    double data_bits;
    AttributeSet parents;
    bool has_swaps = false;
  };
  struct Cache {
    std::vector<Candidate> candidates;
    /// For each set counted: the parents that would make its cells purer, the best first. Two or
    /// three of those may gain where one does not.
    std::map<AttributeSet, std::vector<AttributeId>> extensions;
  };

  const std::vector<AttributeId>& extend(AttributeId target, const AttributeSet& parents);
  void offer(AttributeId target, Candidate candidate);
  void explore(AttributeId target, AttributeSet parents, bool with_swaps,
               const AttributeSet& allowed);

  const RowIndex& index_;
  RowSet rows_;
  std::vector<double> miss_bits_;
  /// How many of the best allowed sets have their neighbours priced.
  std::size_t breadth_ = 1;
  WorkMeter& meter_;
  /// By target.
  std::vector<Cache> caches_;
};

}  // namespace conet::learn
