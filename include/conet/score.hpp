// Description lengths: how many bits a net takes, and how many the orders take given the net.
#pragma once

#include <cstdint>
#include <vector>

#include "conet/co_net.hpp"
#include "conet/history.hpp"

namespace conet {

/// Equation 1 grows exponentially with the parents, so it is reported up to here and no further.
inline constexpr double max_model_bits = 1e300;

/// Equation 1: the net with a row for every assignment of each attribute's parents.
double model_bits(const CoNet& net);

/// The net as lists of rules, in the code that docs/learning.md defines.
double rule_model_bits(const CoNet& net);

struct Score {
  /// The orders that were scored.
  std::uint64_t rows = 0;
  /// The orders left out because they hold a value that the net does not know.
  std::uint64_t skipped_rows = 0;
  /// Equation 1.
  double model_bits = 0;
  /// Equation 2.
  double data_bits = 0;
  /// Equations 1 and 2 together, rounded up. It may be beyond every integer type.
  double bytes = 0;
  /// How many of an order's values the net fails to predict, on average.
  double mean_code_length = 0;
  double rule_model_bits = 0;
  /// rule_model_bits and equation 2 together, rounded up.
  double rule_bytes = 0;
};

/// `data` has the net's schema. Rows with an open cell are skipped.
Score score(const CoNet& net, const Table& data);

/// A value that the net did not predict.
struct Surprise {
  AttributeId attribute;
  ValueId value;
  /// open_value where the net has no single best value.
  ValueId expected;
};

struct UnusualRow {
  /// Where the order first appears.
  std::uint64_t line = 0;
  /// How many orders are just like it.
  std::uint64_t orders = 0;
  /// Its term in equation 2.
  double bits = 0;
  /// Its code.
  std::vector<Surprise> surprises;
};

/// At most `limit` distinct orders with the longest codes, longest first. Empty codes are left out.
std::vector<UnusualRow> unusual_rows(const CoNet& net, const Observations& data, std::size_t limit);

}  // namespace conet
