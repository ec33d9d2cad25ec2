#pragma once

#include "conet/error.hpp"

namespace conet::codec {

[[noreturn, gnu::noinline]] inline void throw_damaged() {
  throw Error("the archive is damaged");
}

/// Guards what a decoder has just read. Only a damaged archive can make it fail.
inline void expect_intact(bool holds) {
  if (!holds) throw_damaged();
}

}  // namespace conet::codec
