# The presets "address" and "thread". They need Clang, for libFuzzer.
set(CONET_SANITIZE "" CACHE STRING "The sanitizers to build with, as in -fsanitize")

if(CONET_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${CONET_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CONET_SANITIZE})
endif()
if(CONET_SANITIZE MATCHES address)
  # The coverage that guides the fuzzers, without the tracing that would slow the tests.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()
