#pragma once

#include <vector>

#include "codec/entropy/symbol_model.hpp"
#include "codec/table/features.hpp"

namespace conet::codec {

/// Codes the symbols of the column to which `features` has moved, by its plan.
class ColumnCoder {
 public:
  ColumnCoder(Features& features, const ColumnPlan& plan, std::size_t rows)
      : tree_(features.column().form.values, plan.splits),
        keys_(keys_of(features, plan)),
        model_(tree_, key_counts(), rows,
               {.shortcut = plan.shortcut,
                .guess = plan.guess,
                .numbered_as_seen = !features.column().form.sorted,
                .announce_new = plan.announce_new}) {}

  [[nodiscard]] const SymbolModel& model() const { return model_; }

  template <typename Coder>
  Symbol code(Coder& coder, std::size_t row, Symbol symbol) {
    return model_.code(coder, [&](std::size_t context) { return keys_[context](row); }, symbol);
  }

 private:
  static std::vector<ContextKey> keys_of(Features& features, const ColumnPlan& plan) {
    std::vector<ContextKey> keys;
    keys.reserve(plan.contexts.size());
    for (const Context& context : plan.contexts) keys.push_back(features.key(context));
    return keys;
  }

  [[nodiscard]] std::vector<std::uint64_t> key_counts() const {
    std::vector<std::uint64_t> counts;
    counts.reserve(keys_.size());
    for (const ContextKey& key : keys_) counts.push_back(key.count());
    return counts;
  }

  SymbolTree tree_;
  std::vector<ContextKey> keys_;
  SymbolModel model_;
};

}  // namespace conet::codec
