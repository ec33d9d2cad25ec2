// Implied clauses that give the search for a witness a quick start. Where switches outside a
// component decide the order within it, the solver tends to try their combinations one by one.
// Lemmas about single values of single switches spare it that.
#pragma once

#include <span>
#include <vector>

#include "toolkit/net_tables.hpp"

namespace conet {

/// No witness that has this choice leaves the member open.
struct Lemma {
  AttributeId member;
  Choice choice;
};

/// Some of the cases that hold, with choices of attributes outside `component`.
std::vector<Lemma> find_lemmas(const NetTables& tables, std::span<const AttributeId> component);

}  // namespace conet
