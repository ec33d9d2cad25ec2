# The presets "address", "fuzz" and "thread". They need Clang, and have the assertions on.
set(CONET_SANITIZE "" CACHE STRING "The sanitizers to build with, as in -fsanitize")
option(CONET_FUZZING "Add the coverage that guides the fuzzers" OFF)

if(CONET_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${CONET_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CONET_SANITIZE})
endif()
if(CONET_SANITIZE STREQUAL thread)
  # Few tests run in this build, so the optimiser would never win its time back.
  add_compile_options(-O0)
elseif(CONET_FUZZING)
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(CONET_SANITIZE)
  # Checks on every pointer take a third of the build. The address sanitizer sees most such faults.
  add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size,function)
endif()
