#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "conet/error.hpp"

namespace conet {

template <typename... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, and says where it was in any Error that comes out. `place` is called only then.
template <typename Place, typename Work>
decltype(auto) at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    fail("{}: {}", place(), error.what());
  }
}

}  // namespace conet
