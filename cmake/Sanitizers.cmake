# The presets "address", "fuzz" and "thread". They need Clang, and have the assertions on.
set(CONET_SANITIZE "" CACHE STRING "The sanitizers to build with, as in -fsanitize")
option(CONET_FUZZING "Add the coverage that guides the fuzzers" OFF)

if(CONET_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${CONET_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CONET_SANITIZE})
  # The files of one unit would shadow each other's private names.
  add_compile_options(-Wno-shadow)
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

# conet_join_folders(TARGET): the sanitized builds, which clang-tidy reads too, compile each folder
# as one unit. That takes a third of the time, and needs private names to differ within a folder.
function(conet_join_folders target)
  if(NOT CONET_SANITIZE)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  # Highway includes a kernel's file again for each instruction set.
  list(FILTER sources EXCLUDE REGEX "_kernel[.]cpp$|^[^/]")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
