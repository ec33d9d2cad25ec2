// What a service tells strangers of a model: only what they need to configure and buy.
#pragma once

#include <string>
#include <string_view>

#include "conet/answers.hpp"

namespace conet {

/// Model::summary() without rules, counts and sale dates, and with no more of the options table
/// than is disclosed. It holds for today.
std::string public_summary(const Model& model, const Disclosure& disclosure);

/// Whether the options table has such a column of numbers, in any letter case.
bool has_total(const Model& model, std::string_view name);

}  // namespace conet
