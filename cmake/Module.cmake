# conet_module(NAME [ABOVE module...] [USES library...]) makes the static library conet_NAME from
# src/NAME. tests/CMakeLists.txt checks that it calls only what it names.
function(conet_module name)
  cmake_parse_arguments(module "" "" "ABOVE;USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(TRANSFORM module_ABOVE PREPEND conet_)
  add_library(conet_${name} STATIC ${sources})
  target_include_directories(conet_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(conet_${name} PUBLIC ${module_ABOVE} ${module_USES})
  # Highway includes a kernel's file once for each instruction set, so it stays a unit of its own.
  list(FILTER sources INCLUDE REGEX "_kernels?[.]cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(GLOBAL APPEND PROPERTY CONET_MODULES conet_${name})
endfunction()
