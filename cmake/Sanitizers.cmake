# The presets "address" and "thread". They need Clang, for libFuzzer.
set(CONET_SANITIZE "" CACHE STRING "The sanitizers to build with, as in -fsanitize")

if(CONET_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  # Libraries and programs must share their flags to share precompiled headers.
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  unset(CMAKE_CXX_COMPILER_LAUNCHER)
  add_compile_options(-fPIC -fsanitize=${CONET_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CONET_SANITIZE})
endif()
if(CONET_SANITIZE MATCHES address)
  # The coverage that guides the fuzzers, without the tracing that would slow the tests.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# These builds get no help from ccache, and the linter reads the same headers: so the headers are
# precompiled, for the first target of each `group`.
function(conet_precompile target group)
  get_property(first GLOBAL PROPERTY CONET_PRECOMPILED_${group})
  if(NOT CONET_SANITIZE)
    return()
  elseif(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    set_property(GLOBAL PROPERTY CONET_PRECOMPILED_${group} ${target})
    target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <bit> <chrono> <cmath>
      <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <random> <span>
      <unordered_map> <variant> <vector> <fmt/core.h> <nlohmann/json.hpp> ${ARGN})
  endif()
endfunction()
