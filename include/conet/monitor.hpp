// Progress and cancellation of long work.
#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "conet/error.hpp"

namespace conet {

struct Monitor {
  /// Told the stage and the fraction of it that is done. It may be called from any thread, and
  /// from several at once.
  std::function<void(std::string_view stage, double fraction)> on_progress;
  /// Once this is true, the work soon throws Cancelled.
  const std::atomic<bool>* stop = nullptr;

  void throw_if_stopped() const {
    if (stop != nullptr && stop->load(std::memory_order_relaxed)) throw Cancelled();
  }
  void report(std::string_view stage, double fraction) const {
    throw_if_stopped();
    if (on_progress) on_progress(stage, fraction);
  }
};

}  // namespace conet
