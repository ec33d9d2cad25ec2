#pragma once

#include "learn/shares/training.hpp"
#include "recommend/learnt.hpp"

namespace conet::learn {

/// Learns the net that answers, its kinds and the best sellers.
recommend::Learnt learn_model(Training& training);

}  // namespace conet::learn
