#pragma once

#include <atomic>

namespace conet::cli {

/// Ctrl-C and SIGTERM then ask the work to stop, and a closed pipe or a full quota is an ordinary
/// failed write, so that temporary files are removed in every case.
void install_signal_handlers();

const std::atomic<bool>& stop_requested();

}  // namespace conet::cli
