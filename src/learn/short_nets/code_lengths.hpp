// The terms of the description lengths, in bits.
#pragma once

#include <span>
#include <vector>

#include "conet/co_net.hpp"

namespace conet::learn {

/// The number of values of each attribute.
using Domains = std::vector<std::size_t>;
Domains domains_of(const Schema& schema);

/// L_N, Rissanen's code for 0, 1, 2, …
double natural_bits(std::uint64_t number);

/// log C(from, chosen)
double choice_bits(std::size_t from, std::size_t chosen);

/// How many of the other attributes are parents, and which.
double parent_set_bits(std::size_t attributes, std::size_t parents);

/// One attribute's term in equation 1. It may be infinite.
double full_table_bits(const Domains& domains, AttributeId attribute,
                       std::span<const AttributeId> parents);

/// A list of `listed` values out of `domain`, neither none nor all.
double value_list_bits(std::size_t domain, std::size_t listed);

/// One attribute's rules. The values of each condition must be sorted.
double rule_list_bits(const Domains& domains, AttributeId attribute, std::span<const Rule> rules);

/// By code length: the part of equation 2 that says which attributes are in a row's code.
std::vector<double> miss_pattern_bits(std::size_t attributes);

/// The part of equation 2 that says which other value an attribute has.
double other_value_bits(std::size_t domain);

/// Equation 2 prices a miss by how many others its order has, which ties all tables together. The
/// search instead charges every miss of an attribute one price: the slope of equation 2 at this
/// code length. Each table can then be fitted alone. The result is by attribute.
std::vector<double> estimate_miss_bits(const Domains& domains, double code_length);

}  // namespace conet::learn
