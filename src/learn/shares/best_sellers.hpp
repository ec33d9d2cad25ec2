#pragma once

#include "learn/shares/tree_source.hpp"
#include "recommend/distribution.hpp"

namespace conet::learn {

/// The products with `min_orders` or more, as many as a model may hold.
recommend::SoldProducts list_best_sellers(const Table& products, const Counts& counts,
                                          std::uint64_t min_orders);

/// Sorts the best sellers by their probability, and finds how many are likelier than every product
/// that is not listed. The first of those that fits a customer's choices is the answer at once.
void rank_best_sellers(recommend::Distribution& model);

}  // namespace conet::learn
