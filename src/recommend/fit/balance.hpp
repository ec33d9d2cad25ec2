// Makes a model's shares the history's take rates.
//
// The net and the catalogue both know that a part implies its parent, so their product counts that
// twice. A net that lacks some tests is a little off too. So each value gets one more weight,
// fitted so that the circuit gives it the share that it has among the buildable orders.
#pragma once

#include "conet/monitor.hpp"
#include "recommend/distribution.hpp"

namespace conet::recommend {

// Each leaves the distribution ready for questions.

/// Without a catalogue. The take rates are those of the net's counts.
Balance balance_alone(Distribution& model, const Learnt& learnt, const Monitor& monitor = {});
/// Under a catalogue. `history` holds the orders that the model was learnt from, or is null.
Balance balance_under(Distribution& model, const Learnt& learnt, const Catalogue& catalogue,
                      const Table* history);
/// Keeps the weights of `balance`, and fills in what it lacks.
Balance restore_balance(Distribution& model, Balance balance);

}  // namespace conet::recommend
