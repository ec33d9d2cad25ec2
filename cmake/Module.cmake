# Every module, with the public headers alone. The front ends link this.
add_library(conet_public INTERFACE)
# And with the private headers, for tests and benchmarks.
add_library(conet_modules INTERFACE)
target_include_directories(conet_modules INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(conet_modules INTERFACE conet_public)

# conet_module(NAME [FROM path...] [EXCEPT path...] [ABOVE module...] [USES library...]) makes the
# static library conet_NAME. The paths are folders or files under src; FROM is NAME by default.
# tests/CMakeLists.txt checks that a module calls only what it names.
function(conet_module name)
  cmake_parse_arguments(module "" "" "FROM;EXCEPT;ABOVE;USES" ${ARGN})
  if(NOT module_FROM)
    set(module_FROM ${name})
  endif()
  conet_find_sources(sources ${module_FROM})
  conet_find_sources(left_out ${module_EXCEPT})
  list(REMOVE_ITEM sources "" ${left_out})
  list(TRANSFORM module_ABOVE PREPEND conet_)
  add_library(conet_${name} STATIC ${sources})
  target_include_directories(conet_${name}
    PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(conet_${name} PUBLIC ${module_ABOVE} ${module_USES})
  set_target_properties(conet_${name} PROPERTIES CONET_ABOVE "${module_ABOVE}")
  set_property(GLOBAL APPEND PROPERTY CONET_MODULES conet_${name})
  target_link_libraries(conet_public INTERFACE conet_${name})
  conet_use_headers(conet_${name} common)
  conet_join_folders(conet_${name})
  if(CONET_SANITIZE STREQUAL thread)
    # Highway picks a kernel through inline functions that differ from file to file. Without the
    # optimiser they are not inlined, and the linker keeps one file's for all.
    list(FILTER sources INCLUDE REGEX "_kernel[.]cpp$")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

function(conet_find_sources result)
  set(found "")
  foreach(path IN LISTS ARGN)
    set(files ${PROJECT_SOURCE_DIR}/src/${path})
    if(NOT path MATCHES "[.]cpp$")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS ${files}/*.cpp)
    endif()
    list(APPEND found ${files})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# conet_join_folders(TARGET) compiles each folder as one unit. That takes about half the time, and
# needs private names to differ within a folder.
function(conet_join_folders target)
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
