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
  conet_precompile(conet_${name} source)
  set_property(GLOBAL APPEND PROPERTY CONET_MODULES conet_${name})
endfunction()
